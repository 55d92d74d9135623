#pragma once

#include "plan/cost_model.hpp"
#include "support/gpu.hpp"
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

Values any_mask(Random& random, const Trial& trial, std::optional<fragpool::DType> dtype = {});
/// Now and then awkward, and with the holes that the options skip.
Values any_input(Random& random, const Trial& trial);
/// Zeros among them, and for a sum any sign.
void add_taps(Random& random, Trial& trial);
std::vector<fragpool::Reduction> any_statistics(Random& random);
/// Crowded boxes on whole numbers, so that no overlap is within rounding of a bound that it is not
/// on.
Values any_predictions(Random& random, const fragpool::Shape& shape, bool is_awkward);

/// A bound on the size of what `Random::values` gives.
double largest_of(fragpool::DType dtype);
/// Fractions, weights and scales are `f32` arithmetic, whose error goes with the largest element.
Tolerance tolerance_of(const Trial& trial, const Values& x, fragpool::DType result);

} // namespace test
