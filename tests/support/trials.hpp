#pragma once

#include "plan/cost_model.hpp"
#include "support/random.hpp"

// Seeded pools with many options at once: regions, holes, statistics and conversions.

namespace test {

/// What a trial is sure to have. The first six are regions.
enum class Feature { border, taps, disk, area, bilinear, boxes, holes, statistics };

struct Trial {
    fragpool::Reduction reduction{};
    fragpool::PoolOptions options{};
    fragpool::Shape shape{};
    fragpool::DType dtype{};
};

/// Draws until the library accepts one.
Trial any_trial(Random& random, Feature feature, const fragpool::plan::CostModel& model);

/// Mostly on the image, some over its edges, and some with any bits at all.
Values any_boxes(Random& random, const Trial& trial);

Values any_mask(Random& random, const Trial& trial);

} // namespace test
