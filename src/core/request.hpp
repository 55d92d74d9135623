#pragma once

#include <fragpool/options.hpp>
#include <fragpool/result.hpp>

#include <span>
#include <variant>

namespace fragpool {

struct PoolRequest {
    Reduction reduction;
    PoolOptions options;
};

struct GradientRequest : PoolRequest {};

/// An operator before its input is known. Its values stay here, where each draw looks them up.
using Request =
    std::variant<PoolRequest, GradientRequest, UnpoolOptions, PeakOptions, ProgramOptions>;

/// Refuses what can be refused by looking at the options alone.
Result<void> check(const Request& request);

/// Of a program or a custom reduction.
std::span<const ProgramOptions::Uniform> uniforms_of(const Request& request);

/// Changes a uniform of `current`, and says whether there is one of that name.
Result<bool> set_uniform(Request& current, std::string_view name, const UniformValue& value);

/// `current` with a real-valued option changed, which must be one that `made` has.
Result<Request> with_option(Request current, const Request& made, std::string_view name,
                            const UniformValue& value);

constexpr bool is_bilinear(Sampling sampling) {
    return sampling == Sampling::bilinear || sampling == Sampling::bilinear_legacy;
}

} // namespace fragpool
