// A finished recording, as the state of an `Operator`.

#pragma once

#include "ops/jobs/operator_state.hpp"
#include "ops/pipelines/recording.hpp"

namespace fragpool::ops {

/// A finished recording: one job, and what happens around each of its runs.
struct Pipeline final : detail::OperatorState {
    /// A run writes `spare`, which then changes textures with `into`.
    struct Carry {
        std::string port;
        Tensor spare;
        Tensor into;
        std::optional<Job> copy; ///< From there on, if the app has bound the port.
    };
    struct Setting {
        SettableRequest request;
        std::string name;
        Ends ends;
    };

    /// A recorded call, on the slots of `frame`.
    struct Call {
        plan::Plan plan;         ///< For `recorded_costs`.
        plan::Planning planning; ///< Empty for a copy.
        plan::Ports feeds;
    };

    Result<void> reshape(const BackendPtr& backend, const TensorType& input) override;
    Result<void> setup(const BackendPtr& backend, const Bindings& bindings) override;
    Result<bool> set_uniform(std::string_view name, const UniformValue& value) override;
    Result<void> set_numbers(std::string_view name, const std::vector<double>& numbers) override;
    Result<void> check_complete(std::string_view call) const override;
    Result<void> run(const BackendPtr& backend) override;
    plan::Planning planning() const override;
    Tensor named(std::string_view name) const override;

    /// The calls that are needed, not yet fused.
    Result<plan::Plan> joined(const plan::CostModel& model) const;

    /// The ports, and a slot for each tensor that the calls name. It has no passes.
    plan::Plan frame{"pipeline", plan::Kind::pipeline};
    std::vector<Call> calls;
    plan::CostModel recorded_costs;
    std::vector<NamedTensor> bound; ///< For every port.
    std::vector<Transfer> transfers;
    std::vector<Export> exports;
    std::vector<Carry> carries;
    std::vector<SettableRequest> with_uniforms;
    /// A slot is a crop's.
    std::map<std::string, std::variant<Setting, plan::SlotId>, std::less<>> values;

private:
    /// What is bound, with those tensors in place of theirs.
    Result<std::vector<NamedTensor>> rebound(const Bindings& bindings) const;
    /// A copy of the job, or a new one if an input has more planes than fusion counted on.
    Result<Job> job_for(BackendState& backend, std::span<const Binding> all);
    Result<void> move(plan::SlotId slot, std::string_view name, const std::vector<double>& numbers);
};

} // namespace fragpool::ops
