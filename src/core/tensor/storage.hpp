// Where a tensor's elements lie in a texture or a buffer.
//
// Our own texels run through channel groups, then `w`, `h`, `d` and `n`. In a *picture* each row of
// the tensor is a row of a plain or external texture. A *folded* tensor is one run of texels,
// wrapped at a power-of-two width and over the layers of an array texture. A *foreign* one lies as
// the app says, in any medium.
//
// A `u8` is stored normalised, so that an app can show it. Floats are kept as their bits in an
// integer texture where the driver cannot render them.

#pragma once

#include "core/tensor/dtype.hpp"
#include "core/tensor/packing.hpp"
#include "core/tensor/shape.hpp"
#include "core/tensor/texel.hpp"
#include "core/tensor/view.hpp"

#include <fragpool/diagnostics.hpp>
#include <fragpool/result.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <span>

namespace fragpool {

/// Of the backend's own format for them. Three-lane formats are mostly not renderable.
constexpr int lanes_of(std::int64_t channels) {
    return channels <= 2 ? static_cast<int>(channels) : 4;
}

inline std::int64_t texels_of(const Extent& extent) {
    return elements_of(in_groups(extent));
}

/// Up to this, the `quotient` of glsl/packing.glsl is exact.
inline constexpr std::int64_t most_for_quotient = 1 << 21;

/// The channels that a view shows, as `Picked` has them, from `Geometry::first_group` on.
struct Lanes {
    std::array<std::int64_t, 4> channels;
    bool from_one_group; ///< The texture has no other.

    bool operator==(const Lanes&) const = default;
};

/// The part of a storage that a program's text depends on.
struct Structure {
    DType dtype{};
    TexelFormat format;
    Medium medium{};
    Packing packing{};
    bool one_group = false;
    bool one_plane = false; ///< `n` and `d` are 1.
    bool one_channel = false;
    int last_lanes = 4; ///< How many channels the last group has.
    int mip_level = 0;  ///< Above the texture's base level.
    /// It is normalised, but what the driver samples may lie between codes or beyond them.
    bool has_fractions = false;

    bool is_too_large_to_blend = false;

    /// The app has named its packing. Its spare lanes are 0, and its holder may have other texels.
    bool is_foreign = false;
    bool is_long = false;            ///< It is foreign, and has too many texels for `quotient`.
    bool has_aligned_groups = false; ///< In a buffer: each group is one load or store.

    // Its views.
    bool is_moved = false; ///< It has an origin.
    Oriented orientation{};
    std::optional<Lanes> lanes{};
    std::optional<Decoded> yuv{};
    std::optional<Unpacked> unpacked{};
    std::vector<Structure> planes{}; ///< Of either of those two. They have the textures.

    void set_channels(std::int64_t count);

    bool is_view() const { return is_moved || lanes || has_planes(); }
    bool has_planes() const { return !planes.empty(); }
    /// Whether its views keep the order of the elements, and repeat none.
    bool is_in_order() const;
    bool is_stored_in_one_group() const { return lanes ? lanes->from_one_group : one_group; }
    bool is_folded() const { return medium == Medium::array && packing.is_one_run(); }
    bool is_buffer() const { return medium == Medium::buffer && !has_planes(); }

    /// Whether a linear filter brings adjacent elements, and no others.
    bool can_be_blended() const;
    /// Whether it is one channel of bytes, or a 4:2:0 frame, that a gather can read.
    bool can_be_gathered() const;
    bool is_normalised() const {
        return format.scalar() == ScalarKind::real && !is_float(dtype) && !unpacked;
    }
    /// Whether floats are kept as their bits in an integer texture.
    bool holds_float_bits() const { return format.dtype() != dtype && !unpacked; }

    bool operator==(const Structure&) const = default;
};

/// The part of a storage that reaches a program as uniforms.
struct Geometry {
    Extent extent{};
    TextureSize size{};
    std::array<float, 16> transform{}; ///< For an external texture.
    /// Of the tensor that fills the texture. A view's first element is at `origin` there.
    Extent stored = extent;
    Extent origin{};
    std::int64_t first_group = 0;
    std::size_t offset = 0; ///< In a buffer, in bytes.
    std::vector<Geometry> planes{};

    // Of the stored tensor.
    std::int64_t groups() const { return groups_of(stored[axis::c]); }
    std::int64_t columns() const { return stored[axis::w] * groups(); }
    std::int64_t rows() const { return stored[axis::n] * stored[axis::d] * stored[axis::h]; }
    std::int64_t texels() const { return columns() * rows(); }
    bool operator==(const Geometry&) const = default;
};

struct Storage {
    Structure structure;
    Geometry geometry;

    /// A tensor of `extent` that fills `texture`.
    static Storage in(const TextureSpec& texture, const Extent& extent, DType dtype);
    /// One that starts at the origin of `texture`, in that order.
    static Storage foreign(const TextureSpec& texture, const Extent& extent, DType dtype,
                           Packing packing);
    static Storage in_buffer(std::size_t offset, const Extent& extent, DType dtype,
                             Packing packing);

    TextureSpec texture() const { return {structure.format, structure.medium, geometry.size}; }

    /// The texels that a draw must cover to write all the elements.
    TextureArea area() const;

    bool has_spare_lanes() const { return structure.last_lanes != structure.format.lanes; }
    bool operator==(const Storage&) const = default;
};

/// The integers that hold its bits, as a buffer does.
constexpr DType bits_of(DType dtype) {
    return dtype == DType::f32 ? DType::i32 : dtype == DType::f16 ? DType::u16 : dtype;
}

/// The storage of a view of that extent. Nothing, for a reshape that would move texels.
std::optional<Storage> view_of(std::span<const Storage> sources, const View& view,
                               const Extent& extent);

/// A picture if the driver's limit allows, folded otherwise.
Result<Storage> choose_storage(const Extent& extent, DType dtype, const Capabilities& driver);

/// For elements that have no texture of their own.
Storage no_storage(const Extent& extent, DType dtype, const Capabilities& driver);

/// Folded whatever its size, as transfers stage host order.
Result<Storage> folded_storage(const Extent& extent, DType dtype, const Capabilities& driver);

/// Whether a reshape leaves each element in its lane, and the texels in their order.
bool has_same_lanes(const Shape& from, const Shape& to);

} // namespace fragpool
