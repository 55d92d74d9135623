// A remap shows a tensor's elements at other positions. It copies nothing: it is a GLSL function
// around the read.

#pragma once

#include "core/tensor/shape.hpp"

#include <fragpool/options.hpp>

#include <variant>

namespace fragpool {

/// The tensor with a margin, which its border fills. With no border, nothing is there.
struct Padded {
    Border border;
    PerAxis<bool> has_margin{};
    Extent before{};
    Extent inner{};
    bool repeats = false; ///< Some margin is longer than one copy of the tensor fills.

    /// Whether a read in the margin goes to the element at the edge.
    bool takes_nearest() const { return border == Border::edge || !shows_elements(); }
    bool shows_elements() const { return border != Border::none && border != Border::constant; }

    bool operator==(const Padded&) const = default;
};

/// A tensor of one channel, cut into four bands that lie in the four lanes.
struct Banded {
    Axis axis;
    std::int64_t step = 0; ///< From one band's start to the next.

    bool operator==(const Banded&) const = default;
};

using Remap = std::variant<Padded, Banded>;

/// From the tensor outwards.
using Remaps = std::vector<Remap>;

} // namespace fragpool
