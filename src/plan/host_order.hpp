#pragma once

#include "plan/kernel.hpp"

// Kernels that move elements between host order and texel order, so that the CPU never has to.
// Each has one input and one output.

namespace fragpool::plan {

/// Gives a tensor of shape `to` the elements of one of shape `from`, in the same host order.
/// With `padding`, so many elements of `from` are left out after each `row_length` of them.
Script repack_script(const Shape& from, const Shape& to, std::int64_t row_length = 1,
                     std::int64_t padding = 0);

/// Writes a tensor as it lies in host memory, into a dense `i32` storage with four lanes.
Script pack_bytes_script(const Shape& shape, DType dtype);

} // namespace fragpool::plan
