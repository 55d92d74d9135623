#include "core/tensor/axes.hpp"

#include "core/arithmetic.hpp"

#include <algorithm>
#include <numeric>

namespace fragpool {

std::vector<Axis> axes_of(Layout layout) {
    std::vector<Axis> axes;
    for (const char letter : name_of(layout)) {
        axes.push_back(axis::letters.find(letter));
    }
    return axes;
}

std::vector<Axis> spatial_axes_of(Layout layout) {
    auto axes = axes_of(layout);
    std::erase_if(axes, [](Axis a) { return a == axis::n || a == axis::c; });
    return axes;
}

Layout with_channels(Layout layout) {
    switch (layout) {
    case Layout::hw: return Layout::hwc;
    case Layout::nhw: return Layout::nhwc;
    case Layout::w:
    case Layout::nw: return Layout::nwc;
    default: return layout;
    }
}

Extent extent_of(const Shape& shape) {
    Extent extent{1, 1, 1, 1, 1};
    const auto axes = axes_of(shape.layout());
    for (std::size_t i = 0; i < axes.size(); ++i) {
        extent[axes[i]] = shape[i];
    }
    return extent;
}

Shape shape_of(const Extent& extent, Layout layout) {
    std::vector<std::int64_t> sizes;
    for (const Axis a : axes_of(layout)) {
        sizes.push_back(extent[a]);
    }
    return {layout, std::move(sizes)};
}

std::int64_t elements_of(const Extent& extent) {
    return std::accumulate(extent.begin(), extent.end(), std::int64_t{1}, saturating_mul);
}

Extent row_major_steps(const Extent& extent, const std::vector<Axis>& order) {
    Extent steps{};
    std::int64_t step = 1;
    for (auto a = order.rbegin(); a != order.rend(); ++a) {
        steps[*a] = step;
        step = saturating_mul(step, extent[*a]);
    }
    return steps;
}

bool is_channels_last(const Shape& shape) {
    const auto extent = extent_of(shape);
    auto axes = axes_of(shape.layout());
    std::erase_if(axes, [&](Axis a) { return extent[a] == 1; });
    return std::is_sorted(axes.begin(), axes.end());
}

} // namespace fragpool
