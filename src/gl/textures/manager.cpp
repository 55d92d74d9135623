#include "gl/textures/manager.hpp"

#include "core/error.hpp"
#include "gl/textures/parameters.hpp"

#include <algorithm>

namespace fragpool::gl {

namespace {

std::size_t hash_of(const TextureSpec& spec, TextureManager::Use use) {
    std::size_t hash = 0;
    for (const int field : {spec.size.width, spec.size.height, spec.size.layers, spec.format.lanes,
                            static_cast<int>(spec.format.component), static_cast<int>(spec.medium),
                            static_cast<int>(use)}) {
        hash = hash * 65599 + static_cast<std::size_t>(field);
    }
    return hash;
}

} // namespace

Result<TexturePtr> TextureManager::acquire(const Context& context, const TextureSpec& spec,
                                           Use use) {
    const auto bytes = spec.bytes() * (use == Use::readback ? 2 : 1);
    auto texture = take_unused(spec, use);
    if (!texture) {
        texture = TRY(allocate(context, spec, bytes));
    } else if (texture->shared.exchange(false)) {
        texture->bind(context);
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
    for (auto [entry, end] = by_hash_.equal_range(hash_of(spec, use)); entry != end; ++entry) {
        if (const auto item = entry->second; item->use == use && item->texture->spec == spec) {
            bytes_in_use_ += item->bytes;
            return remove(item).texture;
        }
    }
    return nullptr;
}

TextureManager::Item TextureManager::remove(Items::iterator item) {
    const auto [first, end] = by_hash_.equal_range(hash_of(item->texture->spec, item->use));
    by_hash_.erase(
        std::find_if(first, end, [&](const auto& entry) { return entry.second == item; }));
    bytes_unused_ -= item->bytes;
    auto removed = std::move(*item);
    unused_.erase(item);
    return removed;
}

Result<void> TextureManager::check_room(std::size_t bytes, std::size_t freed,
                                        std::string_view what) const {
    const std::lock_guard lock(mutex_);
    const auto kept = bytes_in_use_ - freed;
    if (bytes > memory_limit_ - kept) {
        return fail(ErrorCode::out_of_memory, "{} needs {} bytes, with {} of the {} of {} in use",
                    what, bytes, kept, spell("memory_limit"), memory_limit_);
    }
    return {};
}

Result<std::unique_ptr<Texture>>
TextureManager::allocate(const Context& context, const TextureSpec& spec, std::size_t bytes) {
    TRY(check_room(bytes, 0, fmt::format("a {} texture", spec.describe())));
    const std::lock_guard lock(mutex_);
    evict_down_to(memory_limit_ - bytes_in_use_ - bytes);
    context.delete_released();
    auto texture = TRY(create_texture(context, spec));
    bytes_in_use_ += bytes;
    ++allocations_;
    return texture;
}

void TextureManager::take_back(Item item) try {
    const std::lock_guard lock(mutex_);
    bytes_in_use_ -= item.bytes;
    if (item.bytes <= pool_budget_) {
        Items one;
        const auto& kept = one.emplace_front(std::move(item));
        by_hash_.emplace(hash_of(kept.texture->spec, kept.use), one.begin());
        bytes_unused_ += kept.bytes;
        unused_.splice(unused_.begin(), one);
        evict_down_to(pool_budget_);
    }
} catch (const std::bad_alloc&) {
    // This runs in destructors. The texture is deleted instead of kept.
}

void TextureManager::evict_down_to(std::size_t bytes) {
    while (bytes_unused_ > bytes || unused_.size() > max_unused) {
        remove(std::prev(unused_.end()));
    }
}

bool TextureManager::trim() {
    const std::lock_guard lock(mutex_);
    const bool had_any = !unused_.empty();
    evict_down_to(0);
    return had_any;
}

void TextureManager::report(Counters& counters) const {
    const std::lock_guard lock(mutex_);
    counters.textures_allocated = allocations_;
    counters.bytes_in_use = bytes_in_use_;
    counters.bytes_pooled = bytes_unused_;
}

} // namespace fragpool::gl
