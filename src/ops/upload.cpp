#include "core/checks.hpp"
#include "core/error.hpp"
#include "gl/transfer.hpp"
#include "ops/tensor_state.hpp"
#include "plan/host_order.hpp"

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
        return invalid("buffer .offset ", buffer->offset, " is not a multiple of the size of ",
                       dtype);
    }
    return {};
}

/// Host order goes straight into the texture if it is the texel order. Otherwise it is staged one
/// element to a texel, and the GPU repacks it.
Result<void> fill(ops::BackendState& backend, const Tensor& tensor, const gl::Pixels& pixels) {
    auto& device = *backend.device;
    const auto& state = *ops::Access::state(tensor);
    if (!state.texture) {
        return {};
    }
    if (const auto* buffer = std::get_if<Buffer>(&pixels)) {
        TRY(gl::check_buffer(device.context(), *buffer, tensor.bytes()));
    }
    if (is_channels_last(state.shape) && !state.storage.has_spare_lanes()) {
        gl::write_texels(device.context(), *state.texture, state.storage.view.texels(), pixels);
        return {};
    }
    const auto elements = state.shape.elements();
    const auto dense = TRY(dense_storage(elements, 1, tensor.dtype(), device.capabilities()));
    const auto staging = TRY(device.acquire(dense.texture()));
    gl::write_texels(device.context(), *staging, elements, pixels);
    return ops::run_script(backend, plan::repack_script({1, elements}, state.shape),
                           {dense, staging}, state);
}

Result<Tensor> upload_from(const BackendPtr& backend, const Shape& shape, DType dtype,
                           const gl::Pixels& pixels) {
    TRY(check_tensor(shape, dtype, "tensor"));
    TRY(check_source(shape, dtype, pixels));
    const auto guard = TRY(ops::enter(backend));
    auto tensor = TRY(ops::allocate_tensor(backend, shape, dtype));
    TRY(fill(*backend, tensor, pixels));
    return tensor;
}

Result<void> refill_from(const BackendPtr& backend, const Tensor& tensor, DType dtype,
                         const gl::Pixels& pixels) {
    const auto* state = TRY(ops::own_tensor(backend, tensor, "tensor"));
    if (dtype != tensor.dtype()) {
        return invalid("data is ", dtype, ", but the tensor is ", tensor.dtype());
    }
    TRY(ops::check_writable(*state, "tensor"));
    TRY(check_source(tensor.shape(), dtype, pixels));
    const auto guard = TRY(ops::enter(backend));
    return fill(*backend, tensor, pixels);
}

} // namespace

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
