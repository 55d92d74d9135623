#pragma once

#include "core/program.hpp"
#include "gl/context/context.hpp"

#include <string_view>

namespace fragpool::gl {

/// The message of a `compile_failed` is the driver's log.
Result<Object> compile_shader(const Context& context, GLenum type, std::string_view source);

/// Asks for no status, so the driver may go on in the background. Gives the program's shaders. A
/// compute program ignores `vertex_source`.
Result<std::vector<Object>> start_linking(const Context& context, GLuint program,
                                          const ProgramSource& source,
                                          std::string_view vertex_source);
/// True as well if the driver cannot tell without waiting.
bool has_finished_linking(const Api& gl, GLuint program);
/// Waits, and fails as `compile_shader` does.
Result<void> finish_linking(const Context& context, GLuint program,
                            std::span<const Object> shaders);

bool is_linked(const Api& gl, GLuint program);

} // namespace fragpool::gl
