#include "core/tensor/shape.hpp"

#include "core/arithmetic.hpp"
#include "core/error.hpp"

#include <algorithm>
#include <numeric>

namespace fragpool {
namespace {

Layout default_layout(std::size_t rank) {
    switch (rank) {
    case 1: return Layout::w;
    case 3: return Layout::hwc;
    case 4: return Layout::nhwc;
    case 5: return Layout::ndhwc;
    default: return Layout::hw;
    }
}

} // namespace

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

Shape::Shape(Sizes sizes) : sizes_(std::move(sizes)), layout_(default_layout(sizes_.size())) {}

std::int64_t Shape::elements() const {
    std::int64_t product = sizes_.empty() ? 0 : 1;
    for (const auto size : sizes_) {
        product = saturating_mul(product, std::max<std::int64_t>(size, 0));
    }
    return product;
}

std::string_view name_of(Layout layout) {
    return enumeration<Layout>[layout];
}

Result<void> check_2d(const Shape& shape, std::string_view user) {
    return spatial_axes_of(shape.layout()).size() == 2
               ? Result<void>()
               : invalid("{} needs a 2D input, not one of shape {}", user, shape);
}

Result<void> check_tensor(const Shape& shape, DType dtype, std::string_view role) {
    if (size_of(dtype) == 0) {
        return invalid("{} dtype {} is unknown", role, static_cast<int>(dtype));
    }
    const auto axes = axes_of(shape.layout());
    if (shape.rank() < 1 || shape.rank() > axis::all.size()) {
        return invalid("{} shape [{}] has rank {}; the rank must be 1 to 5", role, shape.sizes(),
                       shape.rank());
    }
    if (shape.rank() != axes.size()) {
        return invalid("{} shape [{}] has {} axes, but layout '{}' has {}", role, shape.sizes(),
                       shape.rank(), name_of(shape.layout()), axes.size());
    }
    // The limit binds each image of an empty batch too, which keeps later products in range.
    std::int64_t elements = 1;
    for (std::size_t i = 0; i < axes.size(); ++i) {
        if (shape[i] < (axes[i] == axis::n ? 0 : 1)) {
            return invalid("{} shape {} has a {} of {}; only the batch may be empty", role, shape,
                           axes[i] == axis::c ? "channel count" : "size", shape[i]);
        }
        elements = saturating_mul(elements, std::max<std::int64_t>(shape[i], 1));
    }
    if (elements > count_limit) {
        return fail(ErrorCode::too_large, "{} shape {} is over the limit of {} elements", role,
                    shape, count_limit);
    }
    return {};
}

} // namespace fragpool
