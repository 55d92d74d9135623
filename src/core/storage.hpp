#pragma once

#include "core/axes.hpp"
#include "core/dtype.hpp"
#include "core/texel.hpp"

#include <fragpool/diagnostics.hpp>
#include <fragpool/result.hpp>

#include <array>
#include <cstdint>
#include <optional>

// Where a tensor's elements lie in a texture.
//
// Texels run through channel groups, then `w`, `h`, `d` and `n`. In a *picture* each row of the
// tensor is a row of a plain or external texture. A *folded* tensor is that same sequence wrapped
// at a power-of-two width, and over the layers of an array texture.

namespace fragpool {

/// Texels that one position's channels fill.
constexpr std::int64_t groups_of(std::int64_t channels) {
    return (channels + 3) / 4;
}

/// The part of a storage that a program's text depends on.
struct Structure {
    DType dtype{};
    TexelFormat format;
    SamplerKind sampler{};
    bool one_group = false; ///< Takes a multiplication out of every tap.
    bool one_plane = false; ///< So does this: `n` and `d` are 1.
    bool one_channel = false;
    int last_lanes = 4; ///< How many channels the last group has.
    bool cropped = false;
    int mip_level = 0; ///< Above the texture's base level.

    bool is_folded() const { return sampler == SamplerKind::array; }

    bool is_normalised() const { return format.scalar() == ScalarKind::real && !is_float(dtype); }
    /// Whether floats are kept as their bits in an integer texture.
    bool holds_float_bits() const { return format.dtype() != dtype; }

    bool operator==(const Structure&) const = default;
};

/// The part of a storage that reaches a program as uniforms.
struct Geometry {
    Extent extent{};
    TextureSize size{};
    std::array<float, 16> transform{}; ///< For an external texture.
    /// A crop starts at `origin` in the tensor that fills the texture.
    Extent uncropped = extent;
    Extent origin{};

    // Of the uncropped tensor.
    std::int64_t groups() const { return groups_of(uncropped[axis::c]); }
    std::int64_t columns() const { return uncropped[axis::w] * groups(); }
    std::int64_t rows() const {
        return uncropped[axis::n] * uncropped[axis::d] * uncropped[axis::h];
    }
    std::int64_t texels() const { return columns() * rows(); }
};

struct Storage {
    Structure structure;
    Geometry geometry;

    /// A tensor of `extent` that fills `texture`.
    static Storage in(const TextureSpec& texture, const Extent& extent, DType dtype);

    TextureSpec texture() const { return {structure.format, structure.sampler, geometry.size}; }

    /// The part of `extent` that starts at `start`.
    Storage crop(const Extent& start, const Extent& extent) const;
    /// The same texels in the same order as another extent, if they can stay where they are.
    std::optional<Storage> reshaped(const Extent& extent) const;
    /// The texels that a draw must cover to write all the elements.
    TextureArea area() const;

    bool has_spare_lanes() const { return structure.last_lanes != structure.format.lanes; }
};

/// A picture if the driver's limit allows, folded otherwise.
Result<Storage> choose_storage(const Extent& extent, DType dtype, const Capabilities& driver);

/// Folded whatever its size, as transfers stage host order.
Result<Storage> folded_storage(const Extent& extent, DType dtype, const Capabilities& driver);

/// Whether a reshape leaves each element in its lane, and the texels in their order.
bool has_same_lanes(const Shape& from, const Shape& to);

} // namespace fragpool
