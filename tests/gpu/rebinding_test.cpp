// What a pipeline reads and writes after a `setup`, and the limits that it must fit.

#include "reference/views.hpp"
#include "support/forcing.hpp"

using namespace fragpool;
using namespace test;

namespace {

struct Rebinding {
    Tensor copy_of(const Tensor& tensor) { return must(backend.map({{"x", tensor}}, "x")); }

    /// Copies `read`, with `named` as its input.
    Result<Operator> copying(const Tensor& named, const Tensor& read) {
        auto recorder = must(backend.record());
        return recorder.finish({.inputs = {{"x", named}}, .outputs = {{"y", copy_of(read)}}});
    }

    Tensor any_frame() {
        const auto plane = [&](std::int64_t side) {
            return upload(backend, random.values({side, side, 1}, DType::u8));
        };
        return must(Tensor::yuv(YuvFormat::i420, {plane(4), plane(2), plane(2)}));
    }

    Backend backend = headless();
    Random random = seeded(220);
    Values later = random.values({4, 4, 3}, DType::u8);
    Tensor x = upload(backend, random.values({4, 4, 3}, DType::u8));
    Tensor next = upload(backend, later);
};

} // namespace

TEST_CASE_METHOD(Rebinding, "an equal view follows an input, as its own views do") {
    auto pipeline = must(copying(must(x.turn(90)), must(must(x.turn(90)).mirror())));
    must(pipeline.setup({.named = {{"x", next}}}));
    must(pipeline.run());
    check_equal(download(backend, pipeline.output()), reference::mirrored(later));
}

TEST_CASE_METHOD(
    Rebinding,
    "an input is refused if it is unused, or also read in a way that would stay behind") {
    refused(copying(next, x), ErrorCode::invalid_argument, "input 'x' is used by no call");
    refused(copying(must(x.turn(90)), x), ErrorCode::invalid_argument, "input 'x' is also read");
    refused(copying(must(x.crop({{0, 2}, {0, 4}})), must(must(x.turn(90)).crop({{0, 1}, {1, 3}}))),
            ErrorCode::invalid_argument, "input 'x' is also read");
    const auto luma = must(backend.allocate({4, 4}, DType::u8));
    const auto frame =
        must(Tensor::yuv(YuvFormat::nv12, {luma, must(backend.allocate({2, 2, 2}, DType::u8))}));
    refused(copying(frame, luma), ErrorCode::invalid_argument, "input 'x' is also read");
    CHECK(copying(luma, frame).has_value());
}

TEST_CASE_METHOD(Rebinding,
                 "parts of one tensor that share no element may be inputs of their own") {
    const auto whole = GENERATE(true, false) ? x : any_frame();
    const auto [a, b] = GENERATE(true, false)
                            ? std::pair{must(whole.crop({{0, 2}, {0, 4}})),
                                        must(must(whole.flip()).crop({{0, 2}, {0, 4}}))}
                            : std::pair{must(whole.channels({1, 0})), must(whole.channels({2, 2}))};
    auto recorder = must(backend.record());
    CHECK(recorder
              .finish({.inputs = {{"a", a}, {"b", b}},
                       .outputs = {{"y", must(backend.map({{"a", a}, {"b", b}}, "a - b"))}}})
              .has_value());
}

TEST_CASE_METHOD(Rebinding, "a turned part that has one line in common with an input is refused") {
    const auto turned = must(x.turn(180));
    const Range all{0, 4};
    const bool is_column = GENERATE(true, false);
    const auto lines = [&](const Tensor& tensor, Range range) {
        return must(tensor.crop({is_column ? all : range, is_column ? range : all}));
    };
    const auto reading_both = [&](const Tensor& named, const Tensor& other) {
        auto recorder = must(backend.record());
        return recorder.finish(
            {.inputs = {{"x", named}}, .outputs = {{"y", copy_of(named)}, {"z", copy_of(other)}}});
    };
    refused(reading_both(lines(x, {3, 4}), lines(turned, {0, 2})), ErrorCode::invalid_argument,
            "is also read");
    CHECK(reading_both(lines(x, {1, 2}), lines(turned, {0, 2})).has_value());
}

TEST_CASE_METHOD(Rebinding, "an empty handle does not pass for the next frame") {
    refused(must(copying(x, x)).setup({.named = {{"x", Tensor()}}}), ErrorCode::invalid_argument,
            "x is an empty handle");
}

TEST_CASE_METHOD(Rebinding,
                 "an output that is carried can be bound, but none to a carry's tensor") {
    const auto state = must(backend.allocate(x.shape(), DType::u8));
    const auto unread = must(backend.allocate(x.shape(), DType::u8));
    auto recorder = must(backend.record());
    const auto count = must(backend.map({{"x", state}}, "x + 1.0"));
    auto pipeline = must(recorder.finish({.outputs = {{"count", count}, {"copy", copy_of(x)}},
                                          .carry = {{count, state}, {copy_of(next), unread}}}));
    refused(pipeline.setup({.named = {{"copy", unread}}}), ErrorCode::invalid_argument,
            "the carry would overwrite");
    refused(pipeline.setup({.named = {{"copy", next}}}), ErrorCode::invalid_argument,
            "an unnamed u8 tensor of shape [4,4,3]");

    const auto shown = must(backend.allocate(x.shape(), DType::u8));
    must(pipeline.setup({.named = {{"count", shown}}}));
    for (const double runs : {1, 2, 3}) {
        must(pipeline.run());
        for (const auto& tensor : {shown, state, pipeline.named("count")}) {
            CHECK(download(backend, tensor).data == std::vector(48, runs));
        }
        must(pipeline.setup({}));
    }
}

TEST_CASE_METHOD(Rebinding,
                 "fusion stops at the limit on textures, also for frames that are bound later") {
    set_cost_model(backend, {.write = 9, .pass = 1e9, .dispatch = default_options().dispatch});
    const bool starts_as_yuv = GENERATE(true, false);
    const auto darkest_of = [&](const std::vector<NamedTensor>& frames) {
        auto least = frames[0].tensor;
        for (const auto& frame : std::span(frames).subspan(1)) {
            least = must(backend.map({{"a", least}, {"b", frame.tensor}}, "min(a, b)"));
        }
        return least;
    };
    std::vector<NamedTensor> first;
    std::vector<NamedTensor> frames;
    Bindings bindings;
    for (const auto* name : {"a", "b", "c", "d", "e", "f"}) {
        first.push_back({name, starts_as_yuv ? any_frame() : copy_of(x)});
        frames.push_back({name, bindings.named[name] = any_frame()});
    }
    auto recorder = must(backend.record());
    auto pipeline = must(recorder.finish({.inputs = first, .outputs = {{"y", darkest_of(first)}}}));
    must(pipeline.setup(bindings));
    must(pipeline.run());
    check_equal(download(backend, pipeline.output()), download(backend, darkest_of(frames)));
}

TEST_CASE_METHOD(Rebinding, "fusion stops at the 224 uniform vectors that ES 3.0 promises") {
    set_cost_model(backend, {.write = 9, .pass = 1e9, .dispatch = default_options().dispatch});
    constexpr std::array<float, 16> identity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    MapOptions options;
    for (const auto* name : {"a", "b", "c", "d", "e"}) {
        options.uniforms.push_back({name, UniformType::mat4, identity});
    }
    auto recorder = must(backend.record());
    auto y = next;
    for (int i = 0; i < 20; ++i) {
        y = must(backend.map({{"x", y}}, "a * b * c * d * e * x", options));
    }
    auto pipeline = must(recorder.finish({.outputs = {{"y", y}}}));
    must(pipeline.run());
    check_equal(download(backend, pipeline.output()), later);
    const auto text = pipeline.explain_glsl();
    CHECK(text.find("map8_uniform1") != std::string::npos);
    CHECK(text.find("map11_uniform1") ==
          std::string::npos); // Eleven would have 220 vectors of their own.
}

TEST_CASE_METHOD(Rebinding, "an option that was given at its default can be set") {
    const auto list =
        must(backend.upload({Layout::nwc, {1, 2, 4}}, std::vector<float>{0, 0, 4, 4, 0, 0, 4, 3}));
    auto recorder = must(backend.record());
    const auto found = must(backend.detect(list, must(list.channels(3)), {.top = 2, .iou = 0.5F}));
    auto pipeline = must(recorder.finish(
        {.outputs = {{"anchors", found.indices}}, .values = {{"iou", found.values, "iou"}}}));
    for (const auto& [iou, second] : {std::pair{0.5F, -1.0}, {0.8F, 1.0}}) {
        must(pipeline.set("iou", iou));
        must(pipeline.run());
        CHECK(download(backend, pipeline.output()).data == std::vector{0, second});
    }
}

TEST_CASE("strips cross the calls of a pipeline, also where one channel is in bands", "[heavy]") {
    auto options = default_options();
    options.memory_limit = 12'000'000;
    auto backend = headless(options);
    const auto device = GENERATE(DeviceClass::software, DeviceClass::desktop, DeviceClass::mobile);
    set_cost_model(backend, plan::cost_model_for(device, options.dispatch));
    const auto mask = must(backend.allocate({1080, 1920}, DType::u8));
    auto blur = PoolOptions::filter(25);
    blur.out_dtype = DType::f32;
    auto grow = PoolOptions::filter(3);
    grow.out_dtype = DType::u8;
    const auto calls = [&](Backend& gpu, const Tensor& x) {
        return must(gpu.max_pool(must(gpu.avg_pool(x, blur)), grow));
    };
    const auto values = Random(7).values(mask.shape(), DType::u8);
    must(backend.refill(mask, DType::u8, values.bytes()));
    Tensor result;
    {
        auto recorder = must(backend.record());
        auto pipeline = must(recorder.finish({.outputs = {{"y", result = calls(backend, mask)}}}));
        must(pipeline.run());
    }
    auto roomy = headless();
    CHECK(download(backend, result).data ==
          download(roomy, calls(roomy, upload(roomy, values))).data);
}
