// Plans that move elements between host order and texel order, so that the CPU never has to.
// Each has the ports `input` and `output`.

#pragma once

#include "plan/cost_model.hpp"
#include "plan/plan.hpp"

namespace fragpool::plan {

/// So many elements of the input are left out after each `length` of them.
struct PaddedRows {
    std::int64_t length = 1;
    std::int64_t padding = 0;
};

/// Gives a tensor of shape `to` the input's elements, in the same host order.
Plan plan_repack(const TensorType& input, const Shape& to, const CostModel& model,
                 PaddedRows rows = {});

/// Writes a tensor as it lies in host memory, sixteen bytes to each texel of `i32` `[1, texels,
/// 4]`.
Plan plan_pack_bytes(const TensorType& input, const CostModel& model);

} // namespace fragpool::plan
