// Which elements two tensors have in common, whatever handles and views lead to them.

#include "ops/tensors/tensor.hpp"

#include "ops/backend/backend.hpp"

#include <algorithm>

namespace fragpool::ops {

namespace {

/// The least box of the stored tensor that holds all that a view shows.
PerAxis<Range> box_of(const Storage& storage) {
    const auto& [structure, geometry] = storage;
    auto sizes = geometry.extent;
    if (structure.orientation.swaps) {
        std::swap(sizes[axis::h], sizes[axis::w]);
    }
    auto first = geometry.origin;
    first[axis::w] -= structure.orientation.flips_x ? sizes[axis::w] - 1 : 0;
    first[axis::h] -= structure.orientation.flips_y ? sizes[axis::h] - 1 : 0;
    if (structure.lanes) {
        const auto& channels = structure.lanes->channels;
        const auto [least, greatest] = std::minmax_element(channels.begin(), channels.end());
        first[axis::c] = 4 * geometry.first_group + *least;
        sizes[axis::c] = structure.one_group ? *greatest - *least + 1 : sizes[axis::c];
    }
    PerAxis<Range> box;
    for (const Axis a : axis::all) {
        box[a] = {first[a], first[a] + sizes[a]};
    }
    return box;
}

/// For views of one texture, or of the same planes.
bool boxes_meet(const Tensor& a, const Tensor& b) {
    const auto& ours = Access::state(a)->storage;
    const auto& theirs = Access::state(b)->storage;
    const auto own_box = box_of(ours);
    const auto other_box = box_of(theirs);
    const auto meet = [](Range one, Range other) {
        return one.begin < other.end && other.begin < one.end;
    };
    return ours.geometry.stored != theirs.geometry.stored ||
           std::equal(own_box.begin(), own_box.end(), other_box.begin(), meet);
}

bool have_same_planes(const Tensor& a, const Tensor& b) {
    const auto ours = Access::state(a)->planes();
    const auto theirs = Access::state(b)->planes();
    return std::equal(ours.begin(), ours.end(), theirs.begin(), theirs.end(), show_the_same);
}

} // namespace

bool show_the_same(const Tensor& a, const Tensor& b) {
    return Access::state(a)->storage == Access::state(b)->storage &&
           overlap_of(a, b) == Overlap::same_level && have_same_planes(a, b);
}

bool share_elements(const Tensor& a, const Tensor& b) {
    if (overlap_of(a, b) != Overlap::same_level) {
        return false;
    }
    if (have_same_planes(a, b)) {
        return boxes_meet(a, b);
    }
    const bool is_frame = !Access::state(a)->planes().empty();
    const auto planes = Access::state(is_frame ? a : b)->planes();
    return any_of(planes,
                  [&](const Tensor& plane) { return share_elements(plane, is_frame ? b : a); });
}

} // namespace fragpool::ops
