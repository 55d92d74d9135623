#pragma once

#include "shader/description.hpp"

#include <string_view>

namespace fragpool::shader {

/// Wraps a body in its accessors, its output coordinates and an entry point for `stage`.
ProgramSource compose(Description program, Dispatch stage);

/// The vertex shader that every fragment program is linked with.
std::string_view vertex_source();

} // namespace fragpool::shader
