#include "plan/placement.hpp"

#include "core/error.hpp"

#include <algorithm>

namespace fragpool::plan {
namespace {

/// A texture that fits both, if that is smaller than having two.
std::optional<TextureSpec> merged(const TextureSpec& a, const TextureSpec& b) {
    const TextureSpec both{a.format,
                           a.sampler,
                           {std::max(a.size.width, b.size.width),
                            std::max(a.size.height, b.size.height),
                            std::max(a.size.layers, b.size.layers)}};
    const bool pays =
        a.format == b.format && a.sampler == b.sampler && both.bytes() < a.bytes() + b.bytes();
    return pays ? std::optional(both) : std::nullopt;
}

} // namespace

Result<std::vector<Storage>> choose_storages(const Plan& plan, const Capabilities& driver) {
    std::vector<Storage> storages;
    for (const auto& slot : plan.slots) {
        const auto storage = TRY(choose_storage(extent_of(slot.shape), slot.dtype, driver));
        storages.push_back(storage);
    }
    crop_parts(plan, storages);
    return storages;
}

void crop_parts(const Plan& plan, std::span<Storage> storages) {
    for (SlotId id = 0; id < plan.slots.size(); ++id) {
        if (const auto& part = plan.slots[id].part) {
            storages[id] =
                storages[part->whole].crop({part->first}, extent_of(plan.slots[id].shape));
        }
    }
}

std::vector<SharedTexture> share_scratch(const Plan& plan, std::span<const Storage> storages) {
    std::vector<std::size_t> last_use(plan.slots.size());
    for (std::size_t i = 0; i < plan.passes.size(); ++i) {
        for (const auto* slots : {&plan.passes[i].inputs, &plan.passes[i].outputs}) {
            for (const auto slot : *slots) {
                last_use[slot] = i;
            }
        }
    }

    std::vector<SharedTexture> textures;
    for (std::size_t i = 0; i < plan.passes.size(); ++i) {
        for (const auto slot : plan.passes[i].outputs) {
            if (plan.port_of(slot) != nullptr) {
                continue;
            }
            const auto wanted = storages[slot].texture();
            const bool is_exact = plan.passes[i].outputs.size() > 1;
            const auto free =
                std::find_if(textures.begin(), textures.end(), [&](const auto& texture) {
                    const auto both = merged(texture.spec, wanted);
                    return last_use[texture.slots.back()] < i && both &&
                           (!is_exact || both == wanted) &&
                           (!texture.is_exact || both == texture.spec);
                });
            if (free == textures.end()) {
                textures.push_back({wanted, {slot}, is_exact});
            } else {
                free->spec = *merged(free->spec, wanted);
                free->slots.push_back(slot);
                free->is_exact = free->is_exact || is_exact;
            }
        }
    }
    return textures;
}

} // namespace fragpool::plan
