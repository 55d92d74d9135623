// A runtime's tensors, in its own textures and buffers.

#include "reference/views.hpp"
#include "support/host.hpp"
#include "support/lent.hpp"

using namespace fragpool;
using namespace test;

namespace {

using enum Holder::Kind;

/// Each packing of the manual's table. A margin makes a texture too large, and puts a buffer's
/// tensor at an odd multiple of an element's size.
const std::vector<Holder> runtimes_holders{
    {texture, "ndh,ws"},   {buffer, "shwn"},      {buffer, "shwn", 67},
    {texture, "hs,wn", 2}, {array, "s,h,wn"},     {array, "s,h,wn", 1},
    {volume, "s,h,wn", 2}, {texture, "nh,sw", 1}, {buffer, "", 3}};

struct Runtime {
    explicit Runtime(Dispatch dispatch = GENERATE(Dispatch::automatic, Dispatch::fragment))
        : gpu(attach(dispatch)) {}

    static Backend attach(Dispatch dispatch) {
        auto options = default_options();
        options.dispatch = dispatch == Dispatch::automatic && options.dispatch == Dispatch::compute
                               ? options.dispatch
                               : dispatch;
        return must(Backend::attach(options));
    }

    Lent lend(const Shape& shape, DType dtype, const Holder& holder) {
        return {gpu, random.values(shape, dtype), holder};
    }

    bool can_write(const Holder& holder, DType dtype) const {
        return holder.kind == buffer || !is_float(dtype) || gpu.info().f32_targets;
    }

    Host host;
    Backend gpu;
    Random random{39};
};

const PoolOptions halving{.window = 3, .stride = 2, .pad = Padding::same()};

} // namespace

TEST_CASE_METHOD(Runtime,
                 "each packing is read and written where it lies, and nothing else is written") {
    for (const auto& holder : runtimes_holders) {
        for (const auto dtype : {DType::f32, DType::f16, DType::u8, DType::i8}) {
            CAPTURE(holder.kind, holder.packing, holder.margin, name_of(dtype));
            const auto values = random.values({2, 5, 7, 10}, dtype);
            const auto expected = reference::pool(Reduction::avg, values, halving).values;
            const auto tolerance = tolerance_for(Reduction::avg, values, dtype);
            const Lent x(gpu, values, holder);
            const auto y = lend(expected.shape, dtype, holder);
            const auto done =
                gpu.pool_with(Reduction::avg, {.input = x.tensor, .output = y.tensor}, halving);
            if (can_write(holder, dtype)) {
                must(done);
                check_equal(y.read(Lent::Spare::zero), expected, tolerance);
                check_equal(x.read(Lent::Spare::kept), values);
            } else {
                refused(done, ErrorCode::unsupported, "cannot render");
                check_pool(gpu, must(gpu.avg_pool(x.tensor, halving)), Reduction::avg, values,
                           halving);
            }
        }
    }
    CHECK(host.debug_errors().empty());
}

TEST_CASE_METHOD(Runtime,
                 "a channel range of each packing is written, and the other channels stay") {
    const auto dtype = GENERATE(DType::f16, DType::i8);
    for (const auto& holder : runtimes_holders) {
        for (const auto range : {Range{4, 8}, Range{3, 10}}) {
            CAPTURE(holder.kind, holder.packing, holder.margin, name_of(dtype), range.begin);
            const auto before = random.values({2, 3, 4, 10}, dtype);
            const auto part = random.values({2, 3, 4, range.end - range.begin}, dtype);
            if (can_write(holder, dtype)) {
                const Lent y(gpu, before, holder);
                must(gpu.pool_with(
                    Reduction::max,
                    {.input = upload(gpu, part), .output = must(y.tensor.channel_range(range))},
                    {.window = 1}));
                check_equal(y.read(Lent::Spare::kept),
                            reference::tabulated(before.shape, dtype, [&](Extent at) {
                                const bool is_new =
                                    at[axis::c] >= range.begin && at[axis::c] < range.end;
                                at[axis::c] -= is_new ? range.begin : 0;
                                return reference::Elements(is_new ? part : before)[at];
                            }));
            }
        }
    }
}

TEST_CASE_METHOD(
    Runtime, "a runtime's tensor is refilled, downloaded, reshaped and swapped like any other") {
    auto op = must(gpu.create_pool(Reduction::max, halving));
    for (const auto& holder : runtimes_holders) {
        CAPTURE(holder.kind, holder.packing, holder.margin);
        const auto x = lend({Layout::nchw, {1, 3, 4, 6}}, DType::u8, holder);
        auto values = random.values(x.tensor.shape(), DType::u8);
        must(gpu.refill(x.tensor, DType::u8, values.bytes()));
        check_equal(x.read(Lent::Spare::zero), values);
        run(op, {x.tensor});
        check_pool(gpu, op.output(), Reduction::max, values, halving);
        values.shape = {Layout::nchw, {1, 3, 6, 4}};
        check_equal(download(gpu, must(gpu.reshape(x.tensor, values.shape))), values);
    }
}

TEST_CASE_METHOD(Runtime,
                 "the app's storage buffers, and its array and 3D textures, are bound again") {
    const auto values = random.values({1, 4, 4, 8}, DType::u8);
    std::vector<Lent> chain{{gpu, values, {buffer, "shwn"}}};
    for (const Holder& holder :
         {Holder{buffer, ""}, {array, "s,h,wn"}, {volume, "s,h,wn"}, {buffer, "shwn", 1}}) {
        chain.push_back(lend(values.shape, DType::u8, holder));
    }
    Host::make_awkward();
    const auto before = Host::snapshot();
    for (std::size_t i = 1; i < chain.size(); ++i) {
        must(gpu.pool_with(Reduction::max,
                           {.input = chain[i - 1].tensor, .output = chain[i].tensor},
                           {.window = 1}));
    }
    CHECK(Host::snapshot() == before);
    check_equal(chain.back().read(Lent::Spare::zero), values);
    CHECK(host.debug_errors().empty());
}

TEST_CASE_METHOD(Runtime,
                 "a recording writes separate channels of a texture, through one borrow or two") {
    const auto values = random.values({1, 4, 5, 4}, DType::u8);
    const auto x = upload(gpu, values);
    const auto both = lend({1, 4, 5, 8}, DType::u8, {array, "s,h,wn"});
    const auto again = GENERATE(false, true)
                           ? must(gpu.borrow(both.texture, both.tensor.shape(), "s,h,wn"))
                           : both.tensor;
    const auto low = must(both.tensor.channel_range({0, 4}));
    const auto high = must(again.channel_range({4, 8}));
    const auto filter = PoolOptions::filter(3);
    auto recorder = must(gpu.record());
    must(gpu.pool_with(Reduction::max, {.input = x, .output = low}, filter));
    must(gpu.pool_with(Reduction::min, {.input = x, .output = high}, filter));
    refused(gpu.pool_with(Reduction::min, {.input = low, .output = high}, filter),
            ErrorCode::invalid_argument, "the same texture");
    const auto are_named = GENERATE(false, true);
    must(must(recorder.finish(are_named ? PipelineOptions{.outputs = {{"low", low}, {"high", high}}}
                                        : PipelineOptions{}))
             .run());
    const auto got = both.read(Lent::Spare::zero);
    check_equal(reference::with_channels(got, {0, 1, 2, 3}),
                reference::pool(Reduction::max, values, filter).values);
    check_equal(reference::with_channels(got, {4, 5, 6, 7}),
                reference::pool(Reduction::min, values, filter).values);
}

TEST_CASE("only a 2D texture that is packed as ours are can be shown") {
    Runtime runtime(Dispatch::automatic);
    const auto shown = [&](const Holder& holder) {
        return runtime.lend({1, 2, 3, 8}, DType::u8, holder).tensor.texture();
    };
    CHECK(must(shown({texture, "h,ws", 1})).width == 7);
    refused(shown({texture, "h,sw"}), ErrorCode::unsupported, "another packing");
    refused(shown({array, ",h,ws"}), ErrorCode::unsupported, "another packing");
    refused(shown({buffer, ""}), ErrorCode::unsupported, "lies in a buffer");
}

TEST_CASE("narrow, sRGB and mutable textures have layers too") {
    Runtime runtime(Dispatch::automatic);
    const auto values = runtime.random.values({3, 2, 4, 4}, DType::u8);
    const auto target = GENERATE(GLenum{GL_TEXTURE_2D_ARRAY}, GLenum{GL_TEXTURE_3D});
    const auto lend = [&](GLenum internal, GLenum format, const Shape& shape) {
        Texture made{0, internal, 4, 2, 3, target};
        glGenTextures(1, &made.name);
        glBindTexture(target, made.name);
        glTexImage3D(target, 0, static_cast<GLint>(internal), 4, 2, 3, 0, format, GL_UNSIGNED_BYTE,
                     values.bytes().data());
        return must(runtime.gpu.borrow(made, shape, "n,h,w"));
    };
    const bool has_srgb = has_extension("GL_EXT_texture_sRGB_decode");
    const auto x = lend(has_srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, GL_RGBA, values.shape);
    const auto y = lend(GL_R8, GL_RED, {3, 2, 4, 1});
    must(runtime.gpu.pool_with(Reduction::max, {.input = must(x.channels({2})), .output = y},
                               {.window = 1}));
    check_equal(download(runtime.gpu, y), reference::with_channels(values, {2}));
}

TEST_CASE("a bad packing, size, target or overlap is named, and nothing is written") {
    Runtime runtime(Dispatch::automatic);
    auto& gpu = runtime.gpu;
    const auto invalid = [](const auto& result, std::string_view words) {
        refused(result, ErrorCode::invalid_argument, words);
    };
    const Shape shape{2, 3, 4, 6};
    const auto values = runtime.random.values(shape, DType::i16);
    const Lent layers(gpu, values, {array, "s,h,wn"});
    const Lent bytes(gpu, values, {buffer, "shwn"});
    invalid(gpu.borrow(layers.texture, shape, "c,h,wn"), "only commas and the letters");
    invalid(gpu.borrow(layers.texture, shape, "s,hn,wn"), "has n more than once");
    invalid(gpu.borrow(layers.texture, shape, "s,h,w"), "leaves out n, whose size is 2");
    invalid(gpu.borrow(layers.texture, shape, "n,h,w"), "leaves out s, whose size is 2");
    invalid(gpu.borrow(layers.texture, shape, "hs,wn"),
            "has 2 parts, but a GL_TEXTURE_2D_ARRAY has 3");
    invalid(gpu.borrow(bytes.buffer, shape, DType::i16, "sh,wn"),
            "has 2 parts, but a buffer has 1");
    invalid(gpu.borrow(layers.texture), "needs a shape and a packing");
    invalid(gpu.borrow(layers.texture, {2, 3, 5, 6}, "s,h,wn"), "packs into 10x3x2");
    invalid(gpu.borrow(layers.texture, {2, 4, 4, 6}, "s,h,wn"), "packs into 8x4x2");
    invalid(gpu.borrow(layers.texture, {2, 3, 4, 9}, "s,h,wn"), "packs into 8x3x3");
    invalid(gpu.borrow(Host::texture(GL_RG8, 8, 8), shape, "hs,wn"), "of 4 lanes");
    invalid(gpu.borrow(Buffer{bytes.buffer.name, 2}, shape, DType::i16, "shwn"),
            "too few for 384 at offset 2");
    invalid(gpu.borrow(Buffer{bytes.buffer.name, 1}, {4}, DType::i16), "not a multiple");
    invalid(gpu.borrow(Buffer{999}, {4}, DType::i16), "not a buffer");
    refused(gpu.borrow(bytes.buffer, {30000, 30000, 1}, DType::u8, "hw"), ErrorCode::too_large,
            "spare lanes");
    CHECK(must(gpu.borrow(bytes.buffer, {0, 3, 4, 6}, DType::i16)).bytes() == 0);

    const auto stated = [&](int count, GLenum target) {
        auto made = layers.texture;
        made.layers = count;
        made.target = target;
        return gpu.borrow(made, shape, "s,h,wn");
    };
    invalid(stated(2, GL_TEXTURE_CUBE_MAP), "0x8513 is not GL_TEXTURE_2D");
    invalid(stated(0, GL_TEXTURE_2D_ARRAY), "conflicts with the target GL_TEXTURE_2D_ARRAY");
    invalid(stated(2, 0), "conflicts with the target GL_TEXTURE_2D");
    invalid(stated(2, GL_TEXTURE_3D), "is not a GL_TEXTURE_3D");
    if (is_at_least(3, 1)) {
        invalid(stated(3, GL_TEXTURE_2D_ARRAY), "is 8x3x2 rgba16i, not 8x3x3");
    }

    const auto copy = [&](const Result<Tensor>& from, const Result<Tensor>& to) {
        return gpu.pool_with(Reduction::max, {.input = must(from), .output = must(to)},
                             {.window = 1});
    };
    const auto four_at = [&](std::size_t offset) {
        return gpu.borrow(Buffer{bytes.buffer.name, offset}, {4}, DType::i16);
    };
    invalid(copy(four_at(0), four_at(6)), "overlap in one buffer");
    invalid(copy(bytes.tensor.channel_range({0, 3}), bytes.tensor.channel_range({2, 5})),
            "overlap in one buffer");
    invalid(copy(bytes.tensor.channel_range({0, 3}),
                 gpu.borrow(bytes.buffer, shape, DType::i16)->channel_range({3, 6})),
            "overlap in one buffer");
    invalid(copy(layers.tensor.channel_range({0, 2}), layers.tensor.channel_range({4, 6})),
            "the same texture");
    check_equal(layers.read(Lent::Spare::kept), values);
    check_equal(bytes.read(Lent::Spare::kept), values);
}
