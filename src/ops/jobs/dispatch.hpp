// A plan proposes each pass's dispatch, and the textures and buffers that a draw really has decide.

#pragma once

#include "ops/jobs/places.hpp"

namespace fragpool::ops {

/// A tensor that `bound` lacks will get a texture of the backend's own.
Dispatch dispatch_for(const shader::Draw& draw, const gl::Draw& bound, const BackendState& backend);

/// A buffer that some draw cannot use as a storage buffer, or null.
const gl::Texture* buffer_out_of_reach(const BackendState& backend, const Places& places);

} // namespace fragpool::ops
