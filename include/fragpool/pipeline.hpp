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

/// Names the parts of a recording that the app can see and change. Any other result is scratch,
/// which the pipeline need not store.
struct PipelineOptions {
    /// After each run, `into` holds what `result` was, for the next run to read.
    struct Carry {
        Tensor result;
        Tensor into;
    };
    /// Gives an option of a recorded call a name for `Operator::set`. A uniform needs no such name,
    /// since it keeps its own.
    struct Value {
        std::string name;
        Tensor of;          ///< The result of a recorded call, or a crop.
        std::string option; ///< A real-valued option that the call was given, or a crop's `origin`.
    };

    /// The tensors that `Operator::setup` and `run_on` may replace.
    std::vector<NamedTensor> inputs{};
    /// The results to keep. `Operator::named` gives them, and `setup` may bind the app's own.
    std::vector<NamedTensor> outputs{};
    /// The results that each run hands on to the next.
    std::vector<Carry> carry{};
    /// The options that `Operator::set` may change.
    std::vector<Value> values{};
};

/// A recording in progress. While it lives, its backend plans each call, and draws nothing.
///
/// Destroying it abandons the recording, which is safe on any thread.
class FRAGPOOL_API Recorder {
public:
    Recorder(Recorder&&) noexcept = default;
    Recorder& operator=(Recorder&&) noexcept = default;
    ~Recorder() = default;

    /// Joins the recorded calls into an operator that is ready to `run`. This ends the recording,
    /// even if it fails.
    Result<Operator> finish(const PipelineOptions& options);

private:
    friend struct detail::Access;
    Recorder() = default;
    std::shared_ptr<detail::Recording> state_;
};

} // namespace fragpool
