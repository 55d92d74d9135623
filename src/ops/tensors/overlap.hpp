// Which elements two tensors have in common, whatever handles and views lead to them.

#pragma once

#include "ops/tensors/tensor.hpp"

namespace fragpool::ops {

enum class Overlap { none, other_level, same_level };

/// Whether writing one tensor would touch the other's texture.
Overlap overlap_of(const Tensor& a, const Tensor& b);

/// Whether they are the same elements in the same places, as two turns of one tensor are.
bool show_the_same(const Tensor& a, const Tensor& b);

/// Disjoint crops and channel ranges share none. In doubt, it is true.
bool share_elements(const Tensor& a, const Tensor& b);

} // namespace fragpool::ops
