#pragma once

#include "core/problem/problem.hpp"
#include "plan/accumulator.hpp"

// The cheapest exact way for one pass to carry its partial results.

namespace fragpool::plan {

/// One of the results that a pass keeps from its one read of each element.
struct Member {
    ReductionTraits reduction;
    Accumulator accumulator;

    bool operator==(const Member&) const = default;
};

/// The pool's own reduction, or several, and then a count of what took part, if there are holes and
/// the first cannot tell. Their words go to the pass's outputs in that order.
using Members = std::vector<Member>;

struct Workload {
    double terms;          ///< A bound on the elements in a cell.
    bool is_first = false; ///< It reads nothing but elements, and keeps their lanes apart.
    bool is_unrolled = false;
    int digit_bits = 0; ///< That it finds, as a round of a radix search.
};

Members choose_members(const Stations& stations, const Workload& pass);

/// The reduction of the member that a summary takes a statistic from. A count has none of its own.
ReductionTraits source_of(Reduction statistic, const Stations& summary);

/// How many texels one channel's rows take.
std::int64_t groups_per_channel(const Reducer& reducer, const Accumulator& accumulator);

struct StoredWord {
    DType dtype;
    bool is_tally;
};

std::vector<StoredWord> words_of(const Stations& stations, const Members& members, double terms);

/// A bound on a sum of so many elements, which are codes.
double largest_sum(const Stations& stations, double terms);

} // namespace fragpool::plan
