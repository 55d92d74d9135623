// However many views a tensor is seen through, its storage has them as one: planes are decoded,
// then positions are moved, and then lanes are picked.

#include "core/tensor/storage.hpp"

#include <algorithm>

namespace fragpool {
namespace {

Storage moved(Storage storage, Extent start, const Extent& extent) {
    const auto& [swaps, flips_x, flips_y] = storage.structure.orientation;
    if (swaps) {
        std::swap(start[axis::w], start[axis::h]);
    }
    start[axis::w] *= flips_x ? -1 : 1;
    start[axis::h] *= flips_y ? -1 : 1;
    for (const Axis a : axis::all) {
        storage.geometry.origin[a] += start[a];
    }
    storage.structure.is_moved = true;
    storage.geometry.extent = extent;
    return storage;
}

struct Viewer {
    std::span<const Storage> sources;
    const Extent& extent;

    std::optional<Storage> operator()(const Reshaped& /*view*/) const {
        const auto& [structure, geometry] = sources.front();
        if (extent == geometry.extent) {
            return sources.front();
        }
        auto other = Storage::in(sources.front().texture(), extent, structure.dtype);
        other.structure.mip_level = structure.mip_level;
        other.structure.has_fractions = structure.has_fractions;
        other.geometry.transform = geometry.transform;
        const bool same_rows =
            structure.is_folded() || other.geometry.columns() == geometry.columns();
        return same_rows && !structure.is_view() && !structure.is_foreign ? std::optional(other)
                                                                          : std::nullopt;
    }

    std::optional<Storage> operator()(const Cropped& view) const {
        return moved(sources.front(), view.origin, extent);
    }

    std::optional<Storage> operator()(const Oriented& view) const {
        const auto& shown = sources.front().geometry.extent;
        Extent corner{};
        corner[axis::w] = view.flips_x ? shown[axis::w] - 1 : 0;
        corner[axis::h] = view.flips_y ? shown[axis::h] - 1 : 0;
        auto storage = moved(sources.front(), corner, extent);
        auto& [swaps, flips_x, flips_y] = storage.structure.orientation;
        flips_x ^= swaps ? view.flips_y : view.flips_x;
        flips_y ^= swaps ? view.flips_x : view.flips_y;
        swaps ^= view.swaps;
        return storage;
    }

    std::optional<Storage> operator()(const Picked& view) const {
        auto storage = sources.front();
        auto& [structure, geometry] = storage;
        const auto before = structure.lanes.value_or(Lanes{{0, 1, 2, 3}, structure.one_group});
        auto stored = view.channels;
        for (auto& channel : stored) {
            const auto lane = channel % 4;
            channel +=
                geometry.first_group * 4 - lane + before.channels[static_cast<std::size_t>(lane)];
        }
        geometry.first_group = *std::min_element(stored.begin(), stored.end()) / 4;
        geometry.extent = extent;
        structure.lanes = before;
        for (std::size_t lane = 0; lane < stored.size(); ++lane) {
            structure.lanes->channels[lane] = stored[lane] - geometry.first_group * 4;
        }
        structure.set_channels(extent[axis::c]);
        return storage;
    }

    std::optional<Storage> operator()(const Decoded& view) const {
        auto storage = of_planes(DType::u8);
        storage.structure.yuv = view;
        return storage;
    }

    std::optional<Storage> operator()(const Unpacked& view) const {
        auto storage = of_planes(view.dtype);
        storage.structure.unpacked = view;
        return storage;
    }

    std::optional<Storage> operator()(const Plane& view) const {
        const auto& [structure, geometry] = sources.front();
        if (view.number >= structure.planes.size()) {
            return std::nullopt;
        }
        return Storage{structure.planes[view.number], geometry.planes[view.number]};
    }

    Storage of_planes(DType dtype) const {
        auto storage = Storage::in(sources.front().texture(), extent, dtype);
        for (const auto& [structure, geometry] : sources) {
            storage.structure.planes.push_back(structure);
            storage.geometry.planes.push_back(geometry);
        }
        return storage;
    }
};

} // namespace

std::optional<Storage> view_of(std::span<const Storage> sources, const View& view,
                               const Extent& extent) {
    return std::visit(Viewer{sources, extent}, view);
}

Unpacked Unpacked::of(const TensorType& type, bool is_one_run) {
    const auto extent = extent_of(type.shape);
    if (is_one_run) {
        return {type.dtype, {is_channels_last(type.shape) ? "ndhwc" : "ncdhw", extent}};
    }
    const bool has_channels_in_rows =
        name_of(type.shape.layout()).ends_with('c') || extent[axis::c] == 1;
    return {type.dtype, {has_channels_in_rows ? "ndh,wc" : "ncdh,w", extent}};
}

} // namespace fragpool
