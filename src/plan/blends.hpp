// Where the texture unit's blend of two adjacent bytes may stand for two taps.
//
// A blend is only ever of one axis, or of halves on both. NVIDIA rounds the product of two shares
// to 8 bits, which with the shares' own rounding puts a blend of four texels up to 1.9 codes off.

#pragma once

#include "core/problem/warp.hpp"
#include "plan/cost_model.hpp"
#include "plan/kernel.hpp"

namespace fragpool::plan {

/// Gives `Sweep::pairs` to the sweeps that may have them, if their sources hold bytes.
void pair_taps(Reduce& reduce, const CostModel& model, std::span<const DType> sources_dtypes);

/// Whether a Gaussian of bytes stays within a code if its first axis is rounded to bytes.
bool may_round_between_axes(const Problem& problem, const CostModel& model);

/// The middle taps of such a Gaussian that are not paired. A narrow one has all its weight there,
/// and the errors of both axes would add up to over half a code. The first axis is h.
int lone_taps_of(std::int64_t taps, bool is_first_axis);

/// Whether a warp's result may be a code off, and its samples half a code.
bool may_blend_rows(const Warp& warp, const CostModel& model);

} // namespace fragpool::plan
