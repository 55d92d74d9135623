#include "core/storage.hpp"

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

Storage unplaced(const Extent& extent, DType dtype, const Capabilities& driver) {
    // Three-lane formats are mostly not renderable.
    const int lanes = extent[axis::c] <= 2 ? static_cast<int>(extent[axis::c]) : 4;
    return {extent, dtype, {.format = {component_for(dtype, driver), lanes}}};
}

Result<Storage> fold(Storage storage, const Capabilities& driver) {
    const auto texels = storage.texels();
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
        return fail(ErrorCode::too_large, "a tensor of ", texels, " texels is over the limit of ",
                    driver.max_layers, " texture layers of ", side, "x", side);
    }
    storage.texture = {storage.texture.format, SamplerKind::array, static_cast<int>(width),
                       static_cast<int>(height), static_cast<int>(layers)};
    return storage;
}

} // namespace

Result<Storage> choose_storage(const Extent& extent, DType dtype, const Capabilities& driver) {
    auto storage = unplaced(extent, dtype, driver);
    if (storage.texels() == 0) {
        return storage;
    }
    if (std::max(storage.columns(), storage.rows()) > driver.max_texture_size) {
        return fold(storage, driver);
    }
    storage.texture.width = static_cast<int>(storage.columns());
    storage.texture.height = static_cast<int>(storage.rows());
    return storage;
}

Result<Storage> dense_storage(std::int64_t texels, int lanes, DType dtype,
                              const Capabilities& driver) {
    return fold(unplaced({1, 1, 1, texels, lanes}, dtype, driver), driver);
}

std::optional<Storage> reinterpret(const Storage& storage, const Shape& from, const Shape& to) {
    Storage view = storage;
    view.extent = extent_of(to);
    const auto old_channels = storage.extent[axis::c];
    const auto new_channels = view.extent[axis::c];

    const bool last = is_channels_last(from);
    const bool same_lanes =
        last == is_channels_last(to) &&
        (last ? old_channels == new_channels || (old_channels % 4 == 0 && new_channels % 4 == 0)
              : old_channels == new_channels && storage.extent[axis::n] == view.extent[axis::n]);
    const bool same_rows = storage.is_folded() || view.columns() == storage.columns();
    return same_lanes && same_rows ? std::optional(view) : std::nullopt;
}

} // namespace fragpool
