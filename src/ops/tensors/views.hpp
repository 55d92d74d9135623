// Views of tensors: their checks, and the states that note them. None copies, or makes a GL call.

#pragma once

#include "ops/tensors/tensor.hpp"

namespace fragpool::ops {

/// Empty for a reshape that would move texels.
Result<Tensor> make_view(std::vector<Tensor> sources, const View& view, const Shape& shape);

/// `usual` is the range of such a source, for options that name none.
Result<Tensor> decoded(const std::vector<Tensor>& planes, Decoded view, YuvRange usual);

} // namespace fragpool::ops
