#pragma once

#include "gl/device.hpp"
#include "shader/description.hpp"

// From a program's description to a draw. These need a guard.

namespace fragpool::ops {

/// Compute if it was asked for and can store to every output. `textures` may be empty, or hold
/// nulls, for textures that the backend has yet to supply.
Dispatch stage_for(const gl::Device& device, const shader::Description& program,
                   std::span<const gl::TexturePtr> textures);

Result<gl::Draw> prepare_draw(gl::Device& device, shader::Description program,
                              std::vector<gl::TexturePtr> inputs,
                              std::vector<gl::TexturePtr> outputs);

/// Prepares and runs a program with one input and one output.
Result<void> draw_once(gl::Device& device, shader::Description program, gl::TexturePtr input,
                       gl::TexturePtr output);

} // namespace fragpool::ops
