#include "core/error.hpp"
#include "gl/format.hpp"
#include "ops/tensor_state.hpp"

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

} // namespace fragpool
