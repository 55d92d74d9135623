#pragma once

#include "core/storage.hpp"
#include "gl/device.hpp"
#include "plan/cost_model.hpp"

#include <fragpool/backend.hpp>

// What lies behind the public handles.

namespace fragpool::detail {

struct BackendState {
    std::unique_ptr<gl::Device> device;
    plan::CostModel cost_model;
};

struct TensorState {
    std::weak_ptr<BackendState> backend;
    Shape shape;
    Storage storage;
    gl::TexturePtr texture; ///< Null for an empty tensor.
};

struct Access {
    template <class Handle>
    static const auto& state(const Handle& handle) {
        return handle.state_;
    }

    template <class Handle, class Pointer>
    static Handle make(Pointer state) {
        Handle handle;
        handle.state_ = std::move(state);
        return handle;
    }
};

} // namespace fragpool::detail

namespace fragpool::ops {

using detail::Access;
using detail::TensorState;
using BackendPtr = std::shared_ptr<detail::BackendState>;

/// The error of a call on a handle that was moved from, or whose backend was destroyed.
Error backend_gone();

/// Runs `work`, which returns a `Result`, with the backend's context current and guarded.
template <class Work>
std::invoke_result_t<Work> guarded(const BackendPtr& backend, Work work) {
    if (!backend) {
        return backend_gone();
    }
    const auto guard = backend->device->enter();
    if (!guard) {
        return guard.error();
    }
    return work();
}

Tensor make_tensor(const BackendPtr& backend, const Shape& shape, const Storage& storage,
                   gl::TexturePtr texture);

/// The tensor's state, if it is one of this backend's. `role` names it in the message.
Result<const TensorState*> own_tensor(const BackendPtr& backend, const Tensor& tensor,
                                      std::string_view role);

/// Refuses a tensor that can only be read.
Result<void> check_writable(const TensorState& tensor, std::string_view role);

} // namespace fragpool::ops
