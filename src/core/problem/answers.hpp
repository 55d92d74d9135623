#pragma once

#include "core/problem/problem.hpp"

// Summaries, histograms and positions are pools, with other accumulators.

namespace fragpool {

// Each request has passed `check`. A problem's output is the pool's, with the input's channels.

Result<Problem> resolve(const SummaryRequest& request, const Signature& signature);
Result<Problem> resolve(const HistogramRequest& request, const Signature& signature);
Result<Problem> resolve(const LocateOptions& options, const Signature& signature);

/// With so many numbers for each channel. One with no such axis gains it, last.
Result<TensorType> with_numbers(const Shape& pooled, std::int64_t count, DType dtype);

/// Of a histogram of that dtype.
std::array<double, 2> range_of(const HistogramOptions& options, DType dtype);
/// Whether integers are counted exactly between those ends.
bool is_exact_range(double low, double high);
/// Refuses whole ends between which `i32` would not be.
Result<void> check_range(const HistogramOptions& options, DType dtype);

} // namespace fragpool
