#include "core/error.hpp"
#include "gl/textures/framebuffer.hpp"
#include "ops/jobs/job.hpp"
#include "plan/operators/host_order.hpp"

// Copy on write, which lets an identity draw nothing and still give a value.

namespace fragpool::ops {

bool can_share_texture(const TensorState& tensor) {
    return !tensor.contents->changes_unseen && !tensor.storage.structure.is_view();
}

Result<void> unshare(const BackendPtr& backend, const TensorState& tensor, bool kept) {
    auto& texture = tensor.contents->texture;
    if (texture.use_count() <= 1) {
        return {};
    }
    const auto guard = TRY(enter(backend));
    auto own = TRY(backend->device->acquire(texture->spec));
    TRY(gl::make_renderable(backend->device->context(), *own));
    if (const auto& [structure, geometry] = tensor.storage; kept || structure.is_view()) {
        const auto whole = Storage::in(texture->spec, geometry.stored, structure.dtype);
        const auto shape = shape_of(geometry.stored, Layout::ndhwc);
        const auto copy = make_tensor(backend, shape, whole, {std::move(own)});
        TRY(run_once(backend,
                     plan::plan_repack({shape, structure.dtype}, shape, backend->cost_model),
                     {.input = make_tensor(backend, shape, whole, {texture}), .output = copy}));
        own = Access::state(copy)->contents->texture;
    }
    texture = std::move(own);
    return {};
}

Result<void> expose(const BackendPtr& backend, const TensorState& tensor) {
    TRY(unshare(backend, tensor));
    tensor.contents->changes_unseen = true;
    return {};
}

Overlap overlap_of(const Tensor& a, const Tensor& b) {
    if (!a || !b) {
        return Overlap::none;
    }
    for (const auto& [frame, other] : {std::tie(a, b), std::tie(b, a)}) {
        for (const auto& plane : Access::state(frame)->planes()) {
            if (const auto overlap = overlap_of(plane, other); overlap != Overlap::none) {
                return overlap;
            }
        }
    }
    const auto& ours = *Access::state(a)->contents;
    const auto& theirs = *Access::state(b)->contents;
    if (&ours == &theirs && ours.recording) {
        return Overlap::same_level;
    }
    // By GL name, since a borrow can wrap a texture that another tensor already holds.
    const bool may_overlap = &ours == &theirs || (ours.changes_unseen && theirs.changes_unseen);
    if (!may_overlap || !ours.texture || !theirs.texture ||
        ours.texture->name != theirs.texture->name) {
        return Overlap::none;
    }
    return ours.texture->level == theirs.texture->level ? Overlap::same_level
                                                        : Overlap::other_level;
}

} // namespace fragpool::ops
