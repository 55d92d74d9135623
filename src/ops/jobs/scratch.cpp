#include "ops/jobs/scratch.hpp"

#include "core/error.hpp"

#include <algorithm>

namespace fragpool::ops {
namespace {

/// A much larger one is not taken, since a small job would keep it alive after its owner.
bool serves(const TextureSpec& held, const plan::SharedTexture& shared) {
    const auto& wanted = shared.spec;
    if (shared.is_exact) {
        return held == wanted;
    }
    return held.format == wanted.format && held.sampler == wanted.sampler &&
           held.size.width >= wanted.size.width && held.size.height >= wanted.size.height &&
           held.size.layers >= wanted.size.layers &&
           held.bytes() <= wanted.bytes() + wanted.bytes() / 2;
}

} // namespace

void Scratch::adopt(BackendState& backend, const std::vector<plan::SharedTexture>& wanted) {
    std::erase_if(backend.scratch, [](const auto& texture) { return texture.expired(); });
    textures_.resize(wanted.size());
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        for (const auto& held : backend.scratch) {
            auto texture = textures_[i] ? nullptr : held.lock();
            if (texture && serves(texture->spec, wanted[i]) &&
                std::find(textures_.begin(), textures_.end(), texture) == textures_.end()) {
                textures_[i] = std::move(texture);
            }
        }
    }
}

Result<void> Scratch::complete(BackendState& backend,
                               const std::vector<plan::SharedTexture>& wanted) {
    adopt(backend, wanted);
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        if (!textures_[i]) {
            textures_[i] = TRY(backend.device->acquire(wanted[i].spec));
            backend.scratch.push_back(textures_[i]);
        }
    }
    return {};
}

std::size_t Scratch::bytes_held_alone() const {
    std::size_t bytes = 0;
    for (const auto& texture : textures_) {
        bytes += texture.use_count() == 1 ? texture->spec.bytes() : 0;
    }
    return bytes;
}

} // namespace fragpool::ops
