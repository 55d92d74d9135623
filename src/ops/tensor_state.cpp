#include "ops/tensor_state.hpp"

#include "core/check_tensor.hpp"
#include "core/error.hpp"

namespace fragpool::ops {

Tensor make_tensor(const BackendPtr& backend, const Shape& shape, const Storage& storage,
                   gl::TexturePtr texture) {
    return Access::make<Tensor>(std::make_shared<const TensorState>(
        TensorState{backend, shape, storage, std::move(texture)}));
}

Result<Tensor> allocate_tensor(const BackendPtr& backend, const Shape& shape, DType dtype) {
    if (auto checked = backend ? check_tensor(shape, dtype, "tensor") : backend_gone(); !checked) {
        return checked.error();
    }
    const auto storage = choose_storage(extent_of(shape), dtype, backend->device->capabilities());
    if (!storage) {
        return storage.error();
    }
    return guarded(backend, [&]() -> Result<Tensor> {
        const auto texture =
            storage->texels() == 0 ? gl::TexturePtr() : backend->device->acquire(storage->texture);
        return texture ? Result(make_tensor(backend, shape, *storage, *texture)) : texture.error();
    });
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

bool share_texture(const Tensor& a, const Tensor& b) {
    const auto name_in = [](const Tensor& tensor) {
        const auto& state = Access::state(tensor);
        return state && state->texture ? state->texture->name : 0;
    };
    return name_in(a) != 0 && name_in(a) == name_in(b);
}

} // namespace fragpool::ops
