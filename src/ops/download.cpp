#include "core/error.hpp"
#include "gl/transfer.hpp"
#include "ops/job.hpp"
#include "plan/host_order.hpp"

namespace fragpool {

struct detail::ReadbackState {
    std::weak_ptr<BackendState> backend;
    DType dtype;
    std::size_t bytes;
    std::optional<gl::Download> download; ///< Unset for an empty tensor.
};

namespace {

Result<void> check_room(std::span<std::byte> out, std::size_t bytes) {
    if (out.size() != bytes) {
        return invalid("out has {} bytes, but the tensor has {}", out.size(), bytes);
    }
    return {};
}

Result<gl::Download> start_download(const ops::BackendPtr& backend, const Tensor& tensor) {
    auto& device = *backend->device;
    auto plan = plan::plan_pack_bytes(ops::Access::state(tensor)->type(), backend->cost_model);
    const auto words = TRY(ops::allocate_dense(backend, plan.slots[plan.outputs.front().slot],
                                               gl::TextureManager::Use::readback));
    TRY(ops::run_once(backend, std::move(plan), {.input = tensor, .output = words}));
    const auto& staging = ops::Access::state(words)->contents->texture;
    return device.with_all_memory([&] { return gl::Download::start(device.context(), staging); });
}

} // namespace

Result<Readback> Backend::download_async(const Tensor& tensor) {
    TRY(ops::own_tensor(state_, tensor, "tensor"));
    const auto guard = TRY(ops::enter(state_));
    auto readback = std::make_unique<detail::ReadbackState>(
        detail::ReadbackState{state_, tensor.dtype(), tensor.bytes(), {}});
    if (readback->bytes > 0) {
        readback->download = TRY(start_download(state_, tensor));
    }
    return ops::Access::make<Readback>(std::move(readback));
}

Result<void> Backend::download(const Tensor& tensor, std::span<std::byte> out) {
    TRY(ops::own_tensor(state_, tensor, "tensor"));
    TRY(check_room(out, tensor.bytes()));
    const auto guard = TRY(ops::enter(state_));
    const auto readback = TRY(download_async(tensor));
    return readback.read(out);
}

Readback::Readback() = default;
Readback::Readback(Readback&&) noexcept = default;
Readback& Readback::operator=(Readback&&) noexcept = default;
Readback::~Readback() = default;

bool Readback::ready() const {
    // With an error, `read` does not wait either.
    const auto backend = state_ ? state_->backend.lock() : nullptr;
    if (!backend || !state_->download) {
        return true;
    }
    const auto guard = backend->device->visit();
    return !guard || state_->download->has_arrived(backend->device->gl());
}

Result<void> Readback::read(std::span<std::byte> out) const {
    const auto backend = state_ ? state_->backend.lock() : nullptr;
    TRY(ops::check_alive(backend));
    TRY(check_room(out, state_->bytes));
    const auto guard = TRY(ops::enter(backend));
    if (!state_->download) {
        return {};
    }
    TRY(state_->download->copy_to(backend->device->context(), out));
    return backend->device->check_finished();
}

Result<std::size_t> Readback::count_as(DType dtype) const {
    if (!state_) {
        return ops::backend_gone();
    }
    if (dtype != state_->dtype) {
        return invalid("the elements were asked for as {}, but they are {}", dtype, state_->dtype);
    }
    return state_->bytes / size_of(dtype);
}

} // namespace fragpool
