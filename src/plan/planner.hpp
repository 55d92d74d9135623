#pragma once

#include "plan/cost_model.hpp"
#include "plan/plan.hpp"

#include <fragpool/program.hpp>

#include <variant>

namespace fragpool::plan {

struct PoolRequest {
    Reduction reduction;
    PoolOptions options;
};

struct GradientRequest {
    Reduction reduction;
    PoolOptions options;
};

/// An operator before its input is known.
using Request =
    std::variant<PoolRequest, GradientRequest, UnpoolOptions, PeakOptions, ProgramOptions>;

Result<void> check(const Request& request);

/// The request has passed `check`. For a program, the shape and the dtype are its outputs'.
Result<Plan> make_plan(const Request& request, const Shape& input, DType dtype,
                       const CostModel& model);

} // namespace fragpool::plan
