#include "plan/operators/planner.hpp"
#include "plan/rewrite/rewrites.hpp"
#include "support/embedded.hpp"
#include "support/forcing.hpp"
#include "support/trials.hpp"

using namespace fragpool;
using namespace test;

namespace {

PoolOptions weighted_blur(std::int64_t window) {
    auto options = PoolOptions::filter(window);
    options.weighting = Weighting::weights;
    return options;
}

std::size_t count_of(std::string_view word, const std::string& text) {
    std::size_t count = 0;
    for (auto at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
        ++count;
    }
    return count;
}

} // namespace

TEST_CASE("any pool gives the same bits in strips, along any axis") {
    auto both = backends();
    auto random = seeded(150);
    int with_strips = 0;
    for (std::size_t number = 0; with_strips < 24; ++number) {
        CAPTURE(number);
        REQUIRE(number < 400);
        auto& backend = both.at(number % 4 == 3 ? 1 : 0);
        auto model = forcings.at(2 + number % 3).model;
        model.fragment_penalty = number % 5 == 0 ? 1e6 : 1;
        model.dispatch = default_options().dispatch;
        const auto trial = any_trial(random, static_cast<Feature>(number % 8), model);
        Bindings bindings{
            upload_in_views(backend, random, random.values(trial.shape, trial.dtype))};
        Signature signature{{trial.shape, trial.dtype}};
        const auto bind = [&](const char* port, const Values& values) {
            signature.others[port] = {values.shape, values.dtype};
            return upload(backend, values);
        };
        if (trial.options.boxes) {
            bindings.boxes = bind(port::boxes, any_boxes(random, trial));
        }
        if (trial.options.weighting == Weighting::mask ||
            trial.options.weighting == Weighting::weights) {
            bindings.mask = bind(port::mask, any_mask(random, trial));
        }
        const auto whole =
            must(plan::make_plan(PoolRequest{trial.reduction, trial.options}, signature, model));
        auto parts = plan::in_strips(whole, random.among({axis::n, axis::h, axis::h, axis::w}),
                                     random.between(2, 5));
        // A plan with no scratch to save stays whole.
        if (parts.passes.size() == whole.passes.size()) {
            continue;
        }
        ++with_strips;
        check_equal(download(backend, run_plan(backend, parts, bindings)),
                    download(backend, run_plan(backend, whole, bindings)));
    }
}

TEST_CASE("a pipeline that would pass the memory limit runs in strips, and follows its values") {
    auto random = seeded(151);
    const auto x = random.values({200, 90, 4}, DType::u8);
    const auto results_under = [&](std::optional<std::size_t> limit) {
        auto options = default_options();
        options.memory_limit = limit;
        auto backend = headless(options);
        const auto input = upload(backend, x);
        auto recorder = must(backend.record());
        const auto band = must(input.crop({{0, 180}, {0, 90}}));
        const auto soft = must(backend.map({{"x", band}}, "sqrt(x)", {.out_dtype = DType::f32}));
        const auto blurred = must(backend.avg_pool(
            soft, {.window = 9, .stride = 1, .pad = 4, .border = Border::edge, .sigma = 2}));
        const auto detail = must(backend.map({{"a", soft}, {"b", blurred}}, "128.0 + 9.0 * (a - b)",
                                             {.out_dtype = DType::u8}));
        const auto most = must(backend.max_pool(detail, {.global = true}));
        auto pipeline = must(recorder.finish({.outputs = {{"detail", detail}, {"most", most}},
                                              .values = {{"rows", band, "origin"}}}));
        CHECK((count_of("strip h", pipeline.explain()) > 0) == limit.has_value());
        must(pipeline.set("rows", std::array{20, 0}));
        must(pipeline.run());
        pipeline = must(backend.create_pool(Reduction::max, {.window = 1}));
        return std::pair(download(backend, detail), download(backend, most));
    };
    const auto whole = results_under({});
    const auto parts = results_under(400'000);
    check_equal(parts.first, whole.first);
    check_equal(parts.second, whole.second);
}

TEST_CASE("a 4K weighted blur fits 64 MB beyond its tensors, and a refusal says what would do",
          "[heavy]") {
    const Shape frame{2160, 3840, 4};
    constexpr std::size_t tensors = std::size_t{2160} * 3840 * 9;
    for (const std::size_t beyond : {64'000'000U, 100'000U}) {
        auto options = default_options();
        options.memory_limit = tensors + beyond;
        auto backend = headless(options);
        const Bindings bindings{.input = must(backend.allocate(frame, DType::u8)),
                                .mask = must(backend.allocate({2160, 3840}, DType::u8))};
        auto blur = must(backend.create_pool(Reduction::avg, weighted_blur(31)));
        if (beyond < 1'000'000) {
            refused(blur.reshape(frame, DType::u8), ErrorCode::out_of_memory,
                    "leanest plan needs 3");
            continue;
        }
        must(blur.reshape(frame, DType::u8));
        must(blur.setup(bindings));
        CHECK(backend.counters().bytes_in_use > tensors + beyond / 2);
        CHECK(count_of("\npass ", blur.explain()) <= 24);
    }
}

TEST_CASE("a long draw is cut, with the same result") {
    auto backend = headless();
    auto random = seeded(152);
    const auto x = random.values(GENERATE(Shape{30, 20, 3}, Shape{40, 1, 3, 5}), DType::u8);
    set_cost_model(backend, {.loop_batch = 1, .longest_draw = 1500});
    auto op = must(backend.create_pool(Reduction::median, PoolOptions::filter(3)));
    run(op, {upload(backend, x)});
    CHECK(count_of(", strip ", op.explain()) > 2);
    check_pool(backend, op.output(), Reduction::median, x, PoolOptions::filter(3));
}

TEST_CASE("on a phone a photo's median is many draws, and a frame's filters one a pass") {
    const auto model = plan::cost_model_for(DeviceClass::mobile, Dispatch::fragment);
    const auto draws_a_pass = [&](Reduction reduction, const PoolOptions& options,
                                  const Shape& shape) {
        auto plan =
            must(plan::make_plan(PoolRequest{reduction, options}, {{shape, DType::u8}}, model));
        const auto passes = plan.passes.size();
        plan::cut_long_draws(plan, model);
        return static_cast<double>(plan.passes.size()) / static_cast<double>(passes);
    };
    CHECK(draws_a_pass(Reduction::median, PoolOptions::filter(7), {3000, 4000, 3}) >= 8);
    CHECK(draws_a_pass(Reduction::median, PoolOptions::filter(7), {1080, 1920}) == 1);
    CHECK(draws_a_pass(Reduction::var, PoolOptions::filter(5), {1080, 1920, 4}) == 1);
    CHECK(draws_a_pass(Reduction::avg, weighted_blur(31), {1080, 1920, 4}) == 1);
}
