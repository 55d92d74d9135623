// What the pairwise test does not reach of convert, gather, concat and a detection's extras.

#include "reference/answers.hpp"
#include "reference/moves.hpp"
#include "reference/views.hpp"
#include "support/forcing.hpp"
#include "support/gpu.hpp"
#include "support/random.hpp"

using namespace fragpool;
using namespace test;

namespace {

/// Of the recorded call, whose result is also checked.
std::uint64_t passes_to(Backend& gpu, const Values& expected, const std::function<Tensor()>& calls,
                        Tolerance tolerance = {}) {
    auto recorder = must(gpu.record());
    auto op = must(recorder.finish({.outputs = {{"y", calls()}}}));
    const auto before = gpu.counters().passes;
    must(op.run());
    const auto passes = gpu.counters().passes - before;
    check_equal(download(gpu, op.output()), expected, tolerance);
    return passes;
}

Values crowd(Random& random, std::int64_t anchors, std::int64_t classes) {
    return reference::tabulated(
        {Layout::nwc, {1, anchors, 4 + classes}}, DType::f32, [&](const Extent& at) {
            return at[axis::c] < 4
                       ? static_cast<double>(random.between(0, 30) + (at[axis::c] < 2 ? 0 : 20))
                       : static_cast<double>(random.between(1, 4096)) / 4096;
        });
}

} // namespace

TEST_CASE("a conversion with no option is a new tensor, which a later write leaves alone") {
    auto gpu = headless();
    const Tensor x = gpu.upload({2, 2}, std::vector<float>{1, 2, 3, 4});
    const Tensor copy = gpu.convert(x.mirror());
    must(gpu.refill(x, std::vector<float>(4)));
    CHECK(download(gpu, copy).data == std::vector<double>{2, 1, 4, 3});
    CHECK(must(gpu.convert(x)).stored_texture()->name != x.stored_texture()->name);
}

TEST_CASE("maps and conversions around a gather or a concat are fused into its one pass") {
    auto gpu = headless();
    auto random = seeded(410);
    const auto table = random.values({Layout::nwc, {1, 300, 6}}, DType::i8);
    const auto indices = random.values({1, 5, 7, 1}, DType::u8);
    const auto codes = upload(gpu, table);
    const auto at = upload(gpu, indices);
    const ConvertOptions halved{.scale = 0.5F, .out_dtype = DType::f32};
    const auto real = reference::convert(table, halved);

    CHECK(passes_to(gpu, reference::convert(reference::gather(real, indices), {.offset = 1}), [&] {
              return gpu.convert(gpu.gather(gpu.convert(codes, halved), at), {.offset = 1});
          }) == 1);
    for (const auto& options : {ConcatOptions{}, {1}}) {
        CHECK(passes_to(gpu, reference::concat({real, real}, options), [&] {
                  return gpu.concat({gpu.convert(codes, halved),
                                     gpu.map({{"x", codes}}, "x / 2.0", {.out_dtype = DType::f32})},
                                    options);
              }) == 1);
    }
}

TEST_CASE(
    "a table of rank 2 is rows of channels in any layout, and a list of indices gains a batch") {
    auto gpu = headless();
    const Values indices{{3}, DType::i32, {2, -2147483648.0, 0}};
    for (const auto layout : {Layout::hw, Layout::nc, Layout::nw}) {
        const Values table{{layout, {3, 2}}, DType::i32, {1, 2, 3, 4, 2147483647, 16777217}};
        check_equal(
            download(gpu, gpu.gather(upload(gpu, table), upload(gpu, indices), {123456789})),
            {{Layout::nwc, {1, 3, 2}},
             DType::i32,
             {2147483647, 16777217, 123456789, 123456789, 1, 2}});
    }
}

TEST_CASE("a gather's fill and a conversion's scale can be set") {
    auto gpu = headless();
    const Tensor table = gpu.upload({2}, std::vector<float>{1, 2});
    const Tensor indices = gpu.upload({2}, std::vector<std::uint8_t>{1, 5});
    auto recorder = must(gpu.record());
    const Tensor found = gpu.gather(table, indices);
    const Tensor y = gpu.convert(found, {.scale = 2});
    auto op = must(recorder.finish(
        {.outputs = {{"y", y}}, .values = {{"fill", found, "fill"}, {"gain", y, "scale"}}}));
    must(op.set("fill", 7));
    must(op.set("gain", 3.0F));
    must(op.run());
    CHECK(download(gpu, y).data == std::vector<double>{6, 21});
}

TEST_CASE("bad tables, indices and parts are refused by name") {
    constexpr auto invalid = ErrorCode::invalid_argument;
    auto gpu = headless();
    const auto any = [&](const Shape& shape, DType dtype = DType::u8) {
        return must(gpu.allocate(shape, dtype));
    };
    refused(gpu.gather(any({5}), any({3}, DType::f32)), invalid, "indices need an integer dtype");
    refused(gpu.gather(any({5, 3}), any({2, 2, 3})), invalid, "one channel or none");
    refused(gpu.gather(any({2, 5, 5, 3}), any({4})), invalid, "the batch of the table");
    refused(gpu.gather(any({Layout::nhw, {1, 5, 3}}), any({4})), invalid, "a channel axis");
    refused(gpu.gather(any({Layout::nc, {0, 3}}), any({4})), invalid, "no element");
    refused(gpu.gather({}, any({4})), invalid, "table is an empty handle");
    CHECK(must(gpu.gather(any({5, 3}), any({Layout::nw, {0, 4}}))).shape() ==
          Shape(Layout::nwc, {0, 4, 3}));

    const auto x = any({1, 2, 3, 4});
    refused(gpu.concat({x}), invalid, "2 to 8 tensors, not 1");
    refused(gpu.concat(std::vector(9, x)), invalid, "not 9");
    refused(gpu.concat({x, any(x.shape(), DType::i8)}), invalid, "tensor 2 is i8");
    refused(gpu.concat({x, x, any({1, 2, 4, 4})}), invalid, "tensor 3 is u8 of shape [1,2,4,4]");
    refused(gpu.concat({x, x.in_layout(Layout::nchw)}), invalid, "layout");
    refused(gpu.concat({x, x}, {0}), invalid, ".axis 0 is the batch");
    refused(gpu.concat({x, x}, {4}), invalid, ".axis 4 is unknown");
    refused(gpu.concat({x, x}, {-1}), invalid, ".axis -1 is out of range");
    refused(gpu.convert(x, {.scale = {1, 2}}), invalid, ".scale");
    refused(gpu.convert(x, {.scale = 1 / 255.0F}), invalid, ".out_dtype");

    const auto boxes = any({Layout::nwc, {1, 5000, 4}}, DType::f32);
    refused(gpu.detect(boxes, boxes, {.blend = true}), invalid, ".blend needs a .threshold");
    refused(gpu.detect(boxes, boxes, {.threshold = 0, .blend = true}), invalid,
            "needs .candidates");
    refused(gpu.detect(boxes, boxes, {.agnostic = true, .every_class = true}), invalid,
            ".agnostic conflicts with .every_class");
    refused(gpu.detect(boxes, boxes, {.extras = any({Layout::nwc, {1, 4999, 2}})}), invalid,
            ".extras");
    refused(gpu.detect(boxes, boxes, {.extras = any({Layout::nwc, {1, 5000, 257}})}), invalid,
            "up to 256");
}

TEST_CASE("a concat takes five views of three planes, and refuses six") {
    auto gpu = headless();
    auto random = seeded(414);
    std::vector<Tensor> frames;
    std::vector<Values> pictures;
    const auto plane = [&](std::int64_t side) {
        return upload(gpu, random.values({side, side}, DType::u8));
    };
    for (int i = 0; i < 5; ++i) {
        frames.push_back(Tensor::yuv(YuvFormat::i420, {plane(4), plane(2), plane(2)}));
        pictures.push_back(download(gpu, frames.back()));
    }
    check_equal(download(gpu, gpu.concat(frames)), reference::concat(pictures));
    frames.push_back(Tensor::yuv(YuvFormat::i420, {plane(4), plane(2), plane(2)}));
    refused(gpu.concat(frames), ErrorCode::too_large, "a pass reads 18 textures");
}

TEST_CASE("extras cost a detection no pass, and a blend of 4,096 candidates is right") {
    auto gpu = headless();
    auto random = seeded(411);
    const auto x = crowd(random, 4096, 2);
    const auto carried = random.values({Layout::nwc, {1, 4096, 32}}, DType::f16);
    const auto input = upload(gpu, x);
    const auto passes_with = [&](const DetectOptions& options) {
        return passes_to(
            gpu, reference::detect(x, options, options.extras ? carried : Values{}).values,
            [&] {
                return gpu
                    .detect(input.channel_range({0, 4}), input.channel_range({4, 6}), options)
                    ->values;
            },
            options.blend ? Tolerance{1e-5, 1e-4} : Tolerance{});
    };
    DetectOptions options{.top = 30, .threshold = 0, .iou = 0.25F};
    const auto plain = passes_with(options);
    options.extras = upload(gpu, carried);
    CHECK(passes_with(options) == plain);
    options.blend = true;
    CHECK(passes_with(options) == plain + 1);
}

TEST_CASE("under every_class, rows are unknown when more than 4,096 pairs pass") {
    auto gpu = headless();
    auto random = seeded(412);
    const auto x = crowd(random, 900, 5);
    const auto input = upload(gpu, x);
    const DetectOptions options{.top = 1000, .iou = 0.125F, .every_class = true};
    const Indexed found =
        gpu.detect(input.channel_range({0, 4}), input.channel_range({4, 9}), options);
    const auto expected = reference::detect(x, options);
    REQUIRE(expected.indices.data.back() == -2);
    check_equal(download(gpu, found.indices), expected.indices);
    check_equal(download(gpu, found.values), expected.values);
}

TEST_CASE("the best of 1,000 scores take three passes, however they lie") {
    auto gpu = headless();
    auto scores = seeded(413).values({Layout::nw, {1, 1000}}, DType::f32);
    const auto best = reference::peaks(scores, {.window = 1, .top = 5}).indices;
    for (const auto& shape :
         {scores.shape, Shape{1, 1000}, Shape(Layout::nc, {1, 1000}), Shape{1, 1, 1, 1000}}) {
        scores.shape = shape;
        const auto x = upload(gpu, scores);
        for (const auto plateau : {Plateau::all, Plateau::first}) {
            CHECK(passes_to(gpu, best, [&] {
                      return gpu.peaks(x, {.window = 1, .top = 5, .plateau = plateau})->indices;
                  }) == 3);
        }
    }
}
