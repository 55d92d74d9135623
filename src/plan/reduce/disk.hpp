// A disk is a stack of rows, and a row of any length is two overlapping blocks whose length is a
// power of two. So the cost is linear in the radius.

#pragma once

#include "plan/reduce/chain.hpp"

namespace fragpool::plan {

/// For a max or a min, over the disk that the square sweeps enclose.
void reduce_disk(Chain& chain, const Partial& input, const Sweeps& sweeps);

} // namespace fragpool::plan
