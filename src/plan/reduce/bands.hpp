// One channel would leave three lanes idle. So a first pass cuts the image into four bands, each
// with the margin that its windows need, and lays them into the lanes. From there on it is an image
// of four channels with no padding, and a last pass puts the bands back end to end.

#pragma once

#include "plan/reduce/chain.hpp"

namespace fragpool::plan {

/// Pools that way if it pays, and returns the slot of the result.
std::optional<SlotId> pool_in_bands(Chain& chain, const Problem& problem, Partial elements);

} // namespace fragpool::plan
