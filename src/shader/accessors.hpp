#pragma once

#include "shader/description.hpp"

// The only GLSL that knows how a tensor is stored. Each function returns source text, and declares
// the uniforms that the text needs in `program`.

namespace fragpool::shader {

/// `vec4` or `ivec4`.
std::string_view values_type(DType dtype);

/// The sampler and `read_<name>`.
std::string reader(Description& program, const Operand& input);

/// The colour attachment or image, and `write_<name>`, which stores to the global `texel`.
std::string writer(const Operand& output, std::size_t index, Dispatch stage);

/// The statements of `main` that call `kernel` with the cell of `texel`.
std::string call_kernel(Description& program, const Operand& output);

} // namespace fragpool::shader
