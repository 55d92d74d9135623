// The copies that tensors/contents.hpp explains. They are here because each is a job.

#pragma once

#include "ops/tensors/tensor.hpp"

namespace fragpool::ops {

/// Comes before a write: gives the tensor a texture that it holds alone. Its elements are copied
/// there if they are to be `kept`, and those around a view always.
Result<void> unshare(const BackendPtr& backend, const TensorState& tensor, bool kept = true);

/// The same for good, before writes that the library will not see.
Result<void> expose(const BackendPtr& backend, const TensorState& tensor);

} // namespace fragpool::ops
