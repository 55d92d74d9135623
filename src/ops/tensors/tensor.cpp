#include "ops/tensors/tensor.hpp"

#include "core/error.hpp"
#include "gl/context/format.hpp"
#include "gl/textures/framebuffer.hpp"
#include "ops/pipelines/recording.hpp"
#include "plan/operators/host_order.hpp"

namespace fragpool::ops {

Tensor make_tensor(const BackendPtr& backend, const Shape& shape, const Storage& storage,
                   Contents contents) {
    return Access::make<Tensor>(std::make_shared<const TensorState>(
        TensorState{backend, shape, storage, std::make_shared<Contents>(std::move(contents))}));
}

Result<Tensor> allocate_tensor(const BackendPtr& backend, const Shape& shape, DType dtype,
                               Filled filled) {
    TRY(check_alive(backend));
    TRY(check_tensor(shape, dtype, "tensor"));
    auto& device = *backend->device;
    const auto storage = TRY(choose_storage(extent_of(shape), dtype, device.capabilities()));
    const auto guard = TRY(device.enter());
    if (storage.geometry.texels() == 0) {
        return make_tensor(backend, shape, storage, {});
    }
    const auto texture = TRY(device.acquire(storage.texture()));
    if (filled == Filled::zeros) {
        TRY(gl::fill_with_zeros(device.context(), *texture));
    }
    return make_tensor(backend, shape, storage, {texture});
}

Result<Tensor> allocate_dense(const BackendPtr& backend, const TensorType& type,
                              gl::TextureManager::Use use) {
    auto& device = *backend->device;
    const auto storage =
        TRY(folded_storage(extent_of(type.shape), type.dtype, device.capabilities()));
    auto texture = TRY(device.acquire(storage.texture(), use));
    return make_tensor(backend, type.shape, storage, {std::move(texture)});
}

Result<const TensorState*> own_tensor(const BackendPtr& backend, const Tensor& tensor,
                                      std::string_view role) {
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
        TRY(check_not_scratch(*Access::state(plane), role));
    }
    if (const auto& recording = tensor.contents->recording; recording && recording->expired()) {
        return fail(ErrorCode::invalid_state,
                    "{} of shape {} was recorded and became scratch, so it has no elements: name "
                    "it among the outputs",
                    role, tensor.shape);
    }
    return {};
}

Result<void> check_writable(const TensorState& tensor, std::string_view role) {
    if (!tensor.storage.structure.is_in_order()) {
        return fail(ErrorCode::unsupported,
                    "{} is turned, mirrored, YUV or a list of channels, which can only be read",
                    role);
    }
    if (tensor.storage.structure.sampler == SamplerKind::external) {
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
    if (!storage.structure.yuv) {
        return {};
    }
    return std::holds_alternative<Decoded>(view) ? sources
                                                 : Access::state(sources.front())->planes();
}

void detail::TensorState::note_write(const gl::Doubts& doubts) const {
    if (storage.structure.is_view()) {
        contents->doubts.add(doubts);
    } else {
        contents->doubts = doubts;
    }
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

Result<Texture> Tensor::texture() const {
    const auto stored = TRY(stored_texture());
    if (state_->storage.structure.holds_float_bits()) {
        return fail(ErrorCode::unsupported,
                    "this driver cannot render {}, so the tensor is stored as bits: call {}",
                    dtype(), spell_word("stored_texture"));
    }
    return stored;
}

Result<Texture> Tensor::stored_texture() const {
    if (!state_ || state_->backend.expired()) {
        return ops::backend_gone();
    }
    const auto& [structure, geometry] = state_->storage;
    const auto refuse = [&](std::string_view why) {
        return fail(ErrorCode::unsupported,
                    "the {} tensor of shape {} has no 2D texture to show: {}", dtype(), shape(),
                    why);
    };
    TRY(ops::check_not_scratch(*state_, "the tensor"));
    if (state_->texture() == nullptr) {
        return refuse(state_->contents->recording ? "it is being recorded" : "it is empty");
    }
    if (structure.sampler != SamplerKind::plain) {
        return refuse(structure.is_folded()
                          ? "a side is over the texture size limit, so it is folded"
                          : "it is external");
    }
    if (structure.is_view() || state_->texture()->level > 0) {
        return refuse(structure.is_view() ? "it is a crop or another view" : "it is a mip level");
    }
    TRY(ops::expose(state_->backend.lock(), *state_));
    state_->texture()->shared = true;
    return Texture{state_->texture()->name, gl::internal_format(structure.format),
                   geometry.size.width, geometry.size.height};
}

Result<Tensor> Backend::allocate(const Shape& shape, DType dtype) {
    return ops::allocate_tensor(state_, shape, dtype, ops::Filled::zeros);
}

Result<Tensor> Backend::reshape(const Tensor& x, const Shape& shape) {
    const auto* from = TRY(ops::own_tensor(state_, x, "input"));
    TRY(check_tensor(shape, x.dtype(), "new"));
    if (shape.elements() != x.shape().elements()) {
        return invalid("new shape {} has {} elements, but input shape {} has {}", shape,
                       shape.elements(), x.shape(), x.shape().elements());
    }
    if (shape.elements() == 0) {
        return allocate(shape, x.dtype());
    }
    if (auto shared = TRY(ops::make_view({x}, Reshaped{}, shape));
        shared && has_same_lanes(x.shape(), shape)) {
        return shared;
    }
    const auto results = TRY(ops::submit(
        state_, plan::plan_repack(from->type(), shape, state_->cost_model), {.input = x}));
    return results.front().tensor;
}

} // namespace fragpool
