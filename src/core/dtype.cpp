#include "core/dtype.hpp"

#include <array>
#include <limits>

namespace fragpool {
namespace {

struct DTypeTraits {
    std::string_view name;
    std::size_t bytes;
    CodeRange codes;
};

template <class T>
constexpr DTypeTraits integer(std::string_view name) {
    return {name, sizeof(T), {std::numeric_limits<T>::min(), std::numeric_limits<T>::max()}};
}

DTypeTraits traits_of(DType dtype) {
    static constexpr std::array table{
        DTypeTraits{"f32", 4, {}},    DTypeTraits{"f16", 2, {}},     integer<std::uint8_t>("u8"),
        integer<std::int8_t>("i8"),   integer<std::uint16_t>("u16"), integer<std::int16_t>("i16"),
        integer<std::int32_t>("i32"),
    };
    const auto row = static_cast<std::size_t>(dtype);
    return row < table.size() ? table[row] : DTypeTraits{};
}

} // namespace

std::size_t size_of(DType dtype) {
    return traits_of(dtype).bytes;
}

std::string_view name_of(DType dtype) {
    return traits_of(dtype).name;
}

CodeRange codes_of(DType dtype) {
    return traits_of(dtype).codes;
}

} // namespace fragpool
