#include "support/forcing.hpp"
#include "support/glsl.hpp"
#include "support/host.hpp"
#include "support/spy.hpp"

#include <algorithm>

using namespace fragpool;
using namespace test;

namespace {

bool has(const std::string& text, std::string_view part) {
    return text.find(part) != std::string::npos;
}

/// Makes a fragment that reads more than `limit` taps write nothing but ones. A tap is one fetch
/// from each of a source's textures, so only the first of those counts.
std::string counting_taps(std::string program, int limit) {
    if (!has(program, "tap_x")) {
        return program;
    }
    program = replaced(program, "texelFetch(x,", "counted(x,");
    program = replaced(program, "texelFetch(rest,", "counted(rest,");
    program = replaced(program, "precision highp int;\n",
                       "precision highp int;\nint fetches = 0;\n"
                       "#define counted(s, at, level) (++fetches, texelFetch(s, at, level))\n");
    return replaced(program, "    kernel();\n",
                    "    kernel();\n    if (fetches > " + std::to_string(limit) +
                        ") { write_y(vec4(1)); }\n");
}

/// Whether every fragment of a sum of zeros keeps to the limit.
bool keeps_to(int limit, DeviceClass device, const Shape& shape, const PoolOptions& options) {
    Spy spy;
    spy.rewrite = [limit](const std::string& program) { return counting_taps(program, limit); };
    auto backend = headless(Spy::options());
    set_cost_model(backend, plan::cost_model_for(device, default_options().dispatch));
    const std::vector<float> zeros(static_cast<std::size_t>(shape.elements()));
    Bindings bindings{must(backend.upload(shape, zeros))};
    if (options.boxes) {
        bindings.boxes =
            must(backend.upload({2, 4}, std::vector<float>{-9, -9, 999, 999, 1, 1, 70, 70}));
    }
    const auto y = must(backend.pool_with(Reduction::sum, bindings, options));
    const auto sums = must(backend.download<float>(y.values));
    return *std::max_element(sums.begin(), sums.end()) == 0;
}

} // namespace

TEST_CASE("the check on every program notices structs, idle functions and unset variables") {
    const std::string used = "int used() { return 1; }\n";
    CHECK(flaw_in(used + "void main() {\n    used();\n}\n").empty());
    CHECK(has(flaw_in(used + "void main() {\n    // used();\n}\n"), "used is never called"));
    CHECK(has(flaw_in(used + "int idle() { return used(); }\nvoid main() {}\n"), "never called"));
    CHECK(has(flaw_in("struct Cell { int w; };\nvoid main() {}\n"), "struct"));
    for (const auto* unset : {"vec4 chosen;\n", "    if (true) { Values v; }\n",
                              "    for (int i; ; ) {}\n", "void set(int a, out int b) {}\n"}) {
        CHECK(has(flaw_in(unset), "a variable is unset"));
    }
}

TEST_CASE("the check on every program notices what a vendor's compiler gets wrong") {
    for (const auto* risky :
         {"    float a[2] = float[2](1.0, 2.0);\n", "float sum(float a[2]) {\n",
          "    a.xy = b = c;\n", "    x = a.zyx[i];\n", "    a.xy++;\n", "    switch (i) {\n"}) {
        CAPTURE(risky);
        CHECK(has(flaw_in(risky), "compiler"));
    }
    CHECK(has(flaw_in("shared ivec4 entries[1025];\n"), "shares more memory"));
}

TEST_CASE("a 2x2 max explains itself in at most 90 lines") {
    auto backend = headless();
    auto op = must(backend.create_pool(Reduction::max, {.window = 2}));
    must(op.reshape({64, 64, 4}, DType::f32));
    const auto text = op.explain_glsl();
    CHECK(std::count(text.begin(), text.end(), '\n') <= 90);
}

TEST_CASE("a compile error names the file and the line, and shows the source") {
    Spy spy;
    auto backend = headless(Spy::options());
    const auto x = must(backend.allocate({4, 4}, DType::f32));
    spy.rewrite = [](const std::string& program) { return replaced(program, "max(a, b)", "a b"); };
    const auto y = backend.max_pool(x, {.window = 2});
    refused(y, ErrorCode::compile_failed, "glsl/reductions/max.glsl:3");
    refused(y, ErrorCode::compile_failed, "    1 | #version 3");
    spy.rewrite = {};
    CHECK(backend.max_pool(x, {.window = 2}));
}

TEST_CASE("no fragment fetches more than 256 taps, the repeats of a batch included") {
    const auto device = GENERATE(DeviceClass::software, DeviceClass::desktop, DeviceClass::mobile);
    const auto same = Padding::same();
    CAPTURE(device);
    CHECK(keeps_to(256, device, {51, 5, 4}, {.global = true}));
    CHECK(keeps_to(256, device, {3, 28, 9, 4}, {.global = true}));
    CHECK(keeps_to(256, device, {300, 301}, {.global = true}));
    CHECK(keeps_to(256, device, {200, 170}, {.size = {3, 7}}));
    CHECK(keeps_to(256, device, {2, 1000}, {.window = {1, 801}, .stride = 1, .pad = same}));
    CHECK(keeps_to(256, device, {300, 301}, {.size = {1, 2}, .boxes = 2}));
    CHECK(keeps_to(256, device, {17, 15}, {.size = 1, .boxes = 2}));
    CHECK_FALSE(keeps_to(8, device, {9, 9}, {.window = 3}));
}

TEST_CASE("a frame capture shows each object's label, and each run as a group") {
    const Host host;
    const Spy spy;
    must(must(Backend::attach(Spy::options())).self_test());
    if (!has_extension("GL_KHR_debug")) {
        CHECK(spy.labels == 0);
        return;
    }
    CHECK(host.debug_errors().empty());
    CHECK(spy.labels == spy.allocated_objects);
    CHECK(spy.open_groups == 0);
    for (const auto* group : {"fragpool: min pool, subsample", "fragpool: sum pool, direct",
                              "fragpool: sum pool, separable", "fragpool: sum pool, factored",
                              "fragpool: max pool, tree", "fragpool: pack_bytes"}) {
        CAPTURE(group);
        CHECK(spy.groups.contains(group));
    }
}
