#pragma once

#include "ops/backend/backend.hpp"
#include "plan/rewrite/place.hpp"

namespace fragpool::ops {

/// One job's scratch textures. A run leaves nothing in them, so other jobs may hold them too.
class Scratch {
public:
    /// Takes what fits from the backend's other jobs, and makes no GL call.
    void adopt(BackendState& backend, const std::vector<plan::SharedTexture>& wanted);
    /// Allocates the rest.
    Result<void> complete(BackendState& backend, const std::vector<plan::SharedTexture>& wanted);

    /// In the order of `wanted`. Null until it is adopted or allocated.
    gl::Texture* operator[](std::size_t index) const { return textures_[index].get(); }
    /// What would be freed with this object.
    std::size_t bytes_held_alone() const;

private:
    std::vector<gl::TexturePtr> textures_;
};

} // namespace fragpool::ops
