#pragma once

#include "gl/texture.hpp"

#include <fragpool/diagnostics.hpp>

#include <list>
#include <optional>

namespace fragpool::gl {

/// Hands out textures and takes them back for reuse, within a budget.
///
/// A texture comes back when its last pointer dies, on whatever thread that is; everything else
/// needs the context current.
class TextureManager : public std::enable_shared_from_this<TextureManager> {
public:
    TextureManager(std::size_t pool_budget, std::optional<std::size_t> memory_limit)
        : pool_budget_(pool_budget), memory_limit_(memory_limit.value_or(SIZE_MAX)) {}

    /// A texture for readbacks counts twice, for the pixel buffer that goes with it.
    enum class Use { tensor, readback };

    Result<TexturePtr> acquire(const Context& context, const TextureSpec& spec,
                               Use use = Use::tensor);

    /// Drops every unused texture.
    void trim();

    void report(Counters& counters) const;

private:
    struct Item {
        std::unique_ptr<Texture> texture;
        Use use;
        std::size_t bytes;
    };

    std::unique_ptr<Texture> take_unused(const TextureSpec& spec, Use use);
    Result<std::unique_ptr<Texture>> allocate(const Context& context, const TextureSpec& spec,
                                              std::size_t bytes);
    void take_back(Item item);
    /// With the mutex held.
    void evict_down_to(std::size_t bytes);

    const std::size_t pool_budget_;
    const std::size_t memory_limit_;

    mutable std::mutex mutex_;
    std::list<Item> unused_; ///< The most recently used first.
    std::size_t bytes_in_use_ = 0;
    std::size_t bytes_unused_ = 0;
    std::uint64_t allocations_ = 0;
};

} // namespace fragpool::gl
