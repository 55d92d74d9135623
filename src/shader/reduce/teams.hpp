// What a team adds to the kernel: its invocations each take some of a cell's taps, and then merge.
// Without the team, the same kernel is still right.

#pragma once

#include "shader/builder.hpp"

namespace fragpool::shader {

struct PartOfTeam {
    std::string own; ///< In GLSL.
    int count = 1;
};

/// Into how many parts a team deals the taps on an axis, and which is the invocation's.
PartOfTeam part_of_team(const Key& key, const SourceForm& source, Axis a);

/// Leaves the reduction of all a team's invocations in each.
void merge_team(Builder& builder, Lines& body, const ReduceForm& reduce);

} // namespace fragpool::shader
