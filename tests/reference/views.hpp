#pragma once

#include "core/tensor/shape.hpp"
#include "reference/values.hpp"

#include <fragpool/yuv.hpp>

#include <functional>

// Each view as a copy.

namespace test::reference {

/// Finds a tensor's elements by their place on the axes n, d, h, w and c.
class Elements {
public:
    explicit Elements(const Values& values);

    std::size_t index(const fragpool::Extent& at) const;
    double operator[](const fragpool::Extent& at) const { return values_.data[index(at)]; }
    std::int64_t size(fragpool::Axis a) const { return extent_[a]; }

private:
    const Values& values_;
    fragpool::Extent extent_;
    fragpool::Extent steps_;
};

/// Calls `element` for each place, in host order.
Values tabulated(const fragpool::Shape& shape, fragpool::DType dtype,
                 const std::function<double(const fragpool::Extent&)>& element);

Values turned(const Values& x, int degrees);
Values mirrored(const Values& x);
Values with_channels(const Values& x, const std::vector<std::int64_t>& channels);
Values in_layout(const Values& x, fragpool::Layout layout);

/// Of `[H,W,C]` planes. It is not rounded, so that a test can tell a tie.
Values rgb_of(fragpool::YuvFormat format, const std::vector<Values>& planes,
              const fragpool::YuvOptions& options);

/// The inverse, of `[H,W,3]`, as planes of a 4:2:0 format. They are not rounded either.
std::vector<Values> planes_of(fragpool::YuvFormat format, const Values& rgb,
                              const fragpool::YuvOptions& options);

/// As `u8`.
Values rounded(Values values);

} // namespace test::reference
