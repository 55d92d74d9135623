#pragma once

#include "reference/values.hpp"

#include <fragpool/warp.hpp>

namespace test::reference {

/// At most one has a shape.
struct Placements {
    Values rects{};
    Values boxes{};
    Values matrices{};
};

/// With each position moved by `nudge` on both axes, to see what its rounding may change.
Values warp(const Values& x, const fragpool::WarpOptions& options,
            const Placements& placements = {}, double nudge = 0);

} // namespace test::reference
