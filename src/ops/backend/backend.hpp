// What is behind a `Backend`, and the checks that every call begins with.

#pragma once

#include "gl/device.hpp"
#include "ops/backend/program_cache.hpp"
#include "ops/backend/tuning_store.hpp"
#include "plan/cost_model.hpp"

#include <fragpool/backend.hpp>

#include <chrono>

namespace fragpool::detail {

struct BackendState {
    std::unique_ptr<gl::Device> device;
    plan::CostModel cost_model;
    std::vector<plan::CostModel> rival_models; ///< Of the other dispatches that a tuning may take.
    ops::TuningStore tuning_store;
    bool compiles_in_background;
    /// Whether a pass may be a compute pass because its tensors call for one, whatever its plan
    /// says.
    bool may_compute;
    ops::ProgramCache programs{};
    /// The scratch textures of all jobs. None outlasts a run, so jobs share them.
    std::vector<std::weak_ptr<gl::Texture>> scratch{};
    std::weak_ptr<Recording> recording{};
    std::chrono::steady_clock::time_point (*now)() =
        std::chrono::steady_clock::now; ///< For tunings.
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
using detail::BackendState;
using BackendPtr = std::shared_ptr<BackendState>;

/// The error of a call on a handle that was moved from, or whose backend was destroyed.
Error backend_gone();

Result<void> check_alive(const BackendPtr& backend);

/// Also refuses `what` while the backend records.
Result<void> check_not_recording(const BackendPtr& backend, std::string_view what);

/// Makes the backend's context current, and guards the app's state.
Result<gl::Guard> enter(const BackendPtr& backend);

} // namespace fragpool::ops
