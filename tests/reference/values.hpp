#pragma once

#include "core/tensor/dtype.hpp"

#include <fragpool/dtype.hpp>
#include <fragpool/shape.hpp>

#include <cstddef>
#include <span>
#include <vector>

namespace test {

/// A host tensor whose elements are doubles, which hold every dtype exactly.
struct Values {
    fragpool::Shape shape;
    fragpool::DType dtype{};
    std::vector<double> data;

    std::vector<std::byte> bytes() const;
    static Values from_bytes(const fragpool::Shape& shape, fragpool::DType dtype,
                             std::span<const std::byte> bytes);
};

/// A copy of one range on each spatial axis.
Values cropped(const Values& whole, const std::vector<fragpool::Range>& ranges);

/// Which elements of a tensor of that shape lie in the ranges, in order.
std::vector<std::size_t> elements_in(const fragpool::Shape& shape,
                                     const std::vector<fragpool::Range>& ranges);

using fragpool::is_float;

/// The nearest value of the dtype. Halves go to even for floats, and away from zero for integers.
double nearest(double value, fragpool::DType dtype);

} // namespace test
