#include <fragpool/shape.hpp>

#include "core/arithmetic.hpp"

#include <algorithm>
#include <array>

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
    static constexpr std::array names{"hw",   "hwc",  "chw",   "nc",    "nw", "nwc", "ncw",
                                      "nhwc", "nchw", "ndhwc", "ncdhw", "w",  "nhw"};
    const auto row = static_cast<std::size_t>(layout);
    return row < names.size() ? names[row] : "";
}

} // namespace fragpool
