// Scratch is given out greedily, in the order of the passes.

#include "plan/rewrite/place.hpp"

#include "core/error.hpp"

#include <algorithm>
#include <utility>

namespace fragpool::plan {
namespace {

TextureSize around(const TextureSize& a, const TextureSize& b) {
    return {std::max(a.width, b.width), std::max(a.height, b.height), std::max(a.layers, b.layers)};
}

/// A texture that fits both, if that is smaller than having two.
std::optional<TextureSpec> merged(const TextureSpec& a, const TextureSpec& b) {
    const TextureSpec both{a.format, a.medium, around(a.size, b.size)};
    const bool pays =
        a.format == b.format && a.medium == b.medium && both.bytes() < a.bytes() + b.bytes();
    return pays ? std::optional(both) : std::nullopt;
}

/// WebGL wants all the targets of a draw to be of one size.
void match_targets(const Plan& plan, std::vector<SharedTexture>& textures) {
    std::vector<SharedTexture*> texture_of(plan.slots.size());
    for (auto& texture : textures) {
        for (const auto slot : texture.slots) {
            texture_of[slot] = &texture;
        }
    }
    for (bool has_grown = true; std::exchange(has_grown, false);) {
        for (const auto& pass : plan.passes) {
            auto* first = texture_of[plan.holder_of(pass.outputs.front())];
            for (const auto slot : std::span(pass.outputs).subspan(1)) {
                if (auto* other = texture_of[plan.holder_of(slot)];
                    first != nullptr && other != nullptr) {
                    has_grown = has_grown || first->spec.size != other->spec.size;
                    first->spec.size = other->spec.size =
                        around(first->spec.size, other->spec.size);
                    first->is_exact = other->is_exact = true;
                }
            }
        }
    }
}

} // namespace

Result<std::vector<Storage>> choose_storages(const Plan& plan, const Capabilities& driver) {
    std::vector<Storage> storages;
    for (const auto& slot : plan.slots) {
        const auto extent = extent_of(slot.shape);
        auto storage = slot.is_stored && !slot.part
                           ? TRY(choose_storage(extent, slot.dtype, driver))
                           : no_storage(extent, slot.dtype, driver);
        storages.push_back(std::move(storage));
    }
    place_parts(plan, storages);
    return storages;
}

std::vector<Storage> unfolded_storages(const Plan& plan) {
    Capabilities unlimited;
    unlimited.max_texture_size = unlimited.max_layers = std::numeric_limits<int>::max();
    return choose_storages(plan, unlimited).value();
}

bool place_parts(const Plan& plan, std::span<Storage> storages) {
    bool are_placed = true;
    for (SlotId id = 0; id < plan.slots.size(); ++id) {
        if (const auto& part = plan.slots[id].part) {
            std::array<Storage, max_planes> sources;
            std::transform(part->of.begin(), part->of.end(), sources.begin(),
                           [&](SlotId source) { return storages[source]; });
            const auto view = view_of(std::span(sources).first(part->of.size()), part->view,
                                      extent_of(plan.slots[id].shape));
            storages[id] = view.value_or(storages[id]);
            are_placed = are_placed && view;
        }
    }
    return are_placed;
}

std::vector<SharedTexture> share_scratch(const Plan& plan, std::span<const Storage> storages) {
    auto ends_of_use = plan.ends_of_reads();
    for (std::size_t i = 0; i < plan.passes.size(); ++i) {
        for (const auto slot : plan.holders_of(plan.passes[i].outputs)) {
            ends_of_use[slot] = std::max(ends_of_use[slot], i + 1);
        }
    }

    // A blend's coordinates are fractions of its texture, so that must be of the slot's own size.
    std::vector<bool> is_blended(plan.slots.size());
    for (const auto& pass : plan.passes) {
        for (const auto slot :
             pass.may_blend() ? plan.holders_read_by(pass) : std::vector<SlotId>()) {
            is_blended[slot] = plan.slots[slot].dtype == DType::u8;
        }
    }

    std::vector<SharedTexture> textures;
    std::vector<bool> has_texture(plan.slots.size());
    for (std::size_t i = 0; i < plan.passes.size(); ++i) {
        const auto& outputs = plan.passes[i].outputs;
        const auto is_port = [&](SlotId slot) { return plan.port_of(slot) != nullptr; };
        const bool is_fixed = any_of(outputs, is_port) || any_of(outputs, [&](SlotId slot) -> bool {
                                  return is_blended[plan.holder_of(slot)];
                              });
        for (const auto output : outputs) {
            const auto slot = plan.holder_of(output);
            if (is_port(slot) || has_texture[slot]) {
                continue;
            }
            has_texture[slot] = true;
            const auto wanted = storages[slot].texture();
            auto* free = first_of(textures, [&](const auto& texture) {
                return ends_of_use[texture.slots.back()] <= i &&
                       texture.has_fixed_size == is_fixed &&
                       (is_fixed ? texture.spec == wanted
                                 : merged(texture.spec, wanted).has_value());
            });
            if (free == nullptr) {
                textures.push_back({wanted, {slot}, is_fixed, is_fixed});
            } else {
                free->spec = *merged(free->spec, wanted);
                free->slots.push_back(slot);
            }
        }
    }
    match_targets(plan, textures);
    return textures;
}

std::size_t bytes_of(std::span<const SharedTexture> textures) {
    std::size_t bytes = 0;
    for (const auto& texture : textures) {
        bytes += texture.spec.bytes();
    }
    return bytes;
}

} // namespace fragpool::plan
