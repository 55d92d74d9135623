// Downloads, to host memory and to buffers.

#include "core/error.hpp"
#include "gl/textures/app_buffer.hpp"
#include "ops/pipelines/recording.hpp"

namespace fragpool {

struct detail::ReadbackState {
    std::weak_ptr<BackendState> backend;
    std::vector<TensorType> types{};
    std::vector<gl::Doubts> doubts{};
    std::optional<gl::Download> download{}; ///< Unset if all the tensors are empty.
};

namespace {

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

/// The bytes of a tensor that has some, in host order.
Result<Tensor> packed(const ops::BackendPtr& backend, const Tensor& tensor) {
    auto [plan, words] = TRY(ops::prepare_emptying(backend, tensor));
    TRY(ops::submit(backend, std::move(plan), {.input = tensor, .output = words}));
    return words;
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
    readback->doubts.resize(tensors.size());
    for (std::size_t i = 0; i < tensors.size(); ++i) {
        if (tensors[i].bytes() > 0) {
            const auto words = TRY(packed(state_, tensors[i]));
            textures[i] = ops::state_of(words).texture();
            readback->doubts[i] = ops::state_of(words).contents().doubts;
        }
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

Result<void> Backend::download(const Tensor& tensor, const Buffer& buffer) {
    TRY(ops::own_tensor(state_, tensor, "tensor"));
    const auto guard = TRY(ops::enter(state_));
    const auto& context = state_->device->context();
    TRY(gl::check_buffer(context, buffer, tensor.bytes()));
    if (tensor.bytes() == 0) {
        return {};
    }
    const ops::Export exported{TRY(packed(state_, tensor)), {buffer, tensor.bytes()}};
    const auto recording = state_->recording.lock();
    if (!recording) {
        return exported.run(context);
    }
    TRY(exported.prepare(context));
    recording->exports.push_back(exported);
    return {};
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
    const auto guard = backend->device->guards().visit();
    return !guard || state_->download->has_arrived(backend->device->gl());
}

Result<void> Readback::read(std::span<std::byte> out, std::size_t index) const {
    const auto backend = state_ ? state_->backend.lock() : nullptr;
    TRY(ops::check_alive(backend));
    const auto* type = TRY(type_at(state_.get(), index));
    TRY(check_room(out, type->bytes()));
    const auto guard = TRY(ops::enter(backend));
    if (out.empty()) {
        return {};
    }
    TRY(state_->download->copy_to(backend->device->context(), index, out));
    TRY(backend->device->check_finished());
    return state_->doubts[index].check();
}

Result<std::size_t> Readback::count_as(DType dtype, std::size_t index) const {
    const auto* type = TRY(type_at(state_.get(), index));
    if (dtype != type->dtype) {
        return invalid("the elements were asked for as {}, but they are {}", dtype, type->dtype);
    }
    return static_cast<std::size_t>(type->shape.elements());
}

} // namespace fragpool
