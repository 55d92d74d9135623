#include "core/tensor/dtype.hpp"

#include "core/enumerations.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace fragpool {
namespace {

struct DTypeTraits {
    std::size_t bytes;
    CodeRange codes;
};

template <class T>
constexpr DTypeTraits integer() {
    return {sizeof(T), {std::numeric_limits<T>::min(), std::numeric_limits<T>::max()}};
}

DTypeTraits traits_of(DType dtype) {
    static constexpr std::array table{
        DTypeTraits{4, {}},      DTypeTraits{2, {}},       integer<std::uint8_t>(),
        integer<std::int8_t>(),  integer<std::uint16_t>(), integer<std::int16_t>(),
        integer<std::int32_t>(),
    };
    const auto row = static_cast<std::size_t>(dtype);
    return row < table.size() ? table[row] : DTypeTraits{};
}

} // namespace

std::size_t size_of(DType dtype) {
    return traits_of(dtype).bytes;
}

std::string_view name_of(DType dtype) {
    return enumeration<DType>[dtype];
}

CodeRange codes_of(DType dtype) {
    return traits_of(dtype).codes;
}

bool holds_all_of(DType dtype, DType other) {
    if (is_float(dtype) || is_float(other)) {
        return dtype == other || dtype == DType::f32 ||
               (dtype == DType::f16 && size_of(other) == 1);
    }
    return codes_of(dtype).lowest <= codes_of(other).lowest &&
           codes_of(dtype).highest >= codes_of(other).highest;
}

double nearest_in(DType dtype, double value) {
    if (!is_float(dtype)) {
        const auto codes = codes_of(dtype);
        return std::isnan(value)
                   ? 0
                   : std::clamp<double>(std::round(value), codes.lowest, codes.highest);
    }
    if (!std::isfinite(value) || value == 0) {
        return value;
    }
    const int top_exponent = dtype == DType::f16 ? 15 : 127;
    const int fraction_bits = dtype == DType::f16 ? 10 : 23;
    const int last_place = std::max(std::ilogb(value), 1 - top_exponent) - fraction_bits;
    const double rounded = std::ldexp(std::nearbyint(std::ldexp(value, -last_place)), last_place);
    return std::ilogb(rounded) > top_exponent ? value * HUGE_VAL : rounded;
}

} // namespace fragpool
