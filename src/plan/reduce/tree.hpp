// A fragment may read only so many taps. A larger box is dealt out to several cells, pass after
// pass, until one pass can gather the rest.

#pragma once

#include "plan/reduce/chain.hpp"

namespace fragpool::plan {

/// As many passes as the taps call for, which is often one.
Partial reduce_tree(Chain& chain, Partial partial, Sweeps sweeps);

/// The same where a tree's scratch would grow with the taps: each pass then adds a chunk of them to
/// the result of the pass before.
Partial reduce_in_rounds(Chain& chain, const Partial& partial, Sweeps sweeps);

} // namespace fragpool::plan
