#pragma once

#include "core/program.hpp"
#include "core/stations.hpp"

#include <fragpool/options.hpp>
#include <fragpool/result.hpp>

// What can be known of an app's own program without compiling it.

namespace fragpool {

/// Begins every name of ours in a program that holds an app's GLSL.
inline constexpr std::string_view own_prefix = "fp_";

/// Refuses names that GLSL or the library would not take, and values of the wrong type.
Result<void> check_program(const ProgramOptions& options);

Result<void> check_custom_reduction(const PoolOptions& options);

Result<void> check_value(const ProgramOptions::Uniform& uniform, const UniformValue& value);

UserCode user_code(const std::string& glsl, const std::vector<ProgramOptions::Uniform>& uniforms);

/// For the index of a `Uniform`'s alternative.
std::string_view glsl_type(std::size_t index);

Uniform as_uniform(const UniformValue& value);
Uniform zero_of(UniformType type);

} // namespace fragpool
