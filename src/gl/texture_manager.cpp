#include "gl/texture_manager.hpp"

#include "core/error.hpp"
#include "gl/texture_parameters.hpp"

#include <algorithm>

namespace fragpool::gl {

Result<TexturePtr> TextureManager::acquire(const Context& context, const TextureSpec& spec,
                                           Use use) {
    const auto bytes = spec.bytes() * (use == Use::readback ? 2 : 1);
    auto texture = take_unused(spec, use);
    if (!texture) {
        texture = TRY(allocate(context, spec, bytes));
    } else if (texture->shared.exchange(false)) {
        texture->bind(context.gl);
        reset_parameters(context, *texture);
    }
    return TexturePtr(texture.release(), [manager = weak_from_this(), use, bytes](Texture* done) {
        Item item{std::unique_ptr<Texture>(done), use, bytes};
        if (const auto alive = manager.lock()) {
            alive->take_back(std::move(item));
        }
    });
}

std::unique_ptr<Texture> TextureManager::take_unused(const TextureSpec& spec, Use use) {
    const std::lock_guard lock(mutex_);
    const auto found = std::find_if(unused_.begin(), unused_.end(), [&](const Item& item) {
        return item.use == use && item.texture->spec == spec;
    });
    if (found == unused_.end()) {
        return nullptr;
    }
    auto texture = std::move(found->texture);
    bytes_unused_ -= found->bytes;
    bytes_in_use_ += found->bytes;
    unused_.erase(found);
    return texture;
}

Result<std::unique_ptr<Texture>>
TextureManager::allocate(const Context& context, const TextureSpec& spec, std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    if (bytes > memory_limit_ - bytes_in_use_) {
        return fail(ErrorCode::out_of_memory, "a ", spec.describe(), " texture needs ", bytes,
                    " bytes, with ", bytes_in_use_, " of the .memory_limit of ", memory_limit_,
                    " in use");
    }
    evict_down_to(memory_limit_ - bytes_in_use_ - bytes);
    context.registry->delete_released(context.gl);

    auto texture = create_texture(context, spec);
    if (texture) {
        bytes_in_use_ += bytes;
        ++allocations_;
    } else {
        evict_down_to(0); // The driver is short of memory: give the next try all there is.
    }
    return texture;
}

void TextureManager::take_back(Item item) {
    const std::lock_guard lock(mutex_);
    bytes_in_use_ -= item.bytes;
    if (item.bytes <= pool_budget_) {
        bytes_unused_ += item.bytes;
        unused_.push_front(std::move(item));
        evict_down_to(pool_budget_);
    }
}

void TextureManager::evict_down_to(std::size_t bytes) {
    while (bytes_unused_ > bytes) {
        bytes_unused_ -= unused_.back().bytes;
        unused_.pop_back();
    }
}

void TextureManager::trim() {
    const std::lock_guard lock(mutex_);
    evict_down_to(0);
}

void TextureManager::report(Counters& counters) const {
    const std::lock_guard lock(mutex_);
    counters.textures_allocated = allocations_;
    counters.bytes_in_use = bytes_in_use_;
    counters.bytes_pooled = bytes_unused_;
}

} // namespace fragpool::gl
