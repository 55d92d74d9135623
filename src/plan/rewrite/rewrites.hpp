// What is done to a finished plan, in the order in which it is done. No rewrite changes a result.

#pragma once

#include "core/tensor/storage.hpp"
#include "plan/plan.hpp"

namespace fragpool::plan {

/// Drops the passes that no output needs, and a pool's values or indices that nothing reads.
void cull(Plan& plan);

/// Moves each map and conversion into a neighbour's read or write, where that costs less.
void fuse(Plan& plan, const CostModel& model);

/// Settles each pass whose dispatch is `automatic`.
void choose_dispatches(Plan& plan);

/// For an output that is bound to a view with planes: the passes write scratch in its place, and
/// further ones encode that into the planes. The port gets a new slot, and the rest keep theirs.
void encode_output(Plan& plan, std::size_t output, const Storage& bound);

/// Of two slots that are no parts.
using SharesTexture = std::function<bool(SlotId, SlotId)>;

/// With a copy of each input that lies in a texture which its pass writes. Nothing if there is
/// none.
std::optional<Plan> without_feedback(const Plan& plan, const SharesTexture& shares_texture);

/// The same results in `count` turns along one axis. Scratch that lives within a turn holds only
/// what that turn reads. The slots of `plan` keep their numbers.
Plan in_strips(const Plan& plan, Axis a, std::int64_t count);

/// Cuts each pass that would take longer than the model allows a draw.
void cut_long_draws(Plan& plan, const CostModel& model);

} // namespace fragpool::plan
