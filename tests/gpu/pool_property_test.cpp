#include "plan/planner.hpp"
#include "support/forcing.hpp"

using namespace fragpool;
using namespace test;

namespace {

constexpr std::array reductions{Reduction::avg, Reduction::max, Reduction::min,
                                Reduction::sum, Reduction::rms, Reduction::lp};

void add_arithmetic(Random& random, Reduction reduction, PoolOptions& options) {
    options.count_pad = reduction == Reduction::avg && !options.window.empty() && random.one_in(2);
    if (reduction == Reduction::lp) {
        options.p = random.among({1.0F, 1.5F, 2.0F, 3.0F});
    }
    if ((reduction == Reduction::max || reduction == Reduction::min) && !random.one_in(3)) {
        options.indices = any_index_kind(random, options);
        options.ties = random.among({Ties::first, Ties::last});
    }
    if (random.one_in(5)) {
        options.clamp = random.among<Clamp>({{-0.3F, 1.25F}, {1, 1}, {0.5F, 1e9F}});
    }
    if (random.one_in(5)) {
        options.out_dtype = random.among({DType::f32, DType::f16});
    }
}

void check_forced_pool(Backend& backend, Random& random, const Forcing& forcing,
                       Reduction reduction, DType dtype) {
    const auto scope = must(backend.scope());
    set_cost_model(backend, forcing.model);
    for (int attempt = 0; attempt < 200; ++attempt) {
        const auto shape = any_shape(random, forcing.longest_window);
        auto options = random.region(shape, forcing.longest_window);
        add_arithmetic(random, reduction, options);
        if (name_of(must(plan::make_plan(plan::PoolRequest{reduction, options}, shape, dtype,
                                         forcing.model))
                        .kind) != forcing.plan) {
            continue;
        }
        const auto x =
            random.one_in(2) ? random.awkward_values(shape, dtype) : random.values(shape, dtype);
        auto op = must(backend.create_pool(reduction, options));
        run(op, {upload(backend, x)});
        INFO(op.explain().substr(0, op.explain().find("GLSL")));
        REQUIRE(plan_of(op) == forcing.plan);
        check_pool(backend, op.output(), reduction, x, options);
        if (options.indices) {
            check_equal(download(backend, op.indices()),
                        reference::pool(reduction, x, options).indices);
        }
        return;
    }
    FAIL("no case came out as a " << forcing.plan << " plan");
}

} // namespace

TEST_CASE("every reduction, dtype and plan agrees with the reference") {
    auto both = backends();
    auto random = seeded(1);
    for (const auto& forcing : forcings) {
        for (const auto reduction : reductions) {
            for (const auto dtype : dtypes) {
                CAPTURE(forcing.plan, reduction, dtype);
                check_forced_pool(both.at(random.one_in(3) ? 1 : 0), random, forcing, reduction,
                                  dtype);
            }
        }
    }
}

TEST_CASE("windows factored over several levels agree with the reference") {
    auto backend = headless();
    auto random = seeded(6);
    const Forcing deep{
        "factored", {.write = 0, .loop_batch = 1, .max_taps = 8, .short_axis = 4}, 60};
    for (const auto dtype : dtypes) {
        check_forced_pool(backend, random, deep, Reduction::avg, dtype);
        check_forced_pool(backend, random, deep, Reduction::max, dtype);
    }
}
