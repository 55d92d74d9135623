#pragma once

#include "gl/textures/texture.hpp"

#include <fragpool/diagnostics.hpp>

#include <list>
#include <optional>
#include <unordered_map>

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

    /// Refuses `bytes` more if they would pass the limit, once `freed` of those in use are gone.
    Result<void> check_room(std::size_t bytes, std::size_t freed, std::string_view what) const;

    bool has_limit() const { return memory_limit_ != SIZE_MAX; }

    /// Drops every unused texture. Returns whether there was one.
    bool trim();

    void report(Counters& counters) const;

private:
    struct Item {
        std::unique_ptr<Texture> texture;
        Use use;
        std::size_t bytes;
    };

    using Items = std::list<Item>;

    /// Each costs the driver far more than its texels, so small ones are limited by number.
    static constexpr std::size_t max_unused = 256;

    std::unique_ptr<Texture> take_unused(const TextureSpec& spec, Use use);
    Result<std::unique_ptr<Texture>> allocate(const Context& context, const TextureSpec& spec,
                                              std::size_t bytes);
    void take_back(Item item);
    // With the mutex held.
    Item remove(Items::iterator item);
    void evict_down_to(std::size_t bytes);

    const std::size_t pool_budget_;
    const std::size_t memory_limit_;

    mutable std::mutex mutex_;
    Items unused_; ///< The most recently used first.
    std::unordered_multimap<std::size_t, Items::iterator> by_hash_;
    std::size_t bytes_in_use_ = 0;
    std::size_t bytes_unused_ = 0;
    std::uint64_t allocations_ = 0;
};

} // namespace fragpool::gl
