// What only a buffer has: neighbours in its bytes, passes that read and write it, and copies.

#include "reference/views.hpp"
#include "support/forcing.hpp"
#include "support/host.hpp"
#include "support/lent.hpp"
#include "support/spy.hpp"

#include <cstring>

using namespace fragpool;
using namespace test;

namespace {

const Holder phwc4{Holder::Kind::buffer, "shwn"};
const Holder dense{Holder::Kind::buffer, ""};

struct Buffers {
    explicit Buffers(Dispatch dispatch = GENERATE(Dispatch::automatic, Dispatch::fragment))
        : gpu(must(Backend::attach({.dispatch = dispatch, .loader = default_options().loader}))),
          binds(dispatch != Dispatch::fragment && gpu.info().compute) {}

    /// Of one run.
    std::uint64_t passes_of(Operator& op) const {
        const auto before = gpu.counters().passes;
        must(op.run());
        return gpu.counters().passes - before;
    }

    Host host;
    Backend gpu;
    bool binds;
    Random random{40};
};

bool copies(const Operator& op) {
    return op.explain().find("\ncopied ") != std::string::npos;
}

void allow_two_storage_buffers(GLenum name, GLint* value) {
    glGetIntegerv(name, value);
    *value = name == GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS ? 2 : *value;
}

void allow_small_blocks(GLenum name, GLint64* value) {
    glGetInteger64v(name, value);
    *value = name == GL_MAX_SHADER_STORAGE_BLOCK_SIZE ? 64 : *value;
}

GLuint compute_program(const std::string& body) {
    const auto source = "#version 310 es\nlayout(local_size_x = 64) in;\nlayout(location = 0) "
                        "uniform highp int turn;\n" +
                        body;
    const char* text = source.c_str();
    return glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &text);
}

} // namespace

TEST_CASE_METHOD(Buffers,
                 "tensors lie side by side in one buffer, and every other bit of it stays") {
    for (const auto dtype : {DType::f32, DType::f16, DType::u8, DType::i8}) {
        CAPTURE(name_of(dtype));
        // As floats, these are NaNs with a payload and numbers too small to be normal.
        std::vector<std::byte> bytes(512);
        for (std::size_t i = 0; i < bytes.size(); ++i) {
            bytes[i] = static_cast<std::byte>(i % 4 == 0 ? 1 : i % 8 < 4 ? 0xff : 0);
        }
        const auto values = random.values({3, 4, 3}, dtype);
        const auto size = size_of(dtype);
        std::memcpy(&bytes[size], values.bytes().data(), 36 * size);
        const auto name = make_buffer(bytes);
        const auto x = must(gpu.borrow(Buffer{name, size}, values.shape, dtype));
        const auto around = must(gpu.borrow(Buffer{name, 37 * size}, {5, 2, 3}, dtype));
        const PoolOptions pairs{.window = {1, 2}};
        must(gpu.pool_with(Reduction::max,
                           {.input = x, .output = must(around.crop({{0, 3}, {0, 2}}))}, pairs));
        std::memcpy(&bytes[37 * size],
                    reference::pool(Reduction::max, values, pairs).values.bytes().data(),
                    18 * size);
        CHECK((bytes_in_buffer(name) == bytes));
    }
}

TEST_CASE_METHOD(
    Buffers,
    "three maxima of each other lie beside their input, in a buffer or in a texture in its place") {
    const auto filter = PoolOptions::filter(3);
    const auto whole = random.values({1, 6, 7, 16}, DType::i8);
    const Lent in_buffer(gpu, whole, phwc4);
    const auto quarter = [&](std::int64_t i) {
        return must(in_buffer.tensor.channel_range({4 * i, 4 * i + 4}));
    };
    const auto check = [&](const Values& got) {
        auto expected = reference::with_channels(whole, {0, 1, 2, 3});
        for (std::int64_t c = 0; c < 16; c += 4) {
            check_equal(reference::with_channels(got, {c, c + 1, c + 2, c + 3}), expected);
            expected = reference::pool(Reduction::max, expected, filter).values;
        }
    };
    auto recorder = must(gpu.record());
    for (int i = 1; i < 4; ++i) {
        must(
            gpu.pool_with(Reduction::max, {.input = quarter(i - 1), .output = quarter(i)}, filter));
    }
    auto sppf = must(recorder.finish({.inputs = {{"all", in_buffer.tensor}}}));
    CHECK((passes_of(sppf) == 3) == binds);
    CHECK(copies(sppf) != binds);
    check(in_buffer.read(Lent::Spare::zero));

    const Lent in_layers(gpu, whole, {Holder::Kind::array, "s,h,wn"});
    must(sppf.setup({.named = {{"all", in_layers.tensor}}}));
    must(sppf.run());
    CHECK_FALSE(copies(sppf));
    check(in_layers.read(Lent::Spare::zero));

    const Lent one_by_one(gpu, whole, dense);
    for (std::int64_t c = 0; c < 12; c += 4) {
        const auto& all = one_by_one.tensor;
        must(gpu.pool_with(Reduction::max,
                           {.input = must(all.channel_range({c, c + 4})),
                            .output = must(all.channel_range({c + 4, c + 8}))},
                           filter));
    }
    check(one_by_one.read(Lent::Spare::zero));
    CHECK(host.debug_errors().empty());
}

TEST_CASE_METHOD(
    Buffers,
    "a frame in a buffer is warped into a model's input, and its output is read, where they lie") {
    const auto luma = random.values({8, 12, 1}, DType::u8);
    const auto chroma = random.values({4, 6, 2}, DType::u8);
    const WarpOptions options{.size = 5, .out_dtype = DType::f32};
    const auto frame = must(Tensor::yuv(
        YuvFormat::nv12, {Lent(gpu, luma, dense).tensor, Lent(gpu, chroma, dense).tensor}));
    const auto own_frame =
        must(Tensor::yuv(YuvFormat::nv12, {upload(gpu, luma), upload(gpu, chroma)}));
    const auto layout = GENERATE(Layout::hwc, Layout::chw);
    const auto expected =
        reference::in_layout(download(gpu, must(gpu.warp(own_frame, options))), layout);
    const Lent input(gpu, random.values(expected.shape, DType::f32), dense);
    auto recorder = must(gpu.record());
    auto prepare = must(recorder.finish({.outputs = {{"y", must(gpu.warp(frame, options))}}}));
    must(prepare.setup({.named = {{"y", input.tensor}}}));
    CHECK((passes_of(prepare) == 1) == binds);
    check_equal(input.read(Lent::Spare::zero), expected, {.absolute = 1e-3});

    const auto predictions = random.values({Layout::ncw, {1, 7, 40}}, DType::f32);
    const auto detections_in = [&](const Tensor& all) {
        return download(gpu, must(gpu.detect(must(all.channel_range({0, 4})),
                                             must(all.channel_range({4, 7})), {.top = 5}))
                                 .values);
    };
    check_equal(detections_in(Lent(gpu, predictions, dense).tensor),
                detections_in(upload(gpu, predictions)));
}

TEST_CASE("a buffer is copied where no compute pass can reach it, and explain says so") {
    const Host host;
    SKIP_UNLESS(is_at_least(3, 1), "ES 3.1");
    Spy spy;
    BackendOptions options{.loader = Spy::options().loader};
    const auto values = Random(1).values({5, 5, 3}, DType::u8);
    auto bytes = values.bytes();

    std::string body = "void kernel() { y_write(max(a_texel(out_at, 0), min(b_texel(out_at, 0), "
                       "c_texel(out_at, 0)))); }";
    const std::string obstacle = GENERATE("none", "fragments", "tracked state", "part of a word",
                                          "mutable output", "size", "count", "loop");
    CAPTURE(obstacle);
    const auto expected_copies = obstacle == "none" ? 0 : obstacle == "count" ? 1 : 3;
    options.dispatch = obstacle == "fragments" ? Dispatch::fragment : Dispatch::automatic;
    options.restore_state = obstacle != "tracked state";
    bytes.resize(obstacle == "part of a word" ? 75 : 76);
    if (obstacle == "size") {
        spy.stand_ins["glGetInteger64v"] = reinterpret_cast<void*>(allow_small_blocks);
    } else if (obstacle == "count") {
        spy.stand_ins["glGetIntegerv"] = reinterpret_cast<void*>(allow_two_storage_buffers);
    } else if (obstacle == "loop") {
        options.quirks["loop-budget"] = true;
        body = replaced(body, "y_write", "for (int i = 0; i < 2; ++i) y_write");
    }
    auto gpu = must(Backend::attach(options));
    auto output = Host::texture(GL_RGBA8, 5, 5);
    if (obstacle == "mutable output") {
        glGenTextures(1, &output.name);
        glBindTexture(GL_TEXTURE_2D, output.name);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 5, 5, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    }
    Bindings bindings{.named = {{"y", must(gpu.borrow(output, values.shape))}}};
    for (const auto* name : {"a", "b", "c"}) {
        bindings.named[name] =
            must(gpu.borrow(Buffer{make_buffer(bytes)}, values.shape, DType::u8));
    }
    auto op = must(gpu.create_program({{"a", "b", "c"}, {{"y"}}, {}, body}));
    must(op.reshape(values.shape, DType::u8));
    must(op.setup(bindings));
    must(op.run());
    check_equal(download(gpu, bindings.named["y"]), values);
    const auto marked = replaced(op.explain(), "\ncopied in: 75 bytes at offset 0 of buffer", "\a");
    CHECK(std::count(marked.begin(), marked.end(), '\a') == expected_copies);
    CHECK(host.debug_errors().empty());
}

TEST_CASE("a recording refuses what its order would get wrong in a borrowed buffer") {
    Buffers fixture(Dispatch::automatic);
    auto& gpu = fixture.gpu;
    const Lent x(gpu, fixture.random.values({8}, DType::f32), dense);
    const auto own = must(gpu.allocate({8}, DType::f32));
    auto recorder = must(gpu.record());
    SECTION("an upload after a write") {
        must(gpu.upload({8}, DType::f32, x.buffer));
        must(gpu.pool_with(Reduction::max, {.input = own, .output = x.tensor}, {.window = 1}));
        refused(gpu.upload({8}, DType::f32, x.buffer), ErrorCode::invalid_argument,
                "written earlier");
    }
    SECTION("a read after a download") {
        must(gpu.download(must(gpu.max_pool(x.tensor, {.window = 2})), x.buffer));
        refused(gpu.max_pool(x.tensor, {.window = 2}), ErrorCode::invalid_argument,
                "downloads all come last");
    }
    SECTION("a crop that could be moved onto its output") {
        const auto from = must(x.tensor.crop({{0, 4}}));
        must(gpu.pool_with(Reduction::max, {.input = from, .output = must(x.tensor.crop({{4, 6}}))},
                           {.window = 2}));
        refused(recorder.finish({.values = {{"at", from, "origin"}}}), ErrorCode::invalid_argument,
                "could move a crop");
    }
}

TEST_CASE("a tensor of more than 2^21 texels is written whole", "[heavy]") {
    Buffers fixture(Dispatch::automatic);
    const auto values = fixture.random.values({3, 701, 1001, 1}, DType::u8);
    const Lent y(fixture.gpu, fixture.random.values(values.shape, DType::u8), dense);
    must(fixture.gpu.pool_with(
        Reduction::max, {.input = upload(fixture.gpu, values), .output = y.tensor}, {.window = 1}));
    check_equal(y.read(Lent::Spare::zero), values);
}

TEST_CASE_METHOD(Buffers,
                 "between the app's compute shaders, which issue no barrier, every run is right") {
    SKIP_UNLESS(gpu.info().compute, "ES 3.1");
    // The app writes turn + x + 3y + s to a buffer or to layers, and counts what is not its 2x2
    // maximum.
    const bool is_real = gpu.info().device_class != DeviceClass::software;
    const int side = is_real ? 128 : 16;
    const int turns = is_real ? 2000 : 5;
    const bool in_buffers = GENERATE(true, false);
    const auto holder = in_buffers ? phwc4 : Holder{Holder::Kind::array, "s,h,wn"};
    const Lent x(gpu, random.values({side, side, 16}, DType::i32), holder);
    const Lent y(gpu, random.values({side / 2, side / 2, 16}, DType::i32), holder);
    const auto program = [](int width, const std::string& declaration,
                            const std::string& statement) {
        return compute_program(declaration + "\nconst int side = " + std::to_string(width) + R"(;
            layout(std430, binding = 1) buffer Count { uint wrong; };
            void main() {
                int i = int(gl_GlobalInvocationID.x);
                ivec3 at = ivec3(i % side, i / side % side, i / (side * side));)" +
                               statement + "}");
    };
    const std::string storage = "layout(std430, binding = 0) buffer Tensor { ivec4 t[]; };";
    const std::string image = "layout(binding = 0, rgba32i) uniform highp ";
    const auto write = program(side, in_buffers ? storage : image + "writeonly iimage2DArray t;",
                               std::string("ivec4 v = ivec4(turn + at.x + 3 * at.y + at.z);") +
                                   (in_buffers ? "t[i] = v;" : "imageStore(t, at, v);"));
    const auto check =
        program(side / 2, in_buffers ? storage : image + "readonly iimage2DArray t;",
                std::string("if (") + (in_buffers ? "t[i]" : "imageLoad(t, at)") +
                    " != ivec4(turn + 2 * at.x + 6 * at.y + 4 + at.z)) { atomicAdd(wrong, 1u); }");
    const auto count = make_buffer(std::vector<std::byte>(4));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, count);
    const auto dispatch = [&](GLuint shader, const Lent& tensor, int turn) {
        if (in_buffers) {
            glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, tensor.buffer.name);
        } else {
            glBindTexture(GL_TEXTURE_2D_ARRAY, tensor.texture.name);
            glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
            glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
            glBindImageTexture(0, tensor.texture.name, 0, GL_TRUE, 0, GL_READ_WRITE, GL_RGBA32I);
        }
        glUseProgram(shader);
        glUniform1i(0, turn);
        glDispatchCompute(static_cast<GLuint>(tensor.tensor.shape().elements() / 256), 1, 1);
    };
    const auto wrong_texels = [&] {
        glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
        return Values::from_bytes({1}, DType::i32, bytes_in_buffer(count)).data[0];
    };
    auto op = must(gpu.create_pool(Reduction::max, {.window = 2}));
    run(op, {.input = x.tensor, .output = y.tensor});
    for (int turn = 0; turn < turns; ++turn) {
        dispatch(write, x, turn);
        must(op.run());
        dispatch(check, y, turn);
    }
    CHECK(wrong_texels() == 0);
    dispatch(check, y, -1);
    CHECK(wrong_texels() == side * side);
    CHECK(host.debug_errors().empty());
}
