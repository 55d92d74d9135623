#include "gl/context/format.hpp"

#include <array>

namespace fragpool::gl {
namespace {

struct Row {
    GLenum type;
    std::array<GLenum, 4> by_lanes;
};

// In the order of `Component`.
constexpr std::array table{
    Row{GL_FLOAT, {GL_R32F, GL_RG32F, GL_RGB32F, GL_RGBA32F}},
    Row{GL_HALF_FLOAT, {GL_R16F, GL_RG16F, GL_RGB16F, GL_RGBA16F}},
    Row{GL_UNSIGNED_BYTE, {GL_R8, GL_RG8, GL_RGB8, GL_RGBA8}},
    Row{GL_UNSIGNED_BYTE, {GL_R8UI, GL_RG8UI, GL_RGB8UI, GL_RGBA8UI}},
    Row{GL_BYTE, {GL_R8I, GL_RG8I, GL_RGB8I, GL_RGBA8I}},
    Row{GL_UNSIGNED_SHORT, {GL_R16UI, GL_RG16UI, GL_RGB16UI, GL_RGBA16UI}},
    Row{GL_SHORT, {GL_R16I, GL_RG16I, GL_RGB16I, GL_RGBA16I}},
    Row{GL_UNSIGNED_INT, {GL_R32UI, GL_RG32UI, GL_RGB32UI, GL_RGBA32UI}},
    Row{GL_INT, {GL_R32I, GL_RG32I, GL_RGB32I, GL_RGBA32I}},
    Row{GL_UNSIGNED_SHORT, {GL_R16_EXT, GL_RG16_EXT, GL_RGB16_EXT, GL_RGBA16_EXT}},
};

struct AppFormat {
    GLenum internal;
    TexelFormat format;
};

constexpr TexelFormat depth{Component::f32, 1, Family::depth};

// Those given as numbers are from EXT_texture_storage.
constexpr std::array app_formats{
    AppFormat{GL_LUMINANCE, {Component::unorm8, 1, Family::luminance}},
    AppFormat{0x8040, {Component::unorm8, 1, Family::luminance}},
    AppFormat{0x881E, {Component::f16, 1, Family::luminance}},
    AppFormat{0x8818, {Component::f32, 1, Family::luminance}},
    AppFormat{GL_LUMINANCE_ALPHA, {Component::unorm8, 2, Family::luminance_alpha}},
    AppFormat{0x8045, {Component::unorm8, 2, Family::luminance_alpha}},
    AppFormat{0x881F, {Component::f16, 2, Family::luminance_alpha}},
    AppFormat{0x8819, {Component::f32, 2, Family::luminance_alpha}},
    AppFormat{GL_ALPHA, {Component::unorm8, 1, Family::alpha}},
    AppFormat{0x803C, {Component::unorm8, 1, Family::alpha}},
    AppFormat{0x881C, {Component::f16, 1, Family::alpha}},
    AppFormat{0x8816, {Component::f32, 1, Family::alpha}},
    AppFormat{GL_DEPTH_COMPONENT, depth},
    AppFormat{GL_DEPTH_COMPONENT16, depth},
    AppFormat{GL_DEPTH_COMPONENT24, depth},
    AppFormat{GL_DEPTH_COMPONENT32F, depth},
    AppFormat{GL_DEPTH_STENCIL, depth},
    AppFormat{GL_DEPTH24_STENCIL8, depth},
    AppFormat{GL_DEPTH32F_STENCIL8, depth},
    AppFormat{GL_SRGB8, {Component::unorm8, 3, Family::srgb}},
    AppFormat{GL_SRGB8_ALPHA8, {Component::unorm8, 4, Family::srgb}},
};

const Row& row_of(const TexelFormat& format) {
    return table[static_cast<std::size_t>(format.component)];
}

std::size_t column_of(const TexelFormat& format) {
    return static_cast<std::size_t>(format.lanes - 1);
}

} // namespace

GLenum internal_format(const TexelFormat& format) {
    for (const auto& row : app_formats) {
        if (row.format == format) {
            return row.internal;
        }
    }
    return row_of(format).by_lanes[column_of(format)];
}

GLenum transfer_format(const TexelFormat& format) {
    constexpr std::array<GLenum, 4> real{GL_RED, GL_RG, GL_RGB, GL_RGBA};
    constexpr std::array<GLenum, 4> integer{GL_RED_INTEGER, GL_RG_INTEGER, GL_RGB_INTEGER,
                                            GL_RGBA_INTEGER};
    return (format.scalar() == ScalarKind::real ? real : integer)[column_of(format)];
}

GLenum transfer_type(const TexelFormat& format) {
    return row_of(format).type;
}

std::optional<TexelFormat> texel_format(GLenum internal) {
    for (std::size_t row = 0; row < table.size(); ++row) {
        for (int lanes = 1; lanes <= 4; ++lanes) {
            const TexelFormat format{static_cast<Component>(row), lanes};
            if (internal_format(format) == internal) {
                return format;
            }
        }
    }
    for (const auto& row : app_formats) {
        if (row.internal == internal) {
            return row.format;
        }
    }
    return std::nullopt;
}

bool is_srgb(GLenum internal) {
    const auto in = [&](GLenum first, GLenum last) {
        return internal >= first && internal <= last;
    };
    const bool etc2 =
        in(GL_COMPRESSED_SRGB8_ETC2, GL_COMPRESSED_SRGB8_ALPHA8_ETC2_EAC) && internal % 2 == 1;
    const bool astc =
        in(GL_COMPRESSED_SRGB8_ALPHA8_ASTC_4x4, GL_COMPRESSED_SRGB8_ALPHA8_ASTC_12x12);
    const bool narrow = in(0x8FBD, 0x8FBE);                        // SR8 and SRG8.
    const bool desktop = in(0x8C4C, 0x8C4F) || internal == 0x8E8D; // S3TC and BPTC.
    return in(GL_SRGB, GL_SRGB8_ALPHA8) || etc2 || astc || narrow || desktop;
}

GLenum texture_target(Medium medium) {
    constexpr std::array<GLenum, 4> targets{GL_TEXTURE_2D, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_3D,
                                            GL_TEXTURE_EXTERNAL_OES};
    return targets[static_cast<std::size_t>(medium)];
}

std::string_view target_name(Medium medium) {
    constexpr std::array names{"GL_TEXTURE_2D", "GL_TEXTURE_2D_ARRAY", "GL_TEXTURE_3D",
                               "GL_TEXTURE_EXTERNAL_OES"};
    return names[static_cast<std::size_t>(medium)];
}

GLenum texture_binding(Medium medium) {
    constexpr std::array<GLenum, 4> bindings{GL_TEXTURE_BINDING_2D, GL_TEXTURE_BINDING_2D_ARRAY,
                                             GL_TEXTURE_BINDING_3D,
                                             GL_TEXTURE_BINDING_EXTERNAL_OES};
    return bindings[static_cast<std::size_t>(medium)];
}

} // namespace fragpool::gl
