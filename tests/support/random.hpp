#pragma once

#include "reference/values.hpp"

#include <fragpool/options.hpp>

#include <initializer_list>
#include <random>

namespace test {

/// Seeded test data. It avoids the standard distributions, which differ between libraries.
class Random {
public:
    explicit Random(std::uint64_t seed) : engine_(seed) {}

    /// Both ends included.
    std::int64_t between(std::int64_t low, std::int64_t high);
    bool one_in(std::int64_t odds) { return between(1, odds) == 1; }

    template <class T>
    T among(std::initializer_list<T> choices) {
        return choices.begin()[between(0, std::ssize(choices) - 1)];
    }

    /// Floats in [-2, 2], integers over their whole range.
    Values values(const fragpool::Shape& shape, fragpool::DType dtype);

    /// A few distinct values, so that windows have ties. Floats get infinities, zeros and NaNs.
    Values awkward_values(const fragpool::Shape& shape, fragpool::DType dtype);

    /// A layout with a batch, channels and `spatial` axes of up to `longest`.
    fragpool::Shape shape(std::size_t spatial, std::int64_t longest);

    /// A sliding window of up to `longest` taps an axis, which may not fit the shape.
    fragpool::PoolOptions window(std::size_t spatial, std::int64_t longest);

    /// A window, global, adaptive or axes, which fits.
    fragpool::PoolOptions region(const fragpool::Shape& shape, std::int64_t longest);

private:
    std::mt19937_64 engine_;
};

} // namespace test
