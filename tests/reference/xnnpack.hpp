#pragma once

#include <fragpool/options.hpp>

#include <memory>

struct xnn_operator;

namespace test {

/// An XNNPACK operator, set up on the caller's buffers. It may read 16 bytes past the input.
class Xnnpack {
public:
    /// `avg` or `max` of `f32` or `u8`. The shape is `nhwc`, or `ncw` for a global average.
    Xnnpack(fragpool::Reduction reduction, const fragpool::PoolOptions& options,
            const fragpool::Shape& shape, fragpool::DType dtype, const void* input, void* output);

    /// On the calling thread.
    void run() const;

private:
    std::shared_ptr<xnn_operator> operator_;
};

} // namespace test
