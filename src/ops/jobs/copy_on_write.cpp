// A tensor leaves a shared texture by a copy of all of it, since its other views must keep their
// elements.

#include "ops/jobs/copy_on_write.hpp"

#include "core/error.hpp"
#include "gl/textures/framebuffer.hpp"
#include "ops/jobs/job.hpp"
#include "plan/operators/host_order.hpp"

namespace fragpool::ops {

Result<void> unshare(const BackendPtr& backend, const TensorState& tensor, bool kept) {
    for (const auto& plane : tensor.planes()) {
        TRY(unshare(backend, state_of(plane), kept));
    }
    if (!tensor.contents().holding().is_shared()) {
        return {};
    }
    const auto guard = TRY(enter(backend));
    const auto own = TRY(backend->device->acquire(tensor.texture()->spec));
    TRY(gl::make_renderable(backend->device->context(), *own));
    if (const auto& [structure, geometry] = tensor.storage; kept || structure.is_view()) {
        const auto whole = Storage::in(own->spec, geometry.stored, structure.dtype);
        const auto shape = shape_of(geometry.stored, Layout::ndhwc);
        TRY(run_once(backend,
                     plan::plan_repack({shape, structure.dtype}, shape, backend->cost_model),
                     {.input = make_tensor(backend, shape, whole, tensor.texture()),
                      .output = make_tensor(backend, shape, whole, own)}));
    }
    tensor.contents().hold(own);
    return {};
}

Result<void> expose(const BackendPtr& backend, const TensorState& tensor) {
    TRY(unshare(backend, tensor));
    tensor.contents().expose();
    for (const auto& plane : tensor.planes()) {
        state_of(plane).contents().expose();
    }
    return {};
}

} // namespace fragpool::ops
