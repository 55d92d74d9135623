#pragma once

#include "gl/device.hpp"
#include "plan/cost_model.hpp"

#include <fragpool/backend.hpp>

namespace fragpool::detail {

struct BackendState {
    std::unique_ptr<gl::Device> device;
    plan::CostModel cost_model;
};

/// The one way into the public handles.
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

} // namespace fragpool::ops
