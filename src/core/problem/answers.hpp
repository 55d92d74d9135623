// Summaries, histograms and positions reduce a pool's regions, with accumulators of their own.

#pragma once

#include "core/problem/problem.hpp"

namespace fragpool {

// The options have passed `check`. A problem's output has one number for each of the input's
// channels.
Result<Problem> resolve(const SummaryOptions& options, const Signature& signature);
Result<Problem> resolve(const HistogramOptions& options, const Signature& signature);
Result<Problem> resolve(const LocateOptions& options, const Signature& signature);

/// With so many numbers for each channel. One with no such axis gains it, last.
Result<TensorType> with_numbers(const Shape& pooled, std::int64_t count, DType dtype);

} // namespace fragpool
