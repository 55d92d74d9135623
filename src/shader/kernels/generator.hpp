// From a key to a program.

#pragma once

#include "shader/builder.hpp"

namespace fragpool::shader {

Shader generate(const Key& key);

/// The vertex shader that every fragment program is linked with.
std::string vertex_source();

/// The program of `gl::probe_blends`.
ProgramSource blend_probe();

} // namespace fragpool::shader
