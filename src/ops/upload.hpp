#pragma once

#include "ops/state.hpp"
#include "shader/order_kernels.hpp"

namespace fragpool::ops {

/// `Backend::allocate`.
Result<Tensor> allocate(const BackendPtr& backend, const Shape& shape, DType dtype);

shader::Ordered ordered(const TensorState& tensor);

} // namespace fragpool::ops
