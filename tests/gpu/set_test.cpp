#include "support/forcing.hpp"

#include <algorithm>
#include <cmath>

// Values that change between the runs of a prepared operator.

using namespace fragpool;
using namespace test;

TEST_CASE("a real-valued option is set with no compile, and gives what a new operator gives") {
    struct Change {
        Reduction reduction;
        PoolOptions options;
        const char* name;
        UniformValue value;
        std::function<void(PoolOptions&)> apply;
    };
    using enum Reduction;
    const auto percent = [](PoolOptions& options) { options.percent = 87.5; };
    const std::vector<Change> changes{
        {avg,
         {.window = 2, .scale = 2},
         "scale",
         std::array{0.5F, 1.0F, 3.0F},
         [](auto& options) {
             options.scale = {0.5F, 1.0F, 3.0F};
         }},
        {max, {.window = 2, .offset = 1}, "offset", -7, [](auto& options) { options.offset = -7; }},
        {max,
         {.window = 2, .clamp = {0, 9}},
         "clamp",
         std::array{100.0F, 200.0F},
         [](auto& options) {
             options.clamp = {100, 200};
         }},
        {min, {.window = 3, .skip = 255}, "skip", 0, [](auto& options) { options.skip = 0; }},
        {min,
         {.window = 1, .skip = 0, .empty = 1},
         "empty",
         9,
         [](auto& options) { options.empty = 9; }},
        {lp, {.window = 2, .p = 3}, "p", 4.5F, [](auto& options) { options.p = 4.5F; }},
        {percentile, {.window = 3, .percent = 0}, "percent", 87.5F, percent},
        {percentile, {.global = true, .percent = 10}, "percent", 87.5F, percent},
    };
    auto backend = headless();
    auto x = seeded(70).values({9, 12, 3}, DType::u8);
    std::replace_if(
        x.data.begin(), x.data.end(), [](double value) { return value < 60; }, 0);
    for (auto [reduction, options, name, value, apply] : changes) {
        CAPTURE(name);
        auto op = must(backend.create_pool(reduction, options));
        run(op, {upload(backend, x)});
        const auto before = download(backend, op.output());
        const auto compiled = backend.counters().programs_compiled;
        must(op.set(name, value));
        must(op.run());
        CHECK(backend.counters().programs_compiled == compiled);
        CHECK(download(backend, op.output()).data != before.data);
        apply(options);
        check_pool(backend, op.output(), reduction, x, options);

        const auto other = seeded(71).values({4, 6, 3}, DType::u8);
        run(op, {upload(backend, other)});
        check_pool(backend, op.output(), reduction, other, options);
    }
}

TEST_CASE("a threshold is set between runs") {
    auto backend = headless();
    auto op = must(backend.create_peaks({.window = 3, .top = 2, .threshold = 0}));
    run(op, {upload(backend, {{1, 5}, DType::f32, {4, 0, 0, 9, 0}})});
    CHECK(download(backend, op.indices()).data == std::vector<double>{3, 0});
    must(op.set("threshold", 5));
    must(op.run());
    CHECK(download(backend, op.indices()).data == std::vector<double>{3, -1});
}

TEST_CASE("any other option, or a bad value, is refused and changes nothing") {
    constexpr auto invalid = ErrorCode::invalid_argument;
    auto backend = headless();
    const PoolOptions options{.window = 2, .clamp = {0, 90}, .scale = 0.5F};
    const auto x = seeded(72).values({4, 4, 3}, DType::u8);
    auto op = must(backend.create_pool(Reduction::max, options));
    run(op, {upload(backend, x)});
    refused(op.set("window", 3), invalid, ".window cannot be set");
    refused(op.set("offset", 1), invalid, "made without it");
    refused(op.set("gain", 1), invalid, "'gain'");
    refused(op.set("scale", NAN), invalid, "must be finite");
    refused(op.set("scale", std::array{1.0F, 2.0F}), invalid, ".scale 1,2");
    refused(op.set("clamp", 1), invalid, "1 real number");
    refused(op.set("clamp", std::array{2, 1}), invalid, "the lower one first");
    must(op.run());
    check_pool(backend, op.output(), Reduction::max, x, options);
}

TEST_CASE("a custom reduction has uniforms in every pass") {
    auto backend = headless();
    set_cost_model(backend, {.max_taps = 4});
    auto op = must(backend.create_pool(
        Reduction::custom,
        {.global = true,
         .glsl = R"(vec4 neutral() { return vec4(0.0); }
                    vec4 load(vec4 x) { return step(level, x); }
                    vec4 combine(vec4 a, vec4 b) { return a + b; }
                    vec4 finish(vec4 above, vec4 n) { return above * float(gain); })",
         .uniforms = {{"level", UniformType::float1, 2.5F}, {"gain", UniformType::int1}}}));
    const auto x = upload(backend, {{3, 3}, DType::f32, {1, 2, 3, 4, 5, 6, 7, 8, 9}});
    must(op.reshape(x.shape(), x.dtype()));
    must(op.setup({x}));
    refused(op.run(), ErrorCode::invalid_argument, "'gain'");
    must(op.set("gain", 10));
    must(op.run());
    CHECK(download(backend, op.output()).data == std::vector<double>{70});
    must(op.set("level", 7.5F));
    must(op.run());
    CHECK(download(backend, op.output()).data == std::vector<double>{20});
}

TEST_CASE("explain shows the shapes of a program's inputs once they are bound") {
    auto backend = headless();
    auto op =
        must(backend.create_program({.inputs = {"x"},
                                     .outputs = {{"y"}},
                                     .body = "void kernel() { y_write(x_texel(out_at, 0)); }"}));
    must(op.reshape({2, 3}, DType::f32));
    must(op.setup({.named = {{"x", upload(backend, seeded(73).values({5, 7, 2}, DType::u8))}}}));
    CHECK(op.explain().find("x u8 [5,7,2]") != std::string::npos);
}
