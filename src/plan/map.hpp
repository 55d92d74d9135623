#pragma once

#include "core/problem/warp.hpp"

#include "core/request/stations.hpp"

namespace fragpool::plan {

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

} // namespace fragpool::plan
