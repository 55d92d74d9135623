#pragma once

#include "plan/kernel.hpp"

// The cheapest exact way for one pass to carry its partial results.

namespace fragpool::plan {

struct Carrier {
    const Accumulator* accumulator;
    const Accumulator* tally;
    std::vector<DType> dtypes{}; ///< Of their words.
};

struct Workload {
    double terms;          ///< A bound on the elements in a cell.
    bool is_first = false; ///< It reads nothing but elements, and keeps their lanes apart.
    bool is_unrolled = false;
};

Carrier choose_carrier(const Arithmetic& arithmetic, const Workload& pass);

/// Whether the partial results are sums of integers.
bool adds_codes(const Arithmetic& arithmetic);
double largest_sum(DType element, double terms);

} // namespace fragpool::plan
