#pragma once

#include "core/axes.hpp"
#include "core/texel.hpp"

#include <fragpool/diagnostics.hpp>
#include <fragpool/result.hpp>

#include <array>
#include <cstdint>
#include <optional>

namespace fragpool {

/// Texels that one position's channels fill.
constexpr std::int64_t groups_of(std::int64_t channels) {
    return (channels + 3) / 4;
}

/// Where a tensor's elements lie in a texture.
///
/// Texels run through channel groups, then `w`, `h`, `d` and `n`. In a *picture* each row of the
/// tensor is a row of a plain or external texture. A *folded* tensor is that same sequence wrapped
/// at a power-of-two width, and over the layers of an array texture.
struct Storage {
    Extent extent{};
    DType dtype{};
    TextureSpec texture;
    std::array<float, 16> transform{}; ///< For an external texture.

    std::int64_t groups() const { return groups_of(extent[axis::c]); }
    std::int64_t columns() const { return extent[axis::w] * groups(); }
    std::int64_t rows() const { return extent[axis::n] * extent[axis::d] * extent[axis::h]; }
    std::int64_t texels() const { return columns() * rows(); }

    bool is_folded() const { return texture.sampler == SamplerKind::array; }
    bool has_spare_lanes() const { return groups() * texture.format.lanes != extent[axis::c]; }

    /// Whether floats are kept as their bits in an integer texture.
    bool holds_float_bits() const { return texture.format.dtype() != dtype; }

    bool operator==(const Storage&) const = default;
};

/// A picture if the driver's limit allows, folded otherwise.
Result<Storage> choose_storage(const Extent& extent, DType dtype, const Capabilities& driver);

/// A plain run of texels with `lanes` elements each. Transfers stage host order in these.
Result<Storage> dense_storage(std::int64_t texels, int lanes, DType dtype,
                              const Capabilities& driver);

/// The storage under which `storage`'s texture holds `from` reshaped to `to`, if there is one.
std::optional<Storage> reinterpret(const Storage& storage, const Shape& from, const Shape& to);

} // namespace fragpool
