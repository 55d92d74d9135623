// What can be known of an app's own program without compiling it.

#pragma once

#include "core/program.hpp"
#include "core/request/request.hpp"

#include <fragpool/options.hpp>
#include <fragpool/result.hpp>

#include <map>
#include <span>

namespace fragpool {

/// An app's own GLSL.
struct UserCode {
    std::string glsl{};
    std::vector<std::pair<std::string, UniformType>> uniforms{};

    bool operator==(const UserCode&) const = default;
};

/// Begins every name of ours in a program that holds an app's GLSL.
inline constexpr std::string_view own_prefix = "fp_";

/// An input `x` gives its GLSL `x_at` and these others.
inline constexpr std::array accessor_suffixes{"_at",   "_at_int",   "_texel", "_texel_int",
                                              "_size", "_channels", "_sample"};

/// Refuses names that GLSL or the library would not take, and values of the wrong type.
Result<void> check_program(const ProgramOptions& options);

Result<void> check_map(const MapRequest& request);
/// Refuses the first input's dtype as a result's default, if it would lose values of another
/// input. `option` is how the caller names a dtype.
Result<void> check_default_dtype(std::span<const NamedTensor> inputs, std::string_view option);
/// The same for a program, if one of its outputs has no dtype.
Result<void> check_default_dtype(const ProgramOptions& options,
                                 const std::map<std::string, Tensor>& bound,
                                 std::string_view option);

std::vector<double> numbers_in(const UniformValue& value);

Result<void> check_custom_reduction(const PoolOptions& options);

Result<void> check_value(const ProgramOptions::Uniform& uniform, const UniformValue& value);

UserCode user_code(const std::string& glsl, const std::vector<ProgramOptions::Uniform>& uniforms);

/// For the index of a `Uniform`'s alternative.
std::string_view glsl_type(std::size_t index);

/// Zero while it is unset.
Uniform as_uniform(const ProgramOptions::Uniform& given);
Uniform zero_of(UniformType type);

} // namespace fragpool
