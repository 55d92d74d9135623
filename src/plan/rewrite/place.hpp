// Which textures a plan's slots need.

#pragma once

#include "core/tensor/storage.hpp"
#include "plan/plan.hpp"

#include <span>

namespace fragpool::plan {

/// By slot.
Result<std::vector<Storage>> choose_storages(const Plan& plan, const Capabilities& driver);

/// The same for a driver with no limit on a side.
std::vector<Storage> unfolded_storages(const Plan& plan);

/// Makes the storage of each part a view into that of its whole. Says whether each can be one.
bool place_parts(const Plan& plan, std::span<Storage> storages);

/// A texture, and the scratch slots that take turns in its top left corner.
struct SharedTexture {
    TextureSpec spec;
    std::vector<SlotId> slots;
    bool is_exact = false;       ///< It is drawn to together with others, so no larger one will do.
    bool has_fixed_size = false; ///< It is blended, or drawn beside a port, so it cannot grow.
};

/// Lets a scratch slot reuse the texture of one that no later pass reads.
/// `storages` has an entry for each slot of the plan.
std::vector<SharedTexture> share_scratch(const Plan& plan, std::span<const Storage> storages);

std::size_t bytes_of(std::span<const SharedTexture> textures);

} // namespace fragpool::plan
