#pragma once

#include "core/stations.hpp"
#include "plan/accumulator.hpp"

// The cheapest exact way for one pass to carry its partial results.

namespace fragpool::plan {

/// One of the results that a pass keeps from its one read of each element.
struct Member {
    ReductionTraits reduction;
    Accumulator accumulator;

    bool operator==(const Member&) const = default;
};

/// The pool's own reduction, and then a count of what took part, if there are holes and the first
/// cannot tell. Their words go to the pass's outputs in that order.
using Members = std::vector<Member>;

struct Workload {
    double terms;          ///< A bound on the elements in a cell.
    bool is_first = false; ///< It reads nothing but elements, and keeps their lanes apart.
    bool is_unrolled = false;
    bool searches_digits = false;
};

Members choose_members(const Stations& stations, const Workload& pass);

/// Of all their words.
std::vector<DType> word_dtypes(const Stations& stations, const Members& members, double terms);

/// A bound on a sum of so many elements, which are codes.
double largest_sum(const Stations& stations, double terms);

} // namespace fragpool::plan
