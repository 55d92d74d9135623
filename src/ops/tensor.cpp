#include "core/text.hpp"
#include "gl/format.hpp"
#include "ops/state.hpp"

namespace fragpool {

const Shape& Tensor::shape() const {
    static const Shape none;
    return state_ ? state_->shape : none;
}

DType Tensor::dtype() const {
    return state_ ? state_->storage.dtype : DType{};
}

std::size_t Tensor::bytes() const {
    return static_cast<std::size_t>(shape().elements()) * size_of(dtype());
}

Result<Texture> Tensor::texture() const {
    if (!state_ || state_->backend.expired()) {
        return ops::backend_gone();
    }
    const auto& storage = state_->storage;
    const auto refuse = [&](std::string_view why) {
        return fail(ErrorCode::unsupported, "the ", dtype(), " tensor of shape ", shape(),
                    " has no 2D texture to show: ", why);
    };
    if (!state_->texture) {
        return refuse("it is empty");
    }
    if (storage.texture.sampler != SamplerKind::plain) {
        return refuse(storage.is_folded() ? "a side is over the texture size limit, so it is folded"
                                          : "it is external");
    }
    if (storage.holds_float_bits()) {
        return refuse("this driver cannot render that format");
    }
    state_->texture->shared = true;
    return Texture{state_->texture->name, gl::internal_format(storage.texture.format),
                   storage.texture.width, storage.texture.height};
}

namespace ops {

Error backend_gone() {
    return fail(
        ErrorCode::invalid_state,
        "the object has no backend: it is empty or moved from, or the backend is destroyed");
}

Tensor make_tensor(const BackendPtr& backend, const Shape& shape, const Storage& storage,
                   gl::TexturePtr texture) {
    return Access::make<Tensor>(std::make_shared<const TensorState>(
        TensorState{backend, shape, storage, std::move(texture)}));
}

Result<const TensorState*> own_tensor(const BackendPtr& backend, const Tensor& tensor,
                                      std::string_view role) {
    if (!backend) {
        return backend_gone();
    }
    const auto& state = Access::state(tensor);
    if (!state) {
        return invalid(role, " is an empty handle, not a tensor");
    }
    // Without locking, which could make this thread the one that destroys the other backend.
    if (state->backend.owner_before(backend) || backend.owner_before(state->backend)) {
        return fail(ErrorCode::wrong_backend, role, " of shape ", state->shape,
                    " belongs to another backend");
    }
    return state.get();
}

Result<void> check_writable(const TensorState& tensor, std::string_view role) {
    if (tensor.storage.texture.sampler == SamplerKind::external) {
        return fail(ErrorCode::unsupported, role,
                    " is an external texture, which cannot be written");
    }
    return {};
}

} // namespace ops
} // namespace fragpool
