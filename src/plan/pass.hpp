// A pass is a kernel between some slots, with the maps that are fused around it.

#pragma once

#include "core/problem/warp.hpp"
#include "plan/teams.hpp"

#include <memory>

namespace fragpool::plan {

using SlotId = std::size_t;

/// A function of each texel. It makes one of a pass's inputs from others, so that input is not
/// stored. Its values are still rounded to their dtype.
struct Map {
    struct Argument {
        std::string name;
        std::size_t input; ///< Of the pass.
        bool broadcasts = false;

        bool operator==(const Argument&) const = default;
    };

    std::variant<UserCode, Conversion, Sampler> function;
    std::vector<Argument> arguments{};
    std::size_t result = 0;
    std::shared_ptr<const Settings> settings{}; ///< Of the call that it comes from.

    bool operator==(const Map&) const = default;
};

/// The maps around a pass's kernel. What they read follows the kernel's own inputs.
struct Fusion {
    /// For maps behind the kernel: the input that stands for its result, and the one that is
    /// written in its place.
    struct Tail {
        std::size_t result;
        std::size_t written;

        bool operator==(const Tail&) const = default;
    };

    std::vector<Map> maps{}; ///< Each after those that it reads.
    std::optional<Tail> tail{};

    bool is_stored(std::size_t input) const {
        return !(tail && tail->result == input) &&
               none_of(maps, [&](const Map& map) { return map.result == input; });
    }

    bool operator==(const Fusion&) const = default;
};

/// The cells that a pass draws, if not all.
struct Strip {
    Axis axis;
    Range cells;
    bool is_cut = false; ///< For its time, and not for memory.
};

struct Pass {
    Kernel kernel;
    std::vector<SlotId> inputs;
    std::vector<SlotId> outputs; ///< Of one extent, but for channels that share a texel.
    /// Where it can be had: compute cannot store to every texture.
    Dispatch dispatch = Dispatch::fragment;
    /// Of the call that it is a part of.
    std::shared_ptr<const Settings> settings{};
    Fusion fusion{};
    std::optional<Strip> strip{};
    std::optional<Team> team{};

    /// Whether the texture unit may blend some of its inputs.
    bool may_blend() const;
    bool has_only_maps() const {
        return std::holds_alternative<Copy>(kernel) && !fusion.is_stored(0) && !fusion.tail;
    }
};

/// Whether a map reads that argument only at its own texel.
bool is_in_place(const Map& map, const Map::Argument& argument);

/// Of making one texel by all its maps, in fetches.
double cost_of_maps(const Pass& pass);

/// Of all the cells of that extent, with its maps. An app's loops count once.
double cost_of(const Pass& pass, const Extent& extent, const CostModel& model);

/// The kernel and the maps around it, for people.
std::string describe(const Pass& pass);
/// The same in a few words.
std::string summarise(const Pass& pass);

} // namespace fragpool::plan
