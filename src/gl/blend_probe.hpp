// ES 3.0 promises no precision for a linear filter, so a driver's is found by known answers.

#pragma once

#include "core/program.hpp"
#include "gl/context/context.hpp"
#include "gl/context/quirks.hpp"

namespace fragpool::gl {

/// Runs glsl/probe_blends.glsl, and waits for it. Needs a guard.
Result<BlendGrade> probe_blends(const Context& context, const ProgramSource& source,
                                std::string_view vertex_source);

} // namespace fragpool::gl
