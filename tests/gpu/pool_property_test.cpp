#include "plan/operators/planner.hpp"
#include "support/forcing.hpp"

using namespace fragpool;
using namespace test;

namespace {

constexpr std::array reductions{Reduction::avg, Reduction::max, Reduction::min,
                                Reduction::sum, Reduction::rms, Reduction::lp};

void add_arithmetic(Random& random, Reduction reduction, PoolOptions& options) {
    options.count_pad = reduction == Reduction::avg && !options.window.empty() && random.one_in(2);
    if (reduction == Reduction::lp) {
        options.p = random.among({1.0F, 1.5F, 2.0F, 3.0F, 40.0F});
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

/// Awkward values try ties and NaN. Finite ones try sums, which an infinity would hide.
Operator check_with_both_kinds_of_data(Backend& backend, Random& random, Reduction reduction,
                                       const PoolOptions& options, const Shape& shape,
                                       DType dtype) {
    auto op = must(backend.create_pool(reduction, options));
    for (const auto& x : {random.awkward_values(shape, dtype), random.values(shape, dtype)}) {
        run(op, {upload(backend, x)});
        INFO(op.explain());
        const auto expected = reference::pool(reduction, x, options);
        check_equal(download(backend, op.output()), expected.values,
                    tolerance_for(reduction, x, expected.values.dtype));
        if (options.indices) {
            check_equal(download(backend, op.indices()), expected.indices);
        }
    }
    return op;
}

void check_forced_pool(Backend& backend, Random& random, const Forcing& forcing,
                       Reduction reduction, DType dtype) {
    const auto scope = must(backend.scope());
    set_cost_model(backend, forcing.model);
    for (int attempt = 0; attempt < 200; ++attempt) {
        const auto shape = any_shape(random, forcing.longest_window);
        auto options = random.region(shape, forcing.longest_window);
        add_arithmetic(random, reduction, options);
        if (name_of(must(plan::make_plan(PoolRequest{reduction, options}, {{shape, dtype}},
                                         forcing.model))
                        .kind) != forcing.plan) {
            continue;
        }
        const auto op =
            check_with_both_kinds_of_data(backend, random, reduction, options, shape, dtype);
        REQUIRE(plan_of(op) == forcing.plan);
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
            if (reduction == Reduction::max || reduction == Reduction::min) {
                check_forced_pool(both.at(0), random, forcing, reduction, DType::i32);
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

TEST_CASE("the cost model of each class of device agrees with the reference") {
    const auto device = GENERATE(DeviceClass::software, DeviceClass::desktop, DeviceClass::mobile);
    auto backend = headless();
    set_cost_model(backend, plan::cost_model_for(device, default_options().dispatch));
    auto random = seeded(10 + static_cast<std::uint64_t>(device));
    for (std::size_t trial = 0; trial < 12; ++trial) {
        CAPTURE(device, trial);
        const auto reduction = reductions.at(trial % reductions.size());
        const auto shape = trial % 2 == 0 ? random.shape(1, 400) : random.shape(2, 40);
        auto options = random.region(shape, trial % 2 == 0 ? 200 : 15);
        add_arithmetic(random, reduction, options);
        check_with_both_kinds_of_data(backend, random, reduction, options, shape,
                                      dtypes.at((trial + trial / 6) % dtypes.size()));
    }
}

TEST_CASE("one channel in four bands agrees with the reference, at odd sizes, edges and batches") {
    auto both = backends();
    auto random = seeded(20);
    const plan::CostModel model{.fragment_penalty = 1e6, .loop_batch = 2, .short_axis = 8};
    for (std::size_t trial = 0; trial < 36;) {
        auto& backend = both.at(trial % 4 == 0 ? 1 : 0);
        set_cost_model(backend, model);
        const auto spatial = random.among<std::size_t>({1, 2, 2, 2, 3});
        auto extent = extent_of(random.shape(spatial, std::array{150, 37, 7}.at(spatial - 1)));
        extent[axis::c] = 1;
        const auto shape =
            shape_of(extent, std::array{Layout::nwc, Layout::nhwc, Layout::ndhwc}.at(spatial - 1));
        const auto reduction = reductions.at(trial % reductions.size());
        const auto dtype = dtypes.at(1 + trial / 2 % 5);
        auto options = random.region(shape, spatial == 3 ? 4 : 19);
        add_arithmetic(random, reduction, options);
        // The penalty is for narrow outputs.
        options.out_dtype =
            trial % reductions.size() > 2 ? std::optional(DType::f16) : std::nullopt;
        const auto plan =
            must(plan::make_plan(PoolRequest{reduction, options}, {{shape, dtype}}, model));
        if (describe(plan.passes.back().kernel) == "collect_bands") {
            CAPTURE(trial);
            check_with_both_kinds_of_data(backend, random, reduction, options, shape, dtype);
            ++trial;
        }
    }
}

TEST_CASE("even windows on one channel are gathered where the driver can") {
    auto backend = headless();
    auto random = seeded(21);
    for (const auto dtype : dtypes) {
        const auto reduction = random.among({Reduction::avg, Reduction::max, Reduction::rms});
        const PoolOptions options{.window = {2, random.among({2, 4})},
                                  .stride = {2, random.between(3, 5)}};
        const auto op = check_with_both_kinds_of_data(backend, random, reduction, options,
                                                      {2, 9, 23, 1}, dtype);
        CHECK((op.explain_glsl().find("textureGather") != std::string::npos) ==
              backend.info().compute);
    }
}
