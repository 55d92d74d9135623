#pragma once

#include "core/tensor/shape.hpp"

#include <fragpool/options.hpp>

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

// The numbers that turn a reduction's result into the output.

namespace fragpool {

/// Refuses a fill, a scale, an offset or a clamp that does not fit the output.
Result<void> check_conversion(const PoolOptions& options, const TensorType& output);
/// Refuses a scale that was surely meant for floats, where the result defaults to integers.
Result<void> check_small_scale(const PoolOptions& options, DType result);

/// One number for all lanes, or one for each.
glm::vec4 by_lane(const Reals& values, float otherwise);

/// As a tensor of that dtype would hold it.
glm::dvec4 fill_for(const PoolOptions& options, DType dtype);

/// As x and y.
glm::vec2 box_scale_of(const PoolOptions& options);

bool is_unscaled(const PoolOptions& options);

/// For an integer dtype, in its codes.
Clamp clamp_for(const Clamp& clamp, DType dtype);

} // namespace fragpool
