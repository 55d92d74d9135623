#pragma once

#include "ops/job.hpp"

namespace fragpool::detail {

/// What is behind an `Operator`: one request, or a recording. The backend is alive in each call.
struct OperatorState {
    OperatorState() = default;
    OperatorState(const OperatorState&) = delete;
    OperatorState& operator=(const OperatorState&) = delete;
    virtual ~OperatorState() = default;

    virtual Result<void> reshape(const ops::BackendPtr& backend, const TensorType& input) = 0;
    virtual Result<void> setup(const ops::BackendPtr& backend, const Bindings& bindings) = 0;
    virtual Result<void> set(std::string_view name, const UniformValue& value) = 0;
    virtual Result<void> run(const ops::BackendPtr& backend) = 0;
    /// Of a job that is there.
    virtual Tensor named(std::string_view name) const { return job->tensor(name); }

    std::weak_ptr<BackendState> owner;
    std::optional<ops::Job> job;
};

} // namespace fragpool::detail
