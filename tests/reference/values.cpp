#include "reference/values.hpp"

#include "reference/geometry.hpp"

#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace test {
namespace {

using fragpool::DType;
using fragpool::Half;

template <class Visitor>
void with_element_type(DType dtype, Visitor visit) {
    switch (dtype) {
    case DType::f32: return visit(0.0F);
    case DType::f16: return visit(Half{});
    case DType::u8: return visit(std::uint8_t{});
    case DType::i8: return visit(std::int8_t{});
    case DType::u16: return visit(std::uint16_t{});
    case DType::i16: return visit(std::int16_t{});
    case DType::i32: return visit(std::int32_t{});
    }
}

template <class T>
T narrow(double value) {
    if constexpr (std::is_same_v<T, Half>) {
        return {glm::packHalf1x16(static_cast<float>(value))};
    } else {
        return static_cast<T>(value);
    }
}

template <class T>
double widen(T element) {
    if constexpr (std::is_same_v<T, Half>) {
        return glm::unpackHalf1x16(element.bits);
    } else {
        return element;
    }
}

double nearest_half(double value) {
    if (std::abs(value) >= 65520) {
        return std::copysign(std::numeric_limits<double>::infinity(), value);
    }
    const double step = std::ldexp(1.0, std::max(std::ilogb(value), -14) - 10);
    return std::nearbyint(value / step) * step;
}

} // namespace

std::vector<std::byte> Values::bytes() const {
    std::vector<std::byte> result(data.size() * size_of(dtype));
    with_element_type(dtype, [&](auto element) {
        for (std::size_t i = 0; i < data.size(); ++i) {
            element = narrow<decltype(element)>(data[i]);
            std::memcpy(&result[i * sizeof element], &element, sizeof element);
        }
    });
    return result;
}

Values Values::from_bytes(const fragpool::Shape& shape, DType dtype,
                          std::span<const std::byte> bytes) {
    Values values{shape, dtype, {}};
    with_element_type(dtype, [&](auto element) {
        for (std::size_t at = 0; at < bytes.size(); at += sizeof element) {
            std::memcpy(static_cast<void*>(&element), &bytes[at], sizeof element);
            values.data.push_back(widen(element));
        }
    });
    return values;
}

std::vector<std::size_t> elements_in(const fragpool::Shape& shape,
                                     const std::vector<fragpool::Range>& ranges) {
    const auto first = name_of(shape.layout()).find_first_of("dhw");
    std::vector<std::size_t> elements;
    for (std::size_t i = 0; i < static_cast<std::size_t>(shape.elements()); ++i) {
        const auto at = reference::coordinates(i, shape.sizes());
        const auto holds = [](const auto& range, auto c) {
            return c >= range.begin && c < range.end;
        };
        if (std::equal(ranges.begin(), ranges.end(), &at[first], holds)) {
            elements.push_back(i);
        }
    }
    return elements;
}

Values cropped(const Values& whole, const std::vector<fragpool::Range>& ranges) {
    std::vector sizes(whole.shape.sizes().begin(), whole.shape.sizes().end());
    auto axis = name_of(whole.shape.layout()).find_first_of("dhw");
    for (const auto& range : ranges) {
        sizes[axis++] = range.end - range.begin;
    }
    Values part{{whole.shape.layout(), sizes}, whole.dtype, {}};
    for (const auto element : elements_in(whole.shape, ranges)) {
        part.data.push_back(whole.data[element]);
    }
    return part;
}

double nearest(double value, DType dtype) {
    if (!std::isfinite(value)) {
        return value;
    }
    if (dtype == DType::f16) {
        return nearest_half(value);
    }
    return dtype == DType::f32 ? static_cast<float>(value) : std::round(value);
}

} // namespace test
