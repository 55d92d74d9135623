#pragma once

#include <fragpool/options.hpp>

#include <vector>

// One axis of a window or of a bin.

namespace test::reference {

using Int = std::int64_t;

/// The coordinate of a tap in a constant border.
inline constexpr Int outside = -1;

struct Line {
    std::vector<std::int64_t> real;
    std::int64_t start = 0;
    std::int64_t extent = 1;
    std::int64_t padded_count = 1;
    std::vector<double> shares{}; ///< Empty if all count in full.
};

/// The `spatial`th axis, of `n` elements.
std::vector<Line> sliding(std::int64_t n, const fragpool::PoolOptions& options,
                          std::size_t spatial);

/// `[low, high)` of an axis of `n` elements, cut into `m` bins.
std::vector<Line> bins(std::int64_t n, std::int64_t m, double low, double high,
                       fragpool::Sampling sampling = fragpool::Sampling::cells, int samples = 0);

/// One number for all axes, or one for each.
std::int64_t pick(const fragpool::Sizes& sizes, std::size_t spatial, std::int64_t fallback);

} // namespace test::reference
