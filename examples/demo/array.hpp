#pragma once

#include <fragpool/dtype.hpp>
#include <fragpool/shape.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace demo {

/// The library's limit, known here so that a file's header can be refused before its data is read.
inline constexpr std::int64_t max_elements = std::numeric_limits<std::int32_t>::max();

/// A tensor in host memory, dense and in C order.
struct Array {
    fragpool::Shape shape;
    fragpool::DType dtype{};
    std::vector<std::byte> data;
};

} // namespace demo
