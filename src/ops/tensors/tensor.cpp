// Making tensors, and refusing those that a call cannot use.

#include "ops/tensors/tensor.hpp"

#include "core/error.hpp"

#include "core/request/request.hpp"
#include "gl/textures/framebuffer.hpp"
#include "ops/tensors/overlap.hpp"

#include <functional>

namespace fragpool::ops {

namespace {

Result<void> check_planes_writable(const TensorState& tensor, std::string_view role) {
    const auto& structure = tensor.storage.structure;
    const auto planes = tensor.planes();
    if (structure.yuv &&
        (planes.size() == 1 || structure.yuv->pixel_stride != 1 || structure.is_moved ||
         structure.lanes || any_of(structure.planes, std::mem_fn(&Structure::has_planes)))) {
        return fail(ErrorCode::unsupported,
                    "{} is a YUV view that can only be read: one to write is nv12, nv21, i420 or "
                    "yv12, with no further view",
                    role);
    }
    for (const auto& plane : planes) {
        TRY(check_writable(state_of(plane), role));
        if (any_of(planes, [&](const Tensor& other) {
                return &other != &plane && share_elements(other, plane);
            })) {
            return invalid("{} has planes that overlap, so it cannot be written", role);
        }
    }
    return {};
}

} // namespace

Tensor make_tensor(TensorState state) {
    assert(extent_of(state.shape) == state.storage.geometry.extent);
    assert(!state.texture() || state.texture()->spec == state.storage.texture());
    assert(state.sources.empty() != state.storage.structure.is_view());
    return Access::make<Tensor>(std::make_shared<const TensorState>(std::move(state)));
}

Tensor make_tensor(const BackendPtr& backend, const Shape& shape, const Storage& storage,
                   gl::TexturePtr texture) {
    return make_tensor({backend, shape, storage, std::make_shared<Contents>(std::move(texture))});
}

Result<Tensor> allocate_tensor(const BackendPtr& backend, const Shape& shape, DType dtype,
                               Filled filled) {
    TRY(check_alive(backend));
    TRY(check_tensor(shape, dtype, "tensor"));
    auto& device = *backend->device;
    const auto storage = TRY(choose_storage(extent_of(shape), dtype, device.capabilities()));
    const auto guard = TRY(device.guards().enter());
    if (storage.geometry.texels() == 0) {
        return make_tensor(backend, shape, storage, {});
    }
    const auto texture = TRY(device.acquire(storage.texture()));
    if (filled == Filled::zeros) {
        TRY(gl::fill_with_zeros(device.context(), *texture));
    }
    return make_tensor(backend, shape, storage, texture);
}

Result<Tensor> allocate_dense(const BackendPtr& backend, const TensorType& type,
                              gl::TextureManager::Use use) {
    auto& device = *backend->device;
    const auto storage =
        TRY(folded_storage(extent_of(type.shape), type.dtype, device.capabilities()));
    auto texture = TRY(device.acquire(storage.texture(), use));
    return make_tensor(backend, type.shape, storage, std::move(texture));
}

/// The app's handles are plain shared pointers, so only their count can tell whether it has one.
/// That is safe here: a count of one cannot rise, and a higher one only makes the answer too low.
std::size_t bytes_freed_with(const Tensor& handle) {
    const auto& state = Access::state(handle);
    return state.use_count() == 1 && state->named.use_count() == 1
               ? state->named->holding().bytes_held_alone()
               : 0;
}

Result<const TensorState*> own_tensor(const BackendPtr& backend, const Tensor& tensor,
                                      std::string_view role) {
    TRY(check_not_failed(tensor));
    TRY(check_alive(backend));
    const auto& state = Access::state(tensor);
    if (!state) {
        return invalid("{} is an empty handle, not a tensor", role);
    }
    if (!is_same_backend(state->backend, backend)) {
        return fail(ErrorCode::wrong_backend, "{} of shape {} belongs to another backend", role,
                    state->shape);
    }
    TRY(check_not_scratch(*state, role));
    return state.get();
}

Result<void> check_not_scratch(const TensorState& tensor, std::string_view role) {
    for (const auto& plane : tensor.planes()) {
        TRY(check_not_scratch(state_of(plane), role));
    }
    if (tensor.contents().is_void()) {
        return fail(ErrorCode::invalid_state,
                    "{} of shape {} was recorded and became scratch, so it has no elements: name "
                    "it among the outputs",
                    role, tensor.shape);
    }
    return {};
}

Result<void> check_offset(const Buffer& buffer, DType dtype) {
    return buffer.offset % size_of(dtype) == 0
               ? Result<void>()
               : invalid("buffer {} is not a multiple of the size of {}",
                         spell("offset", buffer.offset), dtype);
}

Result<void> check_writable(const TensorState& tensor, std::string_view role) {
    if (!tensor.storage.structure.is_in_order()) {
        return fail(ErrorCode::unsupported,
                    "{} is turned, mirrored or a list of channels, which can only be read", role);
    }
    if (tensor.storage.structure.has_planes()) {
        return check_planes_writable(tensor, role);
    }
    if (const auto& texture = tensor.texture();
        texture && texture->imported && !texture->imported->drawing) {
        const auto& [code, why] = texture->imported->drawing.error();
        return fail(code, "{} cannot be written: {}", role, why);
    }
    if (tensor.storage.structure.medium == Medium::external) {
        return fail(ErrorCode::unsupported, "{} is an external texture, which cannot be written",
                    role);
    }
    if (tensor.texture() != nullptr && !tensor.texture()->is_writable) {
        return fail(ErrorCode::unsupported, "{} is texture {}, whose real format can only be read",
                    role, tensor.texture()->name);
    }
    return {};
}

} // namespace fragpool::ops

namespace fragpool {

std::span<const Tensor> detail::TensorState::planes() const {
    if (!storage.structure.has_planes()) {
        return {};
    }
    return shows_planes() ? sources : ops::state_of(sources.front()).planes();
}

void detail::TensorState::note_write(const gl::Doubts& doubts) const {
    for (const auto& plane : planes()) {
        ops::state_of(plane).note_write(doubts);
    }
    if (storage.structure.is_view()) {
        contents().doubts.add(doubts);
    } else {
        contents().doubts = doubts;
    }
}

Tensor detail::Failed<Tensor>::with(const Error& error) {
    Tensor failed;
    failed.error_ = std::make_shared<const Error>(error);
    return failed;
}

const Shape& Tensor::shape() const {
    static const Shape none;
    return state_ ? state_->shape : none;
}

DType Tensor::dtype() const {
    return state_ ? state_->storage.structure.dtype : DType{};
}

std::size_t Tensor::bytes() const {
    return TensorType{shape(), dtype()}.bytes();
}

Result<Tensor> Backend::allocate(const Shape& shape, DType dtype) {
    return ops::allocate_tensor(state_, shape, dtype, ops::Filled::zeros);
}

} // namespace fragpool
