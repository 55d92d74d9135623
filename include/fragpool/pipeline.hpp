#pragma once

#include <fragpool/export.hpp>
#include <fragpool/operator.hpp>
#include <fragpool/result.hpp>
#include <fragpool/tensor.hpp>

#include <memory>
#include <string>
#include <vector>

// docs/pipelines.md has the rules. Later releases add fields only at the end.

namespace fragpool {

/// What can be seen and changed of a recording from outside. Any other result is scratch.
struct PipelineOptions {
    /// After each run, `into` holds what `result` was, for the next run to read.
    struct Carry {
        Tensor result;
        Tensor into;
    };
    /// A name for `Operator::set`. Uniforms need none: they keep their own.
    struct Value {
        std::string name;
        Tensor of;          ///< The result of a recorded call, or a crop.
        std::string option; ///< A real-valued option that the call was given, or a crop's `origin`.
    };

    std::vector<NamedTensor> inputs{};  ///< Which `Operator::setup` may then replace.
    std::vector<NamedTensor> outputs{}; ///< The same, and `Operator::named` gives them.
    std::vector<Carry> carry{};
    std::vector<Value> values{};
};

/// While one lives, its backend plans each one-shot call, and draws none.
///
/// Destroying it abandons the recording, which is safe anywhere.
class FRAGPOOL_API Recorder {
public:
    Recorder(Recorder&&) noexcept = default;
    Recorder& operator=(Recorder&&) noexcept = default;
    ~Recorder() = default;

    /// Joins the calls into an operator that is ready to `run`. It ends the recording, also if it
    /// fails.
    Result<Operator> finish(const PipelineOptions& options);

private:
    friend struct detail::Access;
    Recorder() = default;
    std::shared_ptr<detail::Recording> state_;
};

} // namespace fragpool
