// Textures are compared by their names, buffers by their bytes, and views of one texture by the
// boxes that they show.

#include "ops/tensors/overlap.hpp"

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

/// Two imports of one dma-buf may see its bytes in any two ways.
bool are_imported_apart(const Tensor& a, const Tensor& b) {
    const auto& own = state_of(a).texture();
    return own && own->imported && own != state_of(b).texture();
}

/// For views of one texture, or of the same planes.
bool boxes_meet(const Tensor& a, const Tensor& b) {
    const auto& ours = state_of(a).storage;
    const auto& theirs = state_of(b).storage;
    const auto own_box = box_of(ours);
    const auto other_box = box_of(theirs);
    const auto meet = [](Range one, Range other) {
        return one.begin < other.end && other.begin < one.end;
    };
    const auto whole = [](const Storage& it) {
        return std::tie(it.geometry.stored, it.geometry.offset, it.structure.packing,
                        it.structure.dtype, it.structure.unpacked);
    };
    return are_imported_apart(a, b) || whole(ours) != whole(theirs) ||
           std::equal(own_box.begin(), own_box.end(), other_box.begin(), meet);
}

bool have_same_planes(const Tensor& a, const Tensor& b) {
    const auto ours = state_of(a).planes();
    const auto theirs = state_of(b).planes();
    return std::equal(ours.begin(), ours.end(), theirs.begin(), theirs.end(), show_the_same);
}

} // namespace

BufferSpan span_of(const gl::Texture& buffer) {
    return {{buffer.name, buffer.offset}, buffer.spec.bytes()};
}

bool lies_in(const Tensor& tensor, const BufferSpan& span) {
    const auto& state = state_of(tensor);
    return (state.storage.structure.is_buffer() && span_of(*state.texture()).overlaps(span)) ||
           any_of(state.planes(), [&](const Tensor& plane) { return lies_in(plane, span); });
}

Overlap overlap_of(const Tensor& a, const Tensor& b) {
    for (const auto& [frame, other] : {std::tie(a, b), std::tie(b, a)}) {
        for (const auto& plane : state_of(frame).planes()) {
            if (const auto overlap = overlap_of(plane, other); overlap != Overlap::none) {
                return overlap;
            }
        }
    }
    const auto& ours = state_of(a).contents();
    const auto& theirs = state_of(b).contents();
    if (&ours == &theirs && ours.is_promise()) {
        return Overlap::same_level;
    }
    // By GL name, since a borrow can wrap a texture that another tensor already holds.
    const bool may_overlap = &ours == &theirs || (ours.is_exposed() && theirs.is_exposed());
    const auto& own = state_of(a).texture();
    const auto& other = state_of(b).texture();
    if (!may_overlap || !own || !other) {
        return Overlap::none;
    }
    if (own->imported && other->imported && own != other) {
        return own->imported->overlaps(*other->imported) ? Overlap::same_level : Overlap::none;
    }
    if (own->name != other->name || own->is_buffer() != other->is_buffer() ||
        (own->is_buffer() && !span_of(*own).overlaps(span_of(*other)))) {
        return Overlap::none;
    }
    return own->level == other->level ? Overlap::same_level : Overlap::other_level;
}

bool show_the_same(const Tensor& a, const Tensor& b) {
    return state_of(a).storage == state_of(b).storage && overlap_of(a, b) == Overlap::same_level &&
           have_same_planes(a, b) && !are_imported_apart(a, b);
}

bool share_elements(const Tensor& a, const Tensor& b) {
    if (overlap_of(a, b) != Overlap::same_level) {
        return false;
    }
    if (have_same_planes(a, b)) {
        return boxes_meet(a, b);
    }
    const bool is_frame = !state_of(a).planes().empty();
    const auto planes = Access::state(is_frame ? a : b)->planes();
    return any_of(planes,
                  [&](const Tensor& plane) { return share_elements(plane, is_frame ? b : a); });
}

} // namespace fragpool::ops
