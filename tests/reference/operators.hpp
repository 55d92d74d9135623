#pragma once

#include "reference/geometry.hpp"
#include "reference/values.hpp"

#include <fragpool/options.hpp>

// The operators on the CPU, in double. The options must give a valid geometry.

namespace test::reference {

struct Pooled {
    Values values;
    Values indices; ///< Meaningful for max, min and peaks.
};

struct Element {
    double value;
    std::int64_t index;
};

/// Through the scale, the offset and the clamp.
double converted(double value, fragpool::DType dtype, const fragpool::PoolOptions& options,
                 std::int64_t channel);

fragpool::DType pooled_dtype(fragpool::Reduction reduction, fragpool::DType input,
                             const fragpool::PoolOptions& options);
/// What a pool reads besides its input, where the options say so.
struct Extras {
    Values boxes{};
    Values mask{};
};

/// The taps that take part, with their weights as their shares.
Box admitted(Box box, const Values& x, const fragpool::PoolOptions& options, const Values& mask);

Element pool_one(fragpool::Reduction reduction, const Values& x, const Box& box,
                 const fragpool::PoolOptions& options, const Extras& extras, std::int64_t channel);
Pooled pool(fragpool::Reduction reduction, const Values& x, const fragpool::PoolOptions& options,
            const Extras& extras = {});

/// Of an element of a tensor.
std::int64_t channel_of(const fragpool::Shape& shape, std::size_t element);

Values gradient(fragpool::Reduction reduction, const Values& x, const Values& dy,
                const fragpool::PoolOptions& options);

/// Undoes the pool of an input of shape `input` with `options`.
Values unpool(const Pooled& pooled, const fragpool::Shape& input,
              const fragpool::PoolOptions& options);

struct Peaks : Pooled {
    Values points; ///< Meaningful for a 2D input.
};

Peaks peaks(const Values& x, const fragpool::PeakOptions& options);

} // namespace test::reference
