#include "app_textures.hpp"
#include "support/forcing.hpp"
#include "support/host.hpp"

#include <algorithm>
#include <cmath>

// An app's own programs and reductions.

using namespace fragpool;
using namespace test;

namespace {

/// It reads past an edge and past the last channel, and uses names that the library has too.
const ProgramOptions shifting{.inputs = {"x"},
                              .outputs = {{"y"}, {"indices", DType::i32}},
                              .uniforms = {{"cell", UniformType::int2, std::array{1, -2}}},
                              .body = R"(
ivec4 nearest(ivec4 group) { return group + ivec4(cell, 0, 0); }
void kernel() {
    y_write(x_texel(nearest(out_at), out_group));
    ivec4 value;
    for (int lane = 0; lane < 4; ++lane) {
        value[lane] = x_at_int(out_at, 4 * out_group + lane + 1) + x_size.x - out_size.x + x_channels - out_channels;
    }
    indices_write_int(value);
})"};

void check_shifting(Backend& backend, const Tensor& input, const Values& x,
                    const Tensor& output = {}) {
    Values shifted = x;
    Values next_channel{x.shape, DType::i32, {}};
    for (std::size_t i = 0; i < x.data.size(); ++i) {
        auto at = reference::coordinates(i, x.shape.sizes());
        next_channel.data.push_back(at[2] + 1 < x.shape[2] ? std::round(x.data[i + 1]) : 0);
        at = {at[0] - 2, at[1] + 1, at[2]};
        const bool is_inside = at[0] >= 0 && at[1] < x.shape[1];
        const auto from = static_cast<std::size_t>(reference::position(x.shape, at, "hwc"));
        shifted.data[i] = is_inside ? x.data[from] : 0;
    }
    const auto results =
        must(backend.run_program(shifting, x.shape, {.named = {{"x", input}, {"y", output}}}));
    check_equal(download(backend, results[0]), shifted);
    check_equal(download(backend, results[1]), next_channel);
}

std::string failure_of(Backend& backend, const std::string& body) {
    const auto failed = backend.run_program({.outputs = {{"y"}}, .body = body}, {1}, {});
    refused(failed, ErrorCode::compile_failed, "rejected");
    return failed.error().message;
}

} // namespace

TEST_CASE("one body runs on every storage, under both dispatches") {
    const Host host;
    auto random = seeded(60);
    auto options = default_options();
    options.max_texture_size = 64;
    options.dispatch = GENERATE(Dispatch::fragment, Dispatch::compute);
    if (options.dispatch == Dispatch::compute && !is_at_least(3, 1)) {
        refused(Backend::attach(options), ErrorCode::unsupported, "3.1");
        return;
    }
    auto backend = must(Backend::attach(options));
    for (const auto dtype : dtypes) {
        CAPTURE(dtype);
        const auto x = random.values({5, random.among({9, 70}), random.among({1, 3, 4, 6})}, dtype);
        check_shifting(backend, upload(backend, x), x);
    }
    const auto texels = random.values({12, 10, 4}, DType::u8);
    const auto texture = Host::texture(GL_RGBA8, texels);
    const auto borrowed = must(backend.borrow(texture));
    check_shifting(backend, borrowed, texels);
    const std::vector<Range> part{{3, 9}, {2, 7}};
    check_shifting(backend, must(borrowed.crop(part)), cropped(texels, part),
                   must(must(backend.allocate({70, 9, 4}, DType::u8)).crop({{60, 66}, {1, 6}})));
    if (backend.info().external_textures && has_extension("GL_OES_EGL_image")) {
        const Camera camera(10, 12);
        const auto codes = Camera::ramp(10, 12);
        check_shifting(backend, must(backend.borrow_external({camera.texture(), 10, 12})),
                       {texels.shape, DType::u8, {codes.begin(), codes.end()}});
    }
}

TEST_CASE("a program may have sixteen inputs, four outputs and uniforms of every type") {
    auto backend = headless();
    ProgramOptions options{
        .outputs = {
            {"a", DType::u8}, {"b", DType::i16}, {"c", DType::i32}, {"unwritten", DType::f16}}};
    Bindings bindings;
    std::string sum = "0.0";
    for (int i = 0; i < 16; ++i) {
        const auto& name = options.inputs.emplace_back("in" + std::to_string(i));
        bindings.named[name] = must(backend.upload({1}, std::vector{static_cast<float>(i)}));
        sum += " + " + name + "_at(ivec4(0), 0)";
    }
    const std::array<UniformValue, 10> values{1,
                                              std::array{0, 1},
                                              std::array{0, 0, 1},
                                              std::array{0, 0, 0, 1},
                                              1.0F,
                                              std::array{0.0F, 1.0F},
                                              std::array<float, 3>{0, 0, 1},
                                              std::array<float, 4>{0, 0, 0, 1},
                                              std::array<float, 9>{0, 0, 0, 1},
                                              std::array<float, 16>{0, 0, 0, 0, 1}};
    for (const auto& value : values) {
        options.uniforms.push_back(
            {"u" + std::to_string(value.index()), static_cast<UniformType>(value.index()), value});
    }
    options.body =
        "void kernel() { a_write(vec4(" + sum +
        R"( + float(u0 + u1.y + u2.z + u3.w) + u4 + u5.y + u6.z + u7.w + u8[1].x + u9[1].x));
        vec4 awkward = vec4(-2.5, 0.49999997, 3e9, uintBitsToFloat(0x7fc00000u)) * u4;
        b_write(awkward);
        c_write(awkward);
    })";
    const auto results = must(backend.run_program(options, {1, 1, 4}, bindings));
    CHECK(download(backend, results[0]).data == std::vector<double>(4, 130));
    CHECK(download(backend, results[1]).data == std::vector<double>{-3, 0, 32767, 0});
    CHECK(download(backend, results[2]).data == std::vector<double>{-3, 0, 2147483647, 0});
    CHECK(download(backend, results[3]).data == std::vector<double>(4));
}

TEST_CASE("a mistake in a user's GLSL names its line first, and the backend stays usable") {
    auto backend = must(Backend::headless());
    CHECK(failure_of(backend, "void kernel() {\r\n\r\n y_write(nonsense);\r\n}")
              .starts_with("line 3: "));
    CHECK(failure_of(backend, std::string(1500, '\n') + "void kernel() { 1 = 2; }")
              .starts_with("line 1501: "));
    CHECK(failure_of(backend, "void other() {}").find("kernel") != std::string::npos);
    const auto x = must(backend.upload({2}, std::vector<float>{1, 2}));
    const auto pooled = backend.pool(Reduction::custom, x,
                                     {.global = true, .glsl = "\nvec4 neutral() { return 0; }"});
    refused(pooled, ErrorCode::compile_failed, "neutral");
    CHECK(pooled.error().message.starts_with("line 2: "));
    CHECK(download(backend, must(backend.max_pool(x, {.global = true}))).data ==
          std::vector<double>{2});
}

TEST_CASE("GLSL as people write it compiles") {
    auto backend = must(Backend::headless({.dispatch = default_options().dispatch}));
    const auto x = must(backend.upload({2}, std::vector<float>{4097, 2}));
    const std::string copy = "void kernel() { y_write(x_texel(out_at, 0)); }";
    for (const auto& body : {"/* a//b */ " + copy, "// one\r" + copy + "\r",
                             "/* discard, gl_FragCoord */ // uniform float k; k\n" + copy,
                             "uniform float unread;\n" + copy,
                             "uniform float w;\nconst float last = vec4(1).w;\n" + copy,
                             "// a comment that goes on \\\n discard\n" + copy}) {
        CAPTURE(body);
        const auto y =
            must(backend.run_program({{"x"}, {{"y"}}, {}, body}, x.shape(), {.named = {{"x", x}}}));
        CHECK(download(backend, y[0]).data == std::vector<double>{4097, 2});
    }
    const auto sum = must(backend.pool(Reduction::custom, x, {.global = true, .glsl = R"(
        precision mediump float;
        vec4 neutral() { return vec4(0.0); }
        lowp vec4 load(lowp vec4 x) { return x; }
        vec4 combine(vec4 a, vec4 b) { return a + b; }
        vec4 finish(vec4 total, vec4 count) { return total; })"}));
    CHECK(download(backend, sum).data == std::vector<double>{4099});
    const auto failure =
        failure_of(backend, "void kernel() {\r float unset; y_write(vec4(unset));\r 1 = 2; }");
    CHECK(failure.starts_with("line 3: "));
    CHECK(failure.find("warning") == std::string::npos);
}

TEST_CASE("GLSL whose result would depend on the storage, or on nothing, is refused") {
    auto backend = headless();
    for (const auto& [glsl, words] :
         {std::pair{"void kernel() {\n dis\\\ncard; }", "line 2: discard"},
          {"/* // */ vec4 at = gl_FragCoord;", "gl_FragCoord"},
          {"uniform vec2 a, k[2];\nvec2 b = k[0];", "line 2: nothing can set the uniform 'k'"},
          {"uniform Block { float k; };\nfloat b = k;", "uniform 'k'"}}) {
        refused(backend.create_program({.outputs = {{"y"}}, .body = glsl}),
                ErrorCode::invalid_argument, words);
        refused(backend.create_pool(Reduction::custom, {.window = 2, .glsl = glsl}),
                ErrorCode::invalid_argument, words);
    }
}

TEST_CASE("a long loop gives the right result, or an error that names it at the next wait") {
    auto options = default_options();
    options.max_texture_size = GENERATE(64, 1024);
    auto backend = headless(options);
    const auto check = [&](const Tensor& y, double expected, bool may_be_cut) {
        const auto got = backend.download<float>(y);
        if (may_be_cut && !got) {
            refused(got, ErrorCode::too_large, "the loop in line 2");
            refused(backend.download<float>(y), ErrorCode::too_large, "the loop in line 2");
            refused(backend.download<float>(must(backend.map({{"y", y}}, "y + 1.0"))),
                    ErrorCode::too_large, "the loop in line 2");
            const ProgramOptions short_loop{{"x"}, {{"y"}}, {}, R"(void kernel() {
                for (int i = 0; i <= out_at.x % 2; ++i) { y_write(x_texel(out_at, 0)); } })"};
            refused(backend.download<float>(
                        must(backend.run_program(short_loop, y.shape(), {.named = {{"x", y}}}))[0]),
                    ErrorCode::too_large, "the loop in line 2");
            must(backend.refill(y, std::vector<float>(y.bytes() / 4)));
            CHECK(must(backend.download<float>(y)).front() == 0);
        } else {
            CHECK(must(got).front() == expected);
        }
        must(backend.finish());
    };
    for (const std::int64_t side : {256, 16}) {
        const auto x = must(backend.upload(
            {side, side}, std::vector<float>(static_cast<std::size_t>(side * side), 1)));
        const ProgramOptions sum{{"x"}, {{"y"}}, {}, R"(void kernel() { float sum = 0.0;
            for (int i = 0; i < x_size.y && out_at.x == 0; ++i) { for (int j = 0; j < x_size.x; ++j) {
                sum += x_at(ivec4(j, i, 0, 0), 0); } }
            y_write(vec4(sum)); })"};
        check(must(backend.run_program(sum, {70}, {.named = {{"x", x}}}))[0],
              static_cast<double>(side * side), side > 16);
    }
    set_cost_model(backend, {.write = 1e9});
    const auto x = must(backend.upload({16, 16}, std::vector<float>(256, 300)));
    const auto y = must(backend.pool(
        Reduction::custom, x, {.global = true, .glsl = R"(vec4 neutral() { return vec4(0.0); }
        vec4 load(vec4 x) { float n = 0.0; while (n < x.x) { ++n; } return vec4(n); }
        vec4 combine(vec4 a, vec4 b) { return a + b; }
        vec4 finish(vec4 total, vec4 count) { return total; })"}));
    check(y, 256 * 300, true);
}

TEST_CASE("bad names, uniforms and bindings of a program are refused by name") {
    auto backend = headless();
    constexpr auto bad = ErrorCode::invalid_argument;
    const auto create = [&](std::vector<std::string> inputs, const std::string& uniform = "gain") {
        return backend.create_program(
            {std::move(inputs), {{"y"}}, {{uniform, UniformType::float1}}, "void kernel() {}"});
    };
    for (const auto* name : {"", "2x", "a b", "a__b", "x_", "é"}) {
        refused(create({name}), bad, "' is no identifier");
    }
    refused(create({"x", "x"}), bad, "input 'x' is given twice");
    refused(create({"y"}), bad, "output 'y' clashes with input 'y'");
    refused(create({"out"}), bad, "input 'out' clashes with the library's out_at");
    refused(create({"fp"}), bad, "reserved prefix fp_");
    refused(create({"x"}, "x_size"), bad, "uniform 'x_size' clashes with input 'x'");
    for (const auto* word : {"filter", "mat2", "mat3x4", "uvec2", "dvec3", "isampler2DArray"}) {
        refused(create({"x"}, word), bad, "' is no identifier, but a word of GLSL");
    }
    CHECK((create({"x"}, "image") && create({"x"}, "mat5")));
    refused(create(std::vector<std::string>(17)), bad, "16 inputs at most");

    auto op = must(create({"x"}));
    must(op.reshape({2}, DType::f32));
    const auto x = must(backend.allocate({2}, DType::f32));
    refused(op.setup({}), bad, "x is an empty handle");
    refused(op.setup({.named = {{"x", x}, {"z", x}}}), bad, "z is bound");
    refused(op.setup({.named = {{"x", x}, {"y", x}}}), bad, "same texture");
    must(op.setup({.named = {{"x", x}}}));
    refused(op.run(), bad, "uniform 'gain' is unset");
    refused(op.set("gain", 1), bad, "'gain' has type float, but its value has type int");
    refused(op.set("loss", 1.0F), bad, "'loss' is no uniform");
}

TEST_CASE("a user's reduction works on every plan and region, around holes") {
    const std::string root_mean_square = R"(
        float value; // The library has one too.
        vec4 neutral() { return vec4(0.0); }
        vec4 load(vec4 x) { return x * x; }
        vec4 combine(vec4 a, vec4 b) { return a + b; }
        vec4 finish(vec4 total, vec4 scale) { return sqrt(total / scale); })";
    auto backend = headless();
    auto random = seeded(61);
    const auto same = Padding::same();
    const std::vector<PoolOptions> regions{
        {.window = 2},
        {.window = 19, .stride = 1, .pad = same},
        {.window = 5, .stride = 1, .pad = same, .border = Border::wrap, .skip = 7},
        {.global = true, .weighting = Weighting::mask},
        {.size = {3, 7}},
        {.axes = {1, 2}},
        {.size = 2, .boxes = 2},
        {.size = 2, .boxes = 2, .sampling = Sampling::rounded, .skip = 7},
    };
    for (auto options : regions) {
        const auto x = random.values({40, 50, random.among({1, 3})}, DType::u8);
        const reference::Extras extras{{{2, 4}, DType::f32, {3, 4, 45, 38, 70, 0, 80, 9}},
                                       random.awkward_values({40, 50, 1}, DType::f32)};
        const auto expected = reference::pool(Reduction::rms, x, options, extras).values;
        options.glsl = root_mean_square;
        Bindings bindings{upload(backend, x)};
        bindings.boxes = options.boxes ? upload(backend, extras.boxes) : Tensor();
        bindings.mask =
            options.weighting == Weighting::mask ? upload(backend, extras.mask) : Tensor();
        check_equal(
            download(backend, must(backend.pool_with(Reduction::custom, bindings, options)).values),
            expected, tolerance_for(Reduction::rms, x, DType::f32));
    }
    const auto refuses = [&](PoolOptions options, const char* words) {
        options.glsl = root_mean_square;
        refused(backend.create_pool(Reduction::custom, options), ErrorCode::invalid_argument,
                words);
    };
    refuses({.window = 3, .disk = true}, ".disk conflicts with custom");
    refuses({.size = 3, .sampling = Sampling::area}, "area needs avg or sum, not custom");
    refuses({.size = 3, .weighting = Weighting::weights}, "not custom");
}
