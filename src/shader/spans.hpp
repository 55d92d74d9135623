#pragma once

#include "plan/plan.hpp"
#include "shader/description.hpp"

// GLSL expressions over the types of `glsl/window.glsl`. Each declares the uniforms that it needs,
// under names that begin with `name`.

namespace fragpool::shader {

/// The field of a `Cell` for an axis.
std::string_view field_of(Axis a);

/// Whether `span_of` this sweep needs `glsl/window_ratios.glsl`.
bool needs_ratios(const plan::Sweep& sweep);

/// The `Span` that `sweep` reads for the coordinate `destination`, before it is chunked.
std::string span_of(Description& program, const std::string& name, const plan::Sweep& sweep,
                    std::string_view destination);

/// The `ivec4` of the positions in `cell`.
std::string positions_of(Description& program, const std::string& name, const Numbering& numbering,
                         std::string_view cell);

/// The `ivec4` of the indices for `positions`, as seen from the output cell `window`.
std::string indices_of(Description& program, const std::string& name, const Numbering& numbering,
                       const std::string& positions, std::string_view window);

} // namespace fragpool::shader
