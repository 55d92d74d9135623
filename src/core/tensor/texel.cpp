#include "core/tensor/texel.hpp"

#include "core/text.hpp"

#include <algorithm>
#include <array>

namespace fragpool {
namespace {

struct ComponentTraits {
    std::string_view suffix;
    ScalarKind scalar;
    DType dtype;
};

const ComponentTraits& traits_of(Component component) {
    static constexpr std::array table{
        ComponentTraits{"32f", ScalarKind::real, DType::f32},
        ComponentTraits{"16f", ScalarKind::real, DType::f16},
        ComponentTraits{"8", ScalarKind::real, DType::u8},
        ComponentTraits{"8ui", ScalarKind::unsigned_integer, DType::u8},
        ComponentTraits{"8i", ScalarKind::signed_integer, DType::i8},
        ComponentTraits{"16ui", ScalarKind::unsigned_integer, DType::u16},
        ComponentTraits{"16i", ScalarKind::signed_integer, DType::i16},
        ComponentTraits{"32ui", ScalarKind::unsigned_integer, DType::i32},
        ComponentTraits{"32i", ScalarKind::signed_integer, DType::i32},
        ComponentTraits{"16", ScalarKind::real, DType::u16},
    };
    return table[static_cast<std::size_t>(component)];
}

} // namespace

std::size_t TexelFormat::bytes() const {
    return size_of(dtype()) * static_cast<std::size_t>(lanes);
}

ScalarKind TexelFormat::scalar() const {
    return traits_of(component).scalar;
}

DType TexelFormat::dtype() const {
    return traits_of(component).dtype;
}

std::string TexelFormat::name() const {
    constexpr std::array families{"",       " luminance", " luminance and alpha",
                                  " alpha", " depth",     " sRGB"};
    return fmt::format("{}{}{}", std::string_view("rgba", static_cast<std::size_t>(lanes)),
                       traits_of(component).suffix, families[static_cast<std::size_t>(family)]);
}

std::size_t TextureSpec::bytes() const {
    // Saturates on 32-bit hosts, with room for the sums that the pool takes.
    const auto texels = std::int64_t{size.width} * size.height * size.layers;
    const auto total = static_cast<std::uint64_t>(texels) * format.bytes();
    return static_cast<std::size_t>(std::min<std::uint64_t>(total, SIZE_MAX / 4));
}

std::string TextureSpec::describe() const {
    if (medium == Medium::buffer) {
        return fmt::format("{} bytes of a buffer", bytes());
    }
    return fmt::format("{}x{}{} {}", size.width, size.height,
                       has_layers(medium) ? fmt::format("x{}", size.layers) : "",
                       medium == Medium::external ? "external" : format.name());
}

} // namespace fragpool
