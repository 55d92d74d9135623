#include "plan/planner.hpp"
#include "reference/geometry.hpp"
#include "support/gpu.hpp"
#include "support/random.hpp"

#include <algorithm>
#include <cstdlib>

using namespace fragpool;
using namespace test;

namespace {

constexpr std::array dtypes{DType::f32, DType::f16, DType::u8, DType::i8, DType::u16, DType::i16};
constexpr std::array reductions{Reduction::avg, Reduction::max, Reduction::min,
                                Reduction::sum, Reduction::rms, Reduction::lp};

/// A cost model under which one kind of plan wins wherever it applies.
struct Forcing {
    std::string plan;
    plan::CostModel model;
    std::int64_t longest_window;
};

// Short batches and little unrolling keep the programs quick to compile.
const std::array forcings{
    Forcing{"subsample", {.write = 1e9, .loop_batch = 1}, 1},
    Forcing{"direct", {.write = 1e9, .loop_batch = 2, .max_unrolled = 8}, 5},
    Forcing{"separable", {.write = 0, .loop_batch = 3}, 5},
    Forcing{"factored", {.write = 0, .loop_batch = 1, .short_axis = 12}, 26},
    Forcing{"tree", {.write = 1e9, .loop_batch = 2, .max_taps = 4}, 7},
};

/// `FRAGPOOL_TEST_SEED` in the environment gives other cases.
Random seeded(std::uint64_t salt) {
    const char* seed = std::getenv("FRAGPOOL_TEST_SEED");
    return Random(salt + 1000 * (seed != nullptr ? std::stoull(seed) : 0));
}

/// One backend with pictures, and one whose limit folds most tensors.
std::array<Backend, 2> backends() {
    auto small = default_options();
    small.max_texture_size = 64;
    return {headless(), headless(small)};
}

Shape any_shape(Random& random, std::int64_t longest_window) {
    const auto spatial = random.among<std::size_t>({1, 2, 2, longest_window > 7 ? 2U : 3U});
    return random.shape(spatial, std::array{150, 24, 7}.at(spatial - 1));
}

std::optional<IndexKind> any_index_kind(Random& random, const PoolOptions& options) {
    return static_cast<IndexKind>(
        options.axes.empty() ? random.between(0, options.size.empty() ? 4 : 3) : 0);
}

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

/// Calls `check` with a backend, a shape and random data, under each cost model in turn.
template <class Check>
void for_random_cases(std::uint64_t salt, std::size_t count, Check check) {
    auto both = backends();
    auto random = seeded(salt);
    for (std::size_t trial = 0; trial < count; ++trial) {
        CAPTURE(trial);
        auto& backend = both.at(trial % 2);
        const auto scope = must(backend.scope());
        set_cost_model(backend, forcings.at(1 + trial / 2 % 4).model);
        check(backend, random,
              random.awkward_values(any_shape(random, 7), dtypes.at(trial % 7 % 6)));
    }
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

TEST_CASE("gradients agree with the reference") {
    for_random_cases(2, 48, [](Backend& backend, Random& random, const Values& x) {
        const auto reduction = random.among({Reduction::avg, Reduction::max});
        auto options = random.region(x.shape, 7);
        options.count_pad =
            reduction == Reduction::avg && !options.window.empty() && random.one_in(2);
        options.ties = reduction == Reduction::max && random.one_in(2) ? Ties::last : Ties::first;
        const auto dy = random.values(reference::geometry(x.shape, options)->output,
                                      random.among({DType::f32, DType::f16}));
        const auto dx =
            must(backend.gradient(reduction, upload(backend, x), upload(backend, dy), options));
        check_equal(download(backend, dx), reference::gradient(reduction, x, dy, options),
                    tolerance_for(Reduction::sum, dy, dx.dtype()));
    });
}

TEST_CASE("unpooling agrees with the reference, stray and repeated indices included") {
    for_random_cases(3, 32, [](Backend& backend, Random& random, const Values& x) {
        PoolOptions options;
        while (options.window.empty()) {
            options = random.region(x.shape, 5);
        }
        options.indices = any_index_kind(random, options);
        auto pooled = reference::pool(Reduction::max, x, options);
        pooled.values = random.values(pooled.values.shape, x.dtype);
        for (auto& index : pooled.indices.data) {
            index += static_cast<double>(random.one_in(4) ? random.between(-9, 9) : 0);
        }
        const auto first = x.shape.sizes().begin() + (name_of(x.shape.layout())[1] == 'c' ? 2 : 1);
        const auto result = must(backend.unpool(
            upload(backend, pooled.values), upload(backend, pooled.indices),
            {options.window, options.stride, options.dilation, options.pad, options.round,
             std::vector(first, first + std::ssize(options.window)), *options.indices}));
        check_equal(download(backend, result), reference::unpool(pooled, x.shape, options));
    });
}

TEST_CASE("peaks agree with the reference") {
    for_random_cases(4, 16, [](Backend& backend, Random& random, const Values& awkward) {
        const auto x = random.one_in(2) ? awkward : random.values(awkward.shape, awkward.dtype);
        PeakOptions options{.window = random.between(1, 4), .top = random.among({1, 3, 20, 256})};
        options.threshold = random.among({options.threshold, 0.0F});
        const auto found = must(backend.peaks(upload(backend, x), options));
        const auto expected = reference::peaks(x, options);
        check_equal(download(backend, found.indices), expected.indices);
        check_equal(download(backend, found.values), expected.values);
    });
}

TEST_CASE("reshaping keeps the host order") {
    for_random_cases(5, 24, [](Backend& backend, Random& random, const Values& x) {
        std::vector sizes(x.shape.sizes().begin(), x.shape.sizes().end());
        std::rotate(sizes.begin(), sizes.begin() + random.between(0, 2), sizes.end());
        const auto shape = random.one_in(2) ? Shape(x.shape.layout(), sizes) : Shape(sizes);
        check_equal(download(backend, must(backend.reshape(upload(backend, x), shape))),
                    {shape, x.dtype, x.data});
    });
}
