// A recorded call keeps its plan and its tensors. Its results are promises, with no texture yet.

#pragma once

#include "core/request/settable.hpp"
#include "ops/jobs/job.hpp"
#include "ops/jobs/transfers.hpp"

namespace fragpool::ops {

/// What a plan is made from, unless it is a mere copy.
struct OperatorCall {
    SettableRequest request;
    plan::Planning planning;
};

/// A one-shot call that was planned, and not drawn.
struct RecordedCall {
    plan::Plan plan;
    std::vector<NamedTensor> tensors; ///< For each of its ports.
    std::optional<OperatorCall> origin;
};

} // namespace fragpool::ops

namespace fragpool::detail {

struct Recording {
    std::weak_ptr<BackendState> backend;
    /// Each fills a tensor that was made for it, so they can all come first.
    std::vector<ops::Transfer> transfers{};
    std::vector<ops::RecordedCall> calls{};
    std::vector<ops::Export> exports{}; ///< Likewise, these can all come last.
    /// Those of calls with an empty result, which have no pass.
    std::vector<Tensor> idle_tensors{};
};

} // namespace fragpool::detail

namespace fragpool::ops {

using detail::Recording;

/// Of one from a buffer. Needs a guard.
Result<void> record(Recording& recording, const Transfer& transfer);

/// Runs the plan, or records it if the backend is recording. Gives its outputs.
Result<std::vector<NamedTensor>> submit(const BackendPtr& backend, plan::Plan plan,
                                        const Bindings& bindings,
                                        std::optional<OperatorCall> origin = {});

/// The same, into that recording. An output that is not bound gets a tensor with no texture.
Result<std::vector<NamedTensor>> record(const std::shared_ptr<Recording>& recording,
                                        plan::Plan plan, const Bindings& bindings,
                                        std::optional<OperatorCall> origin = {});

} // namespace fragpool::ops
