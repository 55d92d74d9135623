#pragma once

#include "core/program.hpp"
#include "gl/context.hpp"

#include <string_view>

namespace fragpool::gl {

/// The message of a `compile_failed` is the driver's log.
Result<Object> compile_shader(const Context& context, GLenum type, std::string_view source);

/// Compiles and links, and fails alike. A compute program ignores `vertex_source`.
Result<void> compile_into(const Context& context, GLuint program, const ProgramSource& source,
                          std::string_view vertex_source);

bool is_linked(const Api& gl, GLuint program);

} // namespace fragpool::gl
