#include "core/check_tensor.hpp"
#include "core/error.hpp"
#include "gl/transfer.hpp"
#include "ops/draws.hpp"
#include "ops/tensor_state.hpp"

namespace fragpool {
namespace {

using ops::BackendPtr;

/// Makes no GL call.
Result<void> check_source(const Shape& shape, DType dtype, const gl::Pixels& pixels) {
    const auto bytes = static_cast<std::size_t>(shape.elements()) * size_of(dtype);
    if (const auto* data = std::get_if<0>(&pixels); data != nullptr && data->size() != bytes) {
        return invalid("data has ", data->size(), " bytes, but ", dtype, " of shape ", shape,
                       " has ", bytes);
    }
    if (const auto* buffer = std::get_if<Buffer>(&pixels);
        buffer != nullptr && buffer->offset % size_of(dtype) != 0) {
        return invalid("buffer offset ", buffer->offset, " is not a multiple of the size of ",
                       dtype);
    }
    return {};
}

/// Host order goes straight into the texture if it is the texel order. Otherwise it is staged one
/// element to a texel, and the GPU repacks it.
Result<void> fill(gl::Device& device, const Tensor& tensor, const gl::Pixels& pixels) {
    const auto& state = *ops::Access::state(tensor);
    if (!state.texture) {
        return {};
    }
    if (const auto* buffer = std::get_if<Buffer>(&pixels)) {
        if (auto checked = gl::check_buffer(device.gl(), *buffer, tensor.bytes()); !checked) {
            return checked;
        }
    }
    if (is_channels_last(state.shape) && !state.storage.has_spare_lanes()) {
        gl::write_texels(device.gl(), *state.texture, state.storage.texels(), pixels);
        return {};
    }
    const auto elements = state.shape.elements();
    const auto dense = dense_storage(elements, 1, tensor.dtype(), device.capabilities());
    const auto staging = dense ? device.acquire(dense->texture) : dense.error();
    if (!staging) {
        return staging.error();
    }
    gl::write_texels(device.gl(), **staging, elements, pixels);
    return ops::draw_once(device, shader::describe_repack({*dense}, state.ordered()), *staging,
                          state.texture);
}

Result<Tensor> upload_from(const BackendPtr& backend, const Shape& shape, DType dtype,
                           const gl::Pixels& pixels) {
    if (auto checked = check_tensor(shape, dtype, "tensor"); !checked) {
        return checked.error();
    }
    if (auto checked = check_source(shape, dtype, pixels); !checked) {
        return checked.error();
    }
    return ops::guarded(backend, [&]() -> Result<Tensor> {
        auto tensor = ops::allocate_tensor(backend, shape, dtype);
        if (auto filled = tensor ? fill(*backend->device, *tensor, pixels) : tensor.error();
            !filled) {
            return filled.error();
        }
        return tensor;
    });
}

Result<void> refill_from(const BackendPtr& backend, const Tensor& tensor, DType dtype,
                         const gl::Pixels& pixels) {
    const auto state = ops::own_tensor(backend, tensor, "tensor");
    if (!state) {
        return state.error();
    }
    if (dtype != tensor.dtype()) {
        return invalid("data is ", dtype, ", but the tensor is ", tensor.dtype());
    }
    if (auto checked = ops::check_writable(**state, "tensor"); !checked) {
        return checked;
    }
    if (auto checked = check_source(tensor.shape(), dtype, pixels); !checked) {
        return checked;
    }
    return ops::guarded(backend, [&] { return fill(*backend->device, tensor, pixels); });
}

} // namespace

Result<Tensor> Backend::allocate(const Shape& shape, DType dtype) {
    return ops::allocate_tensor(state_, shape, dtype);
}

Result<Tensor> Backend::upload(const Shape& shape, DType dtype, std::span<const std::byte> data) {
    return upload_from(state_, shape, dtype, data);
}

Result<Tensor> Backend::upload(const Shape& shape, DType dtype, const Buffer& buffer) {
    return upload_from(state_, shape, dtype, buffer);
}

Result<void> Backend::refill(const Tensor& tensor, DType dtype, std::span<const std::byte> data) {
    return refill_from(state_, tensor, dtype, data);
}

Result<void> Backend::refill(const Tensor& tensor, const Buffer& buffer) {
    return refill_from(state_, tensor, tensor.dtype(), buffer);
}

} // namespace fragpool
