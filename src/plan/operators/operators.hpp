// A plan for each operator. All have the ports `input` and `output`.

#pragma once

#include "plan/cost_model.hpp"
#include "plan/plan.hpp"

namespace fragpool::plan {

/// Also gives `indices`, if the problem asks for them.
Plan plan_pool(const Problem& problem, const CostModel& model);

/// The same for bins in a table. Also takes `boxes`, if the problem has them.
Result<Plan> plan_pool_in_bins(const Problem& problem, const CostModel& model);

// These two also take `boxes` and `mask`, if the problem has them.
Result<Plan> plan_summary(const Problem& problem, const CostModel& model);
Result<Plan> plan_histogram(const Problem& problem, const CostModel& model);

Plan plan_locate(const Problem& problem, const CostModel& model);

/// Its input is the boxes. Also takes `scores` and any `extras`, and gives `indices`.
Result<Plan> plan_detect(const DetectOptions& options, const Signature& signature,
                         const CostModel& model);

/// Also takes the port of its placements, if it has any.
Plan plan_warp(const Warp& warp, const CostModel& model);

/// The same for a warp with `antialias`.
Plan plan_resample(const Warp& warp, const CostModel& model);

Result<Plan> plan_convert(const ConvertOptions& options, const Signature& signature);
/// Its input is the indices. Also takes `table`.
Result<Plan> plan_gather(const Signature& signature);
/// In place of `input` it takes the signature's other ports, in their order.
Result<Plan> plan_concat(const ConcatOptions& options, const Signature& signature);

/// Also takes `output_gradient`.
Plan plan_gradient(const Problem& pool, TensorType output_gradient, DType dtype,
                   const CostModel& model);

/// Also takes `indices`.
Plan plan_unpool(const Problem& pool, const CostModel& model);

/// Also gives `indices`, and `points` if the options ask for them.
Plan plan_peaks(const Problem& pool, const PeakOptions& options, const CostModel& model);

Result<Plan> plan_map(const MapRequest& request, const Signature& signature);

} // namespace fragpool::plan
