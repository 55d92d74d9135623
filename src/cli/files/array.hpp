#pragma once

#include <fragpool/dtype.hpp>
#include <fragpool/shape.hpp>

#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string>
#include <vector>

namespace cli {

/// The library's limit, known here so that a file's header can be refused before its data is read.
inline constexpr std::int64_t max_elements = std::numeric_limits<std::int32_t>::max();

/// A tensor in host memory, dense and in C order.
struct Array {
    fragpool::Shape shape;
    fragpool::DType dtype{};
    std::vector<std::byte> data;
};

template <class T>
T element(const Array& array, std::int64_t index) {
    T value{};
    std::memcpy(&value, &array.data[static_cast<std::size_t>(index) * sizeof value], sizeof value);
    return value;
}

/// The fewest that give the number back.
template <class Number>
std::string digits_of(Number number) {
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr};
}

/// 1 for an axis that the layout lacks.
inline std::int64_t size_along(const fragpool::Shape& shape, char letter) {
    const auto axis = name_of(shape.layout()).find(letter);
    return axis < shape.rank() ? shape[axis] : 1;
}

} // namespace cli
