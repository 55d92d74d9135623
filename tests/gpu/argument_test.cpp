// Arguments on both sides of each bound: the last that is taken, and the first that is refused.

#include "reference/answers.hpp"
#include "support/forcing.hpp"
#include "support/host.hpp"

using namespace fragpool;
using namespace test;

namespace {

struct Arguments {
    template <class T>
    static void invalid(const Result<T>& result, std::string_view words) {
        refused(result, ErrorCode::invalid_argument, words);
    }

    Tensor zeros(const Shape& shape, DType dtype = DType::u8) {
        return must(backend.allocate(shape, dtype));
    }

    static GLuint buffer_of(GLsizeiptr bytes) {
        GLuint name = 0;
        glGenBuffers(1, &name);
        glBindBuffer(GL_ARRAY_BUFFER, name);
        glBufferData(GL_ARRAY_BUFFER, bytes, nullptr, GL_DYNAMIC_COPY);
        return name;
    }

    Host host;
    Backend backend = must(Backend::attach(default_options()));
    Tensor x = zeros({4, 6, 3});
    Tensor indices = zeros({4, 6}, DType::i32);
};

} // namespace

TEST_CASE_METHOD(Arguments, "a view may reach each end of its tensor, and no further") {
    CHECK(x.crop({{0, 4}, {5, 6}}));
    for (const auto range : {Range{-1, 2}, Range{2, 2}, Range{0, 5}}) {
        invalid(x.crop({range, {0, 6}}), "the crop");
    }
    CHECK(x.channel_range({0, 3}));
    for (const auto range : {Range{-1, 2}, Range{2, 2}, Range{0, 4}}) {
        invalid(x.channel_range(range), "the channels");
    }
    CHECK(x.channels({2, 0, 2, 0}));
    for (const auto& list : {Sizes(), Sizes(-1), Sizes(3), Sizes{0, 0, 0, 0, 0}}) {
        invalid(x.channels(list), "the channels");
    }
    for (const int degrees : {-90, 45, 360}) {
        invalid(x.turn(degrees), "a turn");
    }
    invalid(Tensor::yuv(YuvFormat::yuyv, {x}), "[H,W,2]");
    invalid(Tensor::yuv(static_cast<YuvFormat>(6), {x}), "unknown");
    CHECK(must(zeros({Layout::nhw, {2, 3, 4}}).channels({0, 0})).shape() == Shape{2, 3, 4, 2});
}

TEST_CASE_METHOD(Arguments, "a borrowed texture must be what is said of it") {
    const auto texture = Host::texture(GL_RG8, 6, 4);
    CHECK(backend.borrow(texture, {4, 6, 1}));
    for (const auto& shape : {Shape{4, 5, 2}, Shape{3, 6, 2}, Shape{4, 6, 3}}) {
        invalid(backend.borrow(texture, shape), "does not match");
    }
    invalid(backend.borrow({texture.name, GL_RG8, 6, 0}), "size");
    invalid(backend.borrow_level(texture, -1), "out of range");
    invalid(backend.borrow_level(texture, 31), "out of range");
    invalid(backend.borrow_level(texture, 30), "glTexStorage2D");

    auto options = default_options();
    options.max_texture_size = 64;
    auto small = must(Backend::attach(options));
    CHECK(small.borrow(Host::texture(GL_R8, 64, 1)));
    refused(small.borrow(Host::texture(GL_R8, 65, 1)), ErrorCode::too_large, "64 texels");
    refused(small.borrow(Host::texture(GL_R8, 1, 65)), ErrorCode::too_large, "64 texels");

    invalid(backend.borrow_external({1, 2, 2, 0}), ".channels");
    invalid(backend.borrow_external({1, 2, 2, 5}), ".channels");
    invalid(backend.borrow_external({1, 2, 2, 4, {HUGE_VALF}}), ".transform");
}

TEST_CASE_METHOD(Arguments, "padded rows need all but the last padding, and take no more") {
    const std::vector<std::byte> bytes(32);
    const auto upload = [&](std::size_t size, std::size_t stride) {
        return backend.upload({2, 3}, DType::u16, std::span(bytes).first(size), RowStride(stride));
    };
    CHECK(upload(12, 6));
    CHECK(upload(14, 8));
    CHECK(upload(16, 8));
    invalid(upload(13, 8), "data has");
    invalid(upload(17, 8), "data has");
    invalid(upload(13, 7), "row stride");
    invalid(upload(10, 4), "row stride");
    refused(upload(32, std::size_t{0xfffffffe}), ErrorCode::too_large, "row stride");

    const auto image = [&](int width, int height, std::size_t stride = 0, int step = 1) {
        return YuvImage{width, height, bytes, bytes, bytes, stride, 0, step};
    };
    CHECK(backend.upload(image(1, 1)));
    invalid(backend.upload(image(0, 1)), "empty");
    invalid(backend.upload(image(1, 0)), "empty");
    invalid(backend.upload(image(4, 2, 3)), "row stride");
    invalid(backend.upload(image(4, 2, 4, 3)), ".uv_pixel_stride");
    const auto frame = must(backend.upload(image(4, 2, 4)));
    invalid(backend.refill(frame, image(4, 2, 4, 2)), "was not uploaded");
    invalid(backend.refill(frame, image(2, 4)), "was not uploaded");
    invalid(backend.refill(zeros({2, 4, 3}), image(4, 2)), "was not uploaded");
}

TEST_CASE_METHOD(Arguments, "a buffer may be used up to its end, and beside a recorded download") {
    const auto name = buffer_of(48);
    const auto row = zeros({16});
    CHECK(backend.refill(row, Buffer{name, 32}));
    invalid(backend.refill(row, Buffer{name, 33}), "too few");
    CHECK(backend.refill(zeros({2, 8}), Buffer{name}, RowStride(40)));
    invalid(backend.refill(zeros({2, 8}), Buffer{name}, RowStride(41)), "too few");
    glMapBufferRange(GL_ARRAY_BUFFER, 0, 48, GL_MAP_READ_BIT);
    invalid(backend.download(row, Buffer{name}), "mapped");
    glUnmapBuffer(GL_ARRAY_BUFFER);

    const auto recorder = must(backend.record());
    must(backend.download(row, Buffer{name, 16}));
    for (const auto beside : {Buffer{name, 0}, Buffer{name, 32}, Buffer{buffer_of(48), 16}}) {
        CHECK(backend.upload({16}, DType::u8, beside));
    }
    for (const auto across : {Buffer{name, 1}, Buffer{name, 31}}) {
        invalid(backend.upload({16}, DType::u8, across), "written earlier");
    }
}

TEST_CASE_METHOD(Arguments, "each operator refuses the inputs that it has no meaning for") {
    invalid(backend.summary(indices, {.of = {Reduction::max}, .global = true}), "i32");
    invalid(backend.histogram(indices, {.global = true}), ".range");
    invalid(backend.locate(indices), ".labels");
    invalid(backend.locate(zeros({5})), "2D");
    invalid(backend.peaks(indices, {.window = 3}), "i32");
    const Shape list(Layout::nwc, {1, 5, 4});
    invalid(backend.detect(zeros(list), zeros(list, DType::i32)), "i32");
    invalid(backend.detect(zeros(list, DType::i32), zeros(list)), "i32");
    invalid(backend.max_pool(x, {.window = 1, .indices = IndexKind::plane}), "pool_with");
    invalid(backend.max_pool(x, {.axes = -1}), "axis -1");
    invalid(backend.max_pool(zeros({Layout::nc, {2, 3}}), {.global = true}), "no spatial axis");
    invalid(backend.max_pool(zeros({1, 1, 5}), {.window = 1, .scale = {1, 2, 3, 4, 5}}), ".scale");

    const auto in_boxes = [&](const Tensor& input, const Shape& boxes, DType dtype = DType::f32) {
        return backend.pool_with(Reduction::max, {.input = input, .boxes = zeros(boxes, dtype)},
                                 {.size = 1});
    };
    invalid(in_boxes(x, {2, 3}), "[2,4] or [2,5]");
    invalid(in_boxes(x, {2, 4}, DType::f16), "needs f32");
    invalid(in_boxes(x, {Layout::chw, {2, 1, 4}}, DType::f32), "needs f32");
    invalid(in_boxes(zeros({2, 4, 4, 1}), {2, 4}), "each image's number");
    invalid(in_boxes(zeros({0, 4, 4, 1}), {2, 5}), "needs an image");
    CHECK(in_boxes(zeros({0, 4, 4, 1}), {Layout::nc, {0, 5}}));
}

TEST_CASE_METHOD(Arguments, "a program needs a body, one to four outputs, and types that exist") {
    const auto* body = "void kernel() {}";
    invalid(backend.create_program({.outputs = {{"y"}}}), "a body");
    invalid(backend.create_program({.body = body}), "1 to 4 outputs");
    CHECK(backend.create_program({.outputs = {{"a"}, {"Z"}, {"z"}, {"A"}}, .body = body}));
    invalid(backend.create_program({.outputs = {{"a"}, {"b"}, {"c"}, {"d"}, {"e"}}, .body = body}),
            "not 5");
    invalid(backend.create_program({.outputs = {{"y", static_cast<DType>(7)}}, .body = body}),
            "unknown dtype");
    invalid(
        backend.create_program(
            {.outputs = {{"y"}}, .uniforms = {{"u", static_cast<UniformType>(11)}}, .body = body}),
        "unknown type");
    CHECK(backend.create_program({.outputs = {{std::string(200, 'y')}}, .body = body}));
    invalid(backend.create_program({.outputs = {{std::string(201, 'y')}}, .body = body}),
            "no identifier");
    invalid(backend.run_program({.inputs = {"x"}, .outputs = {{"y"}}, .body = body}, {1, 1},
                                {.named = {{"x", zeros({0, 1, 1, 1})}}}),
            "no element");
}

TEST_CASE_METHOD(Arguments, "a pipeline refuses values and bindings that it could not follow") {
    auto recorder = must(backend.record());
    const auto crop = must(x.crop({{1, 3}, {1, 3}}));
    const auto y =
        must(backend.map({{"x", crop}}, "x * u", {.uniforms = {{"u", UniformType::float1, 1.0F}}}));
    PipelineOptions options{.outputs = {{"y", y}}, .values = {{"at", crop, "origin"}}};
    SECTION("a name that is taken") {
        options.values.push_back({GENERATE("u", "at"), crop, "origin"});
        invalid(recorder.finish(options), "already names");
    }
    SECTION("a value of no call") {
        options.values.push_back({"gain", x, "scale"});
        invalid(recorder.finish(options), "a recorded operator");
    }
    SECTION("a uniform of two types") {
        must(backend.map({{"x", x}}, "x", {.uniforms = {{"u", UniformType::int1}}}));
        invalid(recorder.finish(options), "two types");
    }
    SECTION("an origin") {
        auto pipeline = must(recorder.finish(options));
        CHECK(pipeline.set("at", std::array{0, 4}));
        CHECK(pipeline.set("at", std::array{2, 0}));
        invalid(pipeline.set("at", 1), "spatial axes");
        invalid(pipeline.set("at", std::array{-1, 0}), "0 to 2");
        invalid(pipeline.set("at", std::array{0, 5}), "0 to 4");
        invalid(pipeline.set("at", std::array{0.5F, 0.0F}), "whole number");
    }
    SECTION("a carried input") {
        const auto last = zeros(y.shape());
        options.inputs = {{"last", last}};
        options.carry = {{y, last}};
        auto pipeline = must(recorder.finish(options));
        invalid(pipeline.setup({.named = {{"last", zeros(y.shape())}}}), "is carried");
    }
}

TEST_CASE_METHOD(Arguments,
                 "an option is set only to what its operator could have been made with") {
    auto norm = must(backend.create_pool(Reduction::lp, {.window = 2, .p = 1}));
    CHECK(norm.set("p", 2));
    invalid(norm.set("p", 2.5F), "another operator");

    const Values counted{{1, 4}, DType::i32, {0, 3, 4, 9}};
    const auto input = upload(backend, counted);
    auto recorder = must(backend.record());
    const auto bins = must(backend.histogram(input, {.bins = 2, .range = {0, 4}, .global = true}));
    auto pipeline =
        must(recorder.finish({.outputs = {{"y", bins}}, .values = {{"ends", bins, "range"}}}));
    invalid(pipeline.set("ends", std::array{0, (1 << 24) + 1}), "f32 would change");
    invalid(pipeline.set("ends", std::array{0.0F, 3e9F}), "not be exact");
    for (const auto& ends :
         {std::array{0.0F, 10.0F}, std::array{0.5F, 8.0F}, std::array{0.0F, 7.5F}}) {
        must(pipeline.set("ends", ends));
        must(pipeline.run());
        check_equal(download(backend, bins),
                    reference::histogram(counted, 2, ends[0], ends[1], {.global = true}));
    }
}

TEST_CASE_METHOD(Arguments, "what was moved from, or never prepared, says so") {
    auto op = must(backend.create_pool(Reduction::max, {.window = 2}));
    CHECK(op.output_shape().rank() == 0);
    CHECK(op.output_dtype() == DType{});
    CHECK_FALSE(op.output());
    must(op.reshape(x.shape(), x.dtype()));
    CHECK_FALSE(op.named("output"));
    invalid(op.setup({.input = x, .named = {{"input", x}}}), "twice");

    auto readback = must(backend.download_async(x));
    const auto taken_op = std::move(op);
    const auto taken_readback = std::move(readback);
    const auto taken_backend = std::move(backend);
    // NOLINTBEGIN(bugprone-use-after-move)
    refused(op.run(), ErrorCode::invalid_state, "moved from");
    CHECK_FALSE(op.indices());
    CHECK(readback.ready());
    refused(readback.read<std::uint8_t>(), ErrorCode::invalid_state, "moved from");
    CHECK(backend.info().renderer.empty());
    CHECK(backend.counters().passes == 0);
    // NOLINTEND(bugprone-use-after-move)
}

TEST_CASE_METHOD(Arguments, "sides and sizes end where f32 would lose a position") {
    const auto prepare = [&](std::int64_t width, const PoolOptions& options) {
        return must(backend.create_pool(Reduction::avg, options))
            .reshape({0, 1, width, 1}, DType::u8);
    };
    constexpr std::int64_t most = (1 << 22) - 1;
    CHECK(prepare(most, {.size = {1, most}, .sampling = Sampling::bilinear}));
    refused(prepare(most + 1, {.size = 1, .sampling = Sampling::bilinear}), ErrorCode::too_large,
            "sides");
    refused(prepare(1, {.size = {1, most + 1}, .sampling = Sampling::bilinear}),
            ErrorCode::too_large, ".size");
    CHECK(prepare(32767, {.size = 1, .boxes = 0}));
    refused(prepare(32768, {.size = 1, .boxes = 0}), ErrorCode::too_large, "sides");
    CHECK(warp_matrices({1, most}, {most, 1}, Fit::stretch));
    refused(warp_matrices({1, most + 1}, 1, Fit::stretch), ErrorCode::too_large, "sides");
    refused(warp_matrices({1, 1}, {most + 1, 1}, Fit::stretch), ErrorCode::too_large, "sides");
}
