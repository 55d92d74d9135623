#pragma once

#include "core/tensor/shape.hpp"

#include <fragpool/answers.hpp>
#include <fragpool/options.hpp>
#include <fragpool/result.hpp>
#include <fragpool/warp.hpp>
#include <fragpool/yuv.hpp>

#include <memory>
#include <span>
#include <variant>

namespace fragpool {

struct PoolRequest {
    Reduction reduction;
    PoolOptions options;
};

struct GradientRequest : PoolRequest {};

struct MapRequest {
    std::vector<std::string> inputs;
    std::string expression;
    MapOptions options;
};

PoolOptions as_pool(const WarpOptions& options);
// These two lack what follows from their tensors.
PoolOptions as_pool(const SummaryOptions& options);
PoolOptions as_pool(const HistogramOptions& options);

/// An operator whose kernels are a pool's, and look their values up as a pool's do.
template <class Options>
struct PoolLike {
    static PoolLike of(const Options& options) { return {options, as_pool(options)}; }

    Options options;
    PoolOptions pool;
};

using WarpRequest = PoolLike<WarpOptions>;
using SummaryRequest = PoolLike<SummaryOptions>;
using HistogramRequest = PoolLike<HistogramOptions>;

/// An operator before its input is known. Its values stay here, where each draw looks them up.
using Request = std::variant<PoolRequest, GradientRequest, UnpoolOptions, PeakOptions,
                             ProgramOptions, MapRequest, WarpRequest, SummaryRequest,
                             HistogramRequest, LocateOptions, DetectOptions>;

/// Refuses what can be refused by looking at the options alone.
Result<void> check(const Request& request);
Result<void> check(const YuvOptions& options);

/// Moves out the tensors that its options hold, under the names of their ports.
std::vector<NamedTensor> take_tensors(Request& request);

/// Of a pool, or of what is one underneath.
const PoolOptions& pool_options_of(const Request& request);

/// Of a program, a map or a custom reduction.
std::span<const ProgramOptions::Uniform> uniforms_of(const Request& request);

std::vector<double> numbers_in(const UniformValue& value);

/// What a request's values must fit.
struct Ends {
    DType input;
    TensorType output;
};

/// A request whose values can change between runs.
class Settings {
public:
    explicit Settings(Request request)
        : made_(std::make_shared<Request>(request)),
          current_(std::make_shared<Request>(std::move(request))) {}

    /// Decides the plan.
    const Request& made() const { return *made_; }
    /// What the passes point at.
    std::shared_ptr<const Request> current() const { return current_; }

    /// Says whether there is a uniform of that name.
    Result<bool> set_uniform(std::string_view name, const UniformValue& value);

    /// Refuses any but a real-valued option that the request was made with.
    Result<void> check_settable(std::string_view option) const;
    /// They must fit the ends, where those are known.
    Result<void> set_option(std::string_view option, const std::vector<double>& numbers,
                            const std::optional<Ends>& ends);
    /// Whether the values that were set fit it, as those that it was made with do.
    Result<void> check_fits(const TensorType& output) const;

    /// Refuses a uniform that has no value.
    Result<void> check_complete() const;

private:
    std::shared_ptr<const Request> made_;
    std::shared_ptr<Request> current_;
};

constexpr bool is_bilinear(Sampling sampling) {
    return sampling == Sampling::bilinear || sampling == Sampling::bilinear_legacy;
}

} // namespace fragpool
