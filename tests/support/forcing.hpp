#pragma once

#include "plan/cost_model.hpp"
#include "plan/plan.hpp"
#include "support/gpu.hpp"
#include "support/random.hpp"

#include <array>

// What the property tests share: every kind of plan and of storage, in turn.

namespace test {

inline constexpr std::array dtypes{fragpool::DType::f32, fragpool::DType::f16,
                                   fragpool::DType::u8,  fragpool::DType::i8,
                                   fragpool::DType::u16, fragpool::DType::i16};

/// A cost model under which one kind of plan wins wherever it applies.
struct Forcing {
    std::string plan;
    fragpool::plan::CostModel model;
    std::int64_t longest_window;
};

// Short batches and little unrolling keep the programs quick to compile.
inline const std::array forcings{
    Forcing{"subsample", {.write = 1e9, .loop_batch = 1}, 1},
    Forcing{"direct", {.write = 1e9, .loop_batch = 2, .max_unrolled = 8}, 5},
    Forcing{"separable", {.write = 0, .loop_batch = 3}, 5},
    Forcing{"factored", {.write = 0, .loop_batch = 1, .short_axis = 12}, 26},
    Forcing{"tree", {.write = 1e9, .loop_batch = 2, .max_taps = 4}, 7},
};

/// Forces a kind of plan by making it the cheapest. The driver keeps its grade of blend.
void set_cost_model(fragpool::Backend& backend, const fragpool::plan::CostModel& model);
/// For a backend that has both grades.
void set_blends(fragpool::Backend& backend, bool closely, bool exactly);
/// Whether a storage buffer or a layered target may make a pass a compute pass, where the driver
/// has them.
void let_tensors_choose_compute(fragpool::Backend& backend, bool may);
/// The one that tunings read.
void set_clock(fragpool::Backend& backend, std::chrono::steady_clock::time_point (*now)());

/// Gives its first output.
fragpool::Tensor run_plan(fragpool::Backend& backend, const fragpool::plan::Plan& plan,
                          const fragpool::Bindings& bindings);

/// `FRAGPOOL_TEST_SEED` in the environment gives other cases.
Random seeded(std::uint64_t salt);

/// One backend with pictures, and one whose limit folds most tensors.
std::array<fragpool::Backend, 2> backends();

/// Small enough for the reference to fold windows of that length quickly.
fragpool::Shape any_shape(Random& random, std::int64_t longest_window);

/// One that goes with the options' region.
fragpool::IndexKind any_index_kind(Random& random, const fragpool::PoolOptions& options);

} // namespace test
