#include "core/tensor/shape.hpp"

#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "core/tensor/axes.hpp"

#include <algorithm>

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
