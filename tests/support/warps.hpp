#pragma once

#include "reference/warp.hpp"
#include "support/random.hpp"

#include <string_view>

namespace test {

/// Of that kind: "rects", "boxes" or "matrices".
reference::Placements any_placements(Random& random, std::string_view kind);

/// Each element lies among what the reference gives for positions that are a rounding apart.
void check_warp(const Values& got, const Values& x, const fragpool::WarpOptions& options,
                const reference::Placements& placements = {});

} // namespace test
