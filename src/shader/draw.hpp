// A pass takes one draw, unless its outputs lie too differently or are too wide for one.

#pragma once

#include "core/quirks.hpp"
#include "core/tensor/storage.hpp"
#include "plan/plan.hpp"

namespace fragpool::shader {

/// The outputs of a pass that one draw writes.
struct Targets {
    std::size_t first = 0;
    std::size_t end = max_outputs;
    /// A channel range may straddle texels, and then takes a draw for its lanes in each.
    int first_lane = 0;
    int end_lane = 4;

    bool has(std::size_t output) const { return output >= first && output < end; }
    /// One bit for each lane of the stored texel that is written.
    unsigned colour_mask(const Structure& target) const;
    /// How far that texel is from the first group of a channel range.
    std::int64_t group_step(const Structure& target) const;
    bool operator==(const Targets&) const = default;
};

/// A pass, and how its tensors are stored: everything that a draw's program and uniforms depend on.
struct Draw {
    const plan::Pass& pass;
    std::span<const Storage> storages; ///< By slot.
    Targets targets{};

    const Storage& input(std::size_t index) const { return storages[pass.inputs[index]]; }
    const Storage& output(std::size_t index) const { return storages[pass.outputs[index]]; }
    /// The output whose texels the draw covers.
    const Storage& target() const { return output(targets.first); }
    /// The texels that the pass draws in an output.
    TextureArea area(std::size_t index) const;
    unsigned colour_mask() const { return targets.colour_mask(target().structure); }
    /// How many cells and groups of the target it computes.
    Extent cells() const;
    /// An invocation for each of those, in rows of a work group's width.
    TextureArea grid() const;
    const plan::Reduce& reduce() const { return std::get<plan::Reduce>(pass.kernel); }
    /// The pass's own, or those of one of its maps.
    const Settings& settings(std::optional<std::size_t> map = {}) const {
        return map ? *pass.fusion.maps[*map].settings : *pass.settings;
    }
};

/// Calls `take` with each draw of a pass.
void for_each_draw(Draw draw, const Quirks& quirks, const std::function<void(const Draw&)>& take);

} // namespace fragpool::shader
