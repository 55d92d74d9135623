#pragma once

#include "ops/operator_state.hpp"
#include "ops/recording.hpp"

namespace fragpool::ops {

/// A finished recording: one job, and what happens around each of its runs.
struct Pipeline final : detail::OperatorState {
    /// A run writes `spare`, which then changes textures with `into`.
    struct Carry {
        std::string port;
        Tensor spare;
        Tensor into;
    };
    struct Option {
        Settings settings;
        std::string name;
        TensorType output;
    };
    struct Origin {
        plan::SlotId crop;
    };

    Result<void> reshape(const BackendPtr& backend, const TensorType& input) override;
    Result<void> setup(const BackendPtr& backend, const Bindings& bindings) override;
    Result<bool> set_uniform(std::string_view name, const UniformValue& value) override;
    Result<void> set_numbers(std::string_view name, const std::vector<double>& numbers) override;
    Result<void> run(const BackendPtr& backend) override;
    Tensor named(std::string_view name) const override;

    std::vector<NamedTensor> bound; ///< For every port.
    std::vector<Transfer> transfers;
    std::vector<Export> exports;
    std::vector<Carry> carries;
    std::vector<Settings> with_uniforms;
    std::map<std::string, std::variant<Option, Origin>, std::less<>> values;

private:
    Result<void> move(Origin origin, std::string_view name, const std::vector<double>& numbers);
};

} // namespace fragpool::ops
