#pragma once

#include "reference/operators.hpp"

#include <fragpool/answers.hpp>

namespace test::reference {

// In these two, the region and the missing data are a pool's.

Values summary(const Values& x, const std::vector<fragpool::Reduction>& of,
               const fragpool::PoolOptions& options, const Extras& extras = {});
Values histogram(const Values& x, int bins, double low, double high,
                 const fragpool::PoolOptions& options, const Extras& extras = {});

Values locate(const Values& x, const fragpool::LocateOptions& options);

/// The first four channels are the box, and the rest the scores.
Pooled detect(const Values& x, const fragpool::DetectOptions& options, const Values& extras = {});

} // namespace test::reference
