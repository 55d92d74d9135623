#pragma once

#include "core/reduction.hpp"

#include <fragpool/result.hpp>

// Which options go together. Each of them is in range by itself.

namespace fragpool {

constexpr bool is_bilinear(Sampling sampling) {
    return sampling == Sampling::bilinear || sampling == Sampling::bilinear_legacy;
}

/// Whether a pixel can lie in a bin in part.
constexpr bool is_fractional(Sampling sampling) {
    return sampling == Sampling::area || is_bilinear(sampling);
}

Result<void> check_combination(const ReductionTraits& reduction, const PoolOptions& options);
Result<void> check_combination_for_gradient(const PoolOptions& options);

} // namespace fragpool
