#pragma once

#include <fragpool/dtype.hpp>

#include <cstddef>
#include <string>

namespace fragpool {

/// What one lane of a texel holds.
enum class Component { f32, f16, unorm8, u8, i8, u16, i16, u32, i32, unorm16 };

/// The GLSL family of a texel: `vec4`, `uvec4` or `ivec4`.
enum class ScalarKind { real, unsigned_integer, signed_integer };

/// What a format's lanes mean. The library's own textures are all `colour`.
enum class Family { colour, luminance, luminance_alpha, alpha, depth, srgb };

struct TexelFormat {
    Component component = Component::unorm8;
    int lanes = 4;
    Family family = Family::colour;

    std::size_t bytes() const;
    ScalarKind scalar() const;

    /// The dtype that it holds when taken at face value.
    DType dtype() const;

    /// As a GLSL layout qualifier spells it: `rgba16f`.
    std::string name() const;

    /// Whether no compute shader can store to it.
    bool has_no_image_format() const { return lanes == 3 || component == Component::unorm16; }
    /// Whether a compute shader can store to it only with `GL_NV_image_formats`.
    bool is_narrow() const { return lanes != 4 && !(lanes == 1 && bytes() == 4); }
    bool operator==(const TexelFormat&) const = default;
};

/// What holds texels. A buffer is taken for one row of them.
enum class Medium { plain, array, volume, external, buffer };

constexpr bool has_layers(Medium medium) {
    return medium == Medium::array || medium == Medium::volume;
}

/// A storage buffer is bound from a multiple of this, which is the coarsest that ES 3.1 allows.
inline constexpr std::size_t binding_alignment = 256;

struct TextureSize {
    int width = 0;
    int height = 0;
    int layers = 1;

    bool operator==(const TextureSize&) const = default;
};

struct TextureArea {
    int x = 0;
    int y = 0;
    int layer = 0;
    TextureSize size;
};

/// What tells textures apart when one is wanted for reuse.
struct TextureSpec {
    TexelFormat format;
    Medium medium = Medium::plain;
    TextureSize size{};

    std::size_t bytes() const;
    std::string describe() const;

    bool operator==(const TextureSpec&) const = default;
};

} // namespace fragpool
