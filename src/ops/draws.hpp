#pragma once

#include "gl/device.hpp"
#include "shader/description.hpp"

// From a program's description to a draw. These need a guard.

namespace fragpool::ops {

/// Compute, if it was asked for and can store to all of the draw's outputs. Otherwise fragment,
/// with the outputs made renderable.
Result<Dispatch> choose_stage(gl::Device& device, const gl::Draw& draw);

/// Gives `draw` everything but its textures.
Result<void> set_program(gl::Device& device, gl::Draw& draw, shader::Description program,
                         Dispatch stage);

/// Prepares and runs a program with one input and one output.
Result<void> draw_once(gl::Device& device, shader::Description program, gl::TexturePtr input,
                       gl::TexturePtr output);

} // namespace fragpool::ops
