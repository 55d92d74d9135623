#pragma once

#include "core/program_source.hpp"
#include "gl/object.hpp"

#include <string_view>

namespace fragpool::gl {

/// Compiles and links. The error holds the driver's log and the numbered source.
/// A compute program ignores `vertex_source`.
Result<void> compile_into(const Driver& driver, GLuint program, const ProgramSource& source,
                          std::string_view vertex_source);

bool is_linked(const Api& gl, GLuint program);

} // namespace fragpool::gl
