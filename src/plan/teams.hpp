// With compute dispatch on a desktop GPU, a work group may share the work of a cell through its
// shared memory. Whether one does is decided here, and nowhere else. Phones never have teams.

#pragma once

#include "core/program.hpp"
#include "plan/kernel.hpp"

namespace fragpool::plan {

struct Team {
    int invocations = group_width * group_height;
    int texels = 1; ///< That it writes, side by side in a row.

    bool operator==(const Team&) const = default;
};

/// Of a team that sorts. Two entries for each fill the shared memory that ES 3.1 promises.
inline constexpr int sorting_invocations = 1024;

bool can_have_teams(const Capabilities& driver, int largest_group);

/// For a histogram's first pass.
bool counts_in_teams(const Problem& problem, const CostModel& model);

/// For a list of which so many are kept.
bool sorts_in_teams(std::int64_t top, const CostModel& model);

/// One pass of a tree.
struct TreeLevel {
    std::int64_t taps; ///< For each of its cells.
    bool is_last;
    std::optional<Team> team{};
};

/// The next pass of a tree that ends in so many texels, if teams should run it.
std::optional<TreeLevel> level_for_teams(const Method& method, const Accumulator& accumulator,
                                         const Sweeps& sweeps, double texels,
                                         const CostModel& model);

/// A team stores to image formats, of which none is narrow.
void widen_for_team(TensorType& word);

} // namespace fragpool::plan
