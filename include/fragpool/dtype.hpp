#pragma once

#include <fragpool/export.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace fragpool {

/// The type of a tensor's elements. `i32` is for indices and counts, and of the reductions only
/// `max` and `min` take it.
enum class DType { f32, f16, u8, i8, u16, i16, i32 };

/// An IEEE 754 binary16 number in host memory.
struct Half {
    std::uint16_t bits{};
    bool operator==(const Half&) const = default;
};

/// Gives the bytes of one element, or 0 for a value outside the enum.
FRAGPOOL_API std::size_t size_of(DType dtype);

/// Gives the enumerator's name, or nothing for a value outside the enum.
FRAGPOOL_API std::string_view name_of(DType dtype);

/// The dtype that host type `T` stands for.
template <class T>
consteval DType dtype_of() {
    if constexpr (std::is_same_v<T, float>) {
        return DType::f32;
    } else if constexpr (std::is_same_v<T, Half>) {
        return DType::f16;
    } else if constexpr (std::is_same_v<T, std::uint8_t>) {
        return DType::u8;
    } else if constexpr (std::is_same_v<T, std::int8_t>) {
        return DType::i8;
    } else if constexpr (std::is_same_v<T, std::uint16_t>) {
        return DType::u16;
    } else if constexpr (std::is_same_v<T, std::int16_t>) {
        return DType::i16;
    } else {
        static_assert(std::is_same_v<T, std::int32_t>, "no dtype matches this element type");
        return DType::i32;
    }
}

} // namespace fragpool
