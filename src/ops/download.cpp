#include "core/error.hpp"
#include "gl/transfer.hpp"
#include "ops/job.hpp"
#include "plan/host_order.hpp"

namespace fragpool {

struct detail::ReadbackState {
    std::weak_ptr<BackendState> backend;
    std::vector<TensorType> types{};
    std::optional<gl::Download> download{}; ///< Unset if all the tensors are empty.
};

namespace {

std::size_t bytes_of(const TensorType& type) {
    return static_cast<std::size_t>(type.shape.elements()) * size_of(type.dtype);
}

Result<void> check_room(std::span<std::byte> out, std::size_t bytes) {
    if (out.size() != bytes) {
        return invalid("out has {} bytes, but the tensor has {}", out.size(), bytes);
    }
    return {};
}

Result<const TensorType*> type_at(const detail::ReadbackState* readback, std::size_t index) {
    if (readback == nullptr) {
        return ops::backend_gone();
    }
    if (index >= readback->types.size()) {
        return invalid("index {} is out of range: the readback has {} tensors", index,
                       readback->types.size());
    }
    return &readback->types[index];
}

/// A texture with the tensor's bytes in host order. Null for an empty tensor.
Result<gl::TexturePtr> packed(const ops::BackendPtr& backend, const Tensor& tensor) {
    if (tensor.bytes() == 0) {
        return gl::TexturePtr();
    }
    auto plan = plan::plan_pack_bytes(ops::Access::state(tensor)->type(), backend->cost_model);
    const auto words = TRY(ops::allocate_dense(backend, plan.slots[plan.outputs.front().slot],
                                               gl::TextureManager::Use::readback));
    TRY(ops::run_once(backend, std::move(plan), {.input = tensor, .output = words}));
    return ops::Access::state(words)->contents->texture;
}

} // namespace

Result<Readback> Backend::download_async(const Tensor& tensor) {
    return download_async(std::vector<Tensor>(1, tensor));
}

Result<Readback> Backend::download_async(const std::vector<Tensor>& tensors) {
    TRY(ops::check_not_recording(state_, "a download"));
    auto readback = std::make_unique<detail::ReadbackState>(detail::ReadbackState{state_});
    for (const auto& tensor : tensors) {
        const auto* state = TRY(ops::own_tensor(state_, tensor, "tensor"));
        readback->types.push_back(state->type());
    }
    const auto guard = TRY(ops::enter(state_));
    std::vector<gl::TexturePtr> textures(tensors.size());
    for (std::size_t i = 0; i < tensors.size(); ++i) {
        textures[i] = TRY(packed(state_, tensors[i]));
    }
    if (std::count(textures.begin(), textures.end(), nullptr) < std::ssize(textures)) {
        auto& device = *state_->device;
        readback->download = TRY(device.with_all_memory(
            [&] { return gl::Download::start(device.context(), textures); }));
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

Result<void> Readback::read(std::span<std::byte> out, std::size_t index) const {
    const auto backend = state_ ? state_->backend.lock() : nullptr;
    TRY(ops::check_alive(backend));
    const auto* type = TRY(type_at(state_.get(), index));
    TRY(check_room(out, bytes_of(*type)));
    const auto guard = TRY(ops::enter(backend));
    if (out.empty()) {
        return {};
    }
    TRY(state_->download->copy_to(backend->device->context(), index, out));
    return backend->device->check_finished();
}

Result<std::size_t> Readback::count_as(DType dtype, std::size_t index) const {
    const auto* type = TRY(type_at(state_.get(), index));
    if (dtype != type->dtype) {
        return invalid("the elements were asked for as {}, but they are {}", dtype, type->dtype);
    }
    return static_cast<std::size_t>(type->shape.elements());
}

} // namespace fragpool
