#include "core/tensor/storage.hpp"

#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "core/program.hpp"
#include "core/ranges.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <glm/vec3.hpp>

namespace fragpool {
namespace {

Component component_for(DType dtype, const Capabilities& driver) {
    switch (dtype) {
    case DType::f32: return driver.f32_targets ? Component::f32 : Component::u32;
    case DType::f16: return driver.f16_targets ? Component::f16 : Component::u16;
    case DType::u8: return Component::unorm8;
    case DType::i8: return Component::i8;
    case DType::u16: return Component::u16;
    case DType::i16: return Component::i16;
    case DType::i32: break;
    }
    return Component::i32;
}

TexelFormat format_for(std::int64_t channels, DType dtype, const Capabilities& driver) {
    return {component_for(dtype, driver), lanes_of(channels)};
}

Result<TextureSize> folded_size(std::int64_t texels, const Capabilities& driver) {
    const std::int64_t side = std::bit_floor(static_cast<unsigned>(driver.max_texture_size));
    const auto square = static_cast<unsigned>(std::ceil(std::sqrt(static_cast<double>(texels))));
    const auto width = std::min<std::int64_t>(side, std::bit_ceil(square));
    const auto rows = ceil_div(texels, width);

    auto height = std::min(rows, side);
    // The last layer is part empty, and each layer is a draw: a handful of layers is the balance.
    constexpr std::int64_t preferred_layers = 8;
    while (rows > side && ceil_div(rows, height / 2) <= preferred_layers) {
        height /= 2;
    }
    const auto layers = ceil_div(rows, height);
    if (layers > driver.max_layers) {
        return fail(ErrorCode::too_large,
                    "a tensor of {} texels is over the limit of {} texture layers of {}x{}", texels,
                    driver.max_layers, side, side);
    }
    return TextureSize{static_cast<int>(width), static_cast<int>(height), static_cast<int>(layers)};
}

} // namespace

void Structure::set_channels(std::int64_t count) {
    one_group = count <= 4;
    one_channel = count == 1;
    last_lanes = static_cast<int>((count - 1) % 4 + 1);
}

bool Structure::is_in_order() const {
    const auto skips = [](std::int64_t channel, std::int64_t next) { return next != channel + 1; };
    if (lanes) {
        const auto used =
            std::span(lanes->channels).first(one_group ? static_cast<std::size_t>(last_lanes) : 4);
        if (std::adjacent_find(used.begin(), used.end(), skips) != used.end()) {
            return false;
        }
    }
    return orientation == Oriented{};
}

bool Structure::can_be_blended() const {
    return format.component == Component::unorm8 && format.family == Family::colour &&
           medium == Medium::plain && mip_level == 0 && one_plane && is_stored_in_one_group() &&
           !has_fractions && !is_too_large_to_blend && !is_foreign && !has_planes();
}

bool Structure::can_be_gathered() const {
    const auto is_plain = [](const Structure& it) {
        return it.can_be_blended() && it.is_in_order() && !it.lanes;
    };
    return yuv ? yuv->pixel_stride == 1 && planes.size() > 1 && all_of(planes, is_plain)
               : one_channel && is_plain(*this);
}

Storage Storage::in(const TextureSpec& texture, const Extent& extent, DType dtype) {
    Structure structure{
        .dtype = dtype,
        .format = texture.format,
        .medium = texture.medium,
        .packing = {texture.medium == Medium::array ? "ndhws" : own_packing, extent},
        .one_plane = extent[axis::n] * extent[axis::d] == 1};
    structure.set_channels(extent[axis::c]);
    structure.is_too_large_to_blend =
        texture.format.component == Component::unorm8 &&
        std::max(texture.size.width, texture.size.height) > most_to_blend;
    return {std::move(structure), {extent, texture.size}};
}

Storage Storage::foreign(const TextureSpec& texture, const Extent& extent, DType dtype,
                         Packing packing) {
    auto storage = in(texture, extent, dtype);
    storage.structure.packing = std::move(packing);
    storage.structure.is_foreign = true;
    storage.structure.is_long = texels_of(extent) > most_for_quotient;
    return storage;
}

Storage Storage::in_buffer(std::size_t offset, const Extent& extent, DType dtype, Packing packing) {
    const TexelFormat format{dtype == DType::u8 ? Component::u8 : component_for(bits_of(dtype), {}),
                             packing.is_dense() ? 1 : 4};
    const TextureSize size{static_cast<int>(packing.size_for(extent)[0]), 1};
    auto storage = foreign({format, Medium::buffer, size}, extent, dtype, std::move(packing));
    storage.structure.has_aligned_groups = format.lanes == 4 && offset % format.bytes() == 0;
    storage.geometry.offset = offset;
    return storage;
}

TextureArea Storage::area() const {
    if (structure.packing.is_one_run()) {
        return {.size = geometry.size};
    }
    auto first = geometry.origin;
    first[axis::c] =
        4 * geometry.first_group + (structure.lanes ? structure.lanes->channels[0] : 0);
    auto last = first;
    for (const Axis a : axis::all) {
        last[a] += geometry.extent[a] - 1;
    }
    const auto texel_of = [&](Extent element) {
        element[axis::c] /= 4;
        const auto [x, y, layer] = structure.packing.texel_of(element, in_groups(geometry.stored));
        return glm::ivec3(x, y, layer);
    };
    const auto start = texel_of(first);
    const auto size = texel_of(last) - start + 1;
    return {start.x, start.y, start.z, {size.x, size.y, size.z}};
}

Storage no_storage(const Extent& extent, DType dtype, const Capabilities& driver) {
    return Storage::in({format_for(extent[axis::c], dtype, driver)}, extent, dtype);
}

Result<Storage> choose_storage(const Extent& extent, DType dtype, const Capabilities& driver) {
    const Geometry geometry{extent, {}};
    if (geometry.texels() == 0) {
        return no_storage(extent, dtype, driver);
    }
    if (std::max(geometry.columns(), geometry.rows()) > driver.max_texture_size) {
        return folded_storage(extent, dtype, driver);
    }
    const TextureSize size{static_cast<int>(geometry.columns()), static_cast<int>(geometry.rows())};
    return Storage::in({format_for(extent[axis::c], dtype, driver), Medium::plain, size}, extent,
                       dtype);
}

Result<Storage> folded_storage(const Extent& extent, DType dtype, const Capabilities& driver) {
    const auto size = TRY(folded_size(Geometry{extent, {}}.texels(), driver));
    return Storage::in({format_for(extent[axis::c], dtype, driver), Medium::array, size}, extent,
                       dtype);
}

bool has_same_lanes(const Shape& from, const Shape& to) {
    const auto before = extent_of(from);
    const auto after = extent_of(to);
    const bool same_channels = before[axis::c] == after[axis::c];
    const bool full_groups = before[axis::c] % 4 == 0 && after[axis::c] % 4 == 0;
    const bool last = is_channels_last(from);
    return last == is_channels_last(to) &&
           (last ? same_channels || full_groups
                 : same_channels && before[axis::n] == after[axis::n]);
}

} // namespace fragpool
