#pragma once

#include "ops/step.hpp"

namespace fragpool::detail {

struct TensorState : ops::Stored {
    std::weak_ptr<BackendState> backend;
    Shape shape;
};

} // namespace fragpool::detail

namespace fragpool::ops {

using detail::TensorState;

Tensor make_tensor(const BackendPtr& backend, const Shape& shape, const Stored& stored);

Result<Tensor> allocate_tensor(const BackendPtr& backend, const Shape& shape, DType dtype);

/// The tensor's state, if it is one of this backend's. `role` names it in the message.
Result<const TensorState*> own_tensor(const BackendPtr& backend, const Tensor& tensor,
                                      std::string_view role);

/// Refuses a tensor that can only be read.
Result<void> check_writable(const TensorState& tensor, std::string_view role);

enum class Sharing { none, texture, level };

/// By GL name, since a borrow can wrap a texture that another tensor already holds.
Sharing sharing_of(const Tensor& a, const Tensor& b);

} // namespace fragpool::ops
