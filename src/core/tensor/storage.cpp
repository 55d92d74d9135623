#include "core/tensor/storage.hpp"

#include "core/arithmetic.hpp"
#include "core/error.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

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
    return !yuv && orientation == Oriented{};
}

Storage Storage::in(const TextureSpec& texture, const Extent& extent, DType dtype) {
    Structure structure{.dtype = dtype,
                        .format = texture.format,
                        .medium = texture.medium,
                        .one_plane = extent[axis::n] * extent[axis::d] == 1};
    structure.set_channels(extent[axis::c]);
    return {std::move(structure), {extent, texture.size}};
}

TextureArea Storage::area() const {
    if (!structure.is_moved || structure.is_folded()) {
        return {0, 0, geometry.size};
    }
    using namespace axis;
    const auto row_of = [&](const Extent& at) {
        return static_cast<int>((at[n] * geometry.stored[d] + at[d]) * geometry.stored[h] + at[h]);
    };
    auto last = geometry.extent;
    std::for_each(last.begin(), last.end(), [](auto& size) { --size; });
    return {static_cast<int>(geometry.origin[w] * geometry.groups()),
            row_of(geometry.origin),
            {static_cast<int>(geometry.extent[w] * geometry.groups()), row_of(last) + 1}};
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
