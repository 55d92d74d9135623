#pragma once

#include "support/gpu.hpp"
#include "support/random.hpp"

namespace test {

/// Where dense bytes lie in memory whose rows are padded.
struct Rows {
    std::size_t offset;
    std::size_t stride;
    std::size_t length; ///< Of a row.

    void put(std::span<const std::byte> dense, std::span<std::byte> memory) const;
    std::vector<std::byte> take(std::span<const std::byte> memory, std::size_t count) const;
};

/// The bytes of a row as `RowStride` has it.
std::size_t row_length(const fragpool::Shape& shape, fragpool::DType dtype);

/// A tensor that is unpacked from a plane of bytes, as a dma-buf's is. The plane is an ordinary
/// tensor, so every driver can run this.
class InBytes {
public:
    InBytes(fragpool::Backend& backend, Random& random, const Values& values);

    /// All else must be as it was.
    Values read(fragpool::Backend& backend) const;

    fragpool::Tensor tensor;

private:
    Rows rows_{};
    std::vector<std::byte> before_;
    fragpool::Tensor plane_;
};

} // namespace test
