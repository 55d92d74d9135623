#pragma once

#include <cstdint>
#include <limits>

namespace fragpool {

/// Shaders count in 32-bit integers, so no size, position or index may pass this.
inline constexpr std::int64_t count_limit = std::numeric_limits<std::int32_t>::max();

/// Rounds down for negative numerators too. The divisor is positive.
constexpr std::int64_t floor_div(std::int64_t numerator, std::int64_t divisor) {
    return numerator / divisor - (numerator % divisor < 0 ? 1 : 0);
}

constexpr std::int64_t ceil_div(std::int64_t numerator, std::int64_t divisor) {
    return -floor_div(-numerator, divisor);
}

/// For non-negative factors.
constexpr std::int64_t saturating_mul(std::int64_t a, std::int64_t b) {
    constexpr auto most = std::numeric_limits<std::int64_t>::max();
    return b != 0 && a > most / b ? most : a * b;
}

} // namespace fragpool
