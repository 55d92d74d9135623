#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "gl/transfer.hpp"
#include "ops/draws.hpp"
#include "ops/tensor_state.hpp"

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
        return invalid("out has ", out.size(), " bytes, but the tensor has ", bytes);
    }
    return {};
}

Result<gl::Download> start_download(gl::Device& device, const Tensor& tensor) {
    constexpr std::int64_t texel_bytes = 16;
    const auto& state = *ops::Access::state(tensor);
    const auto words =
        dense_storage(ceil_div(static_cast<std::int64_t>(tensor.bytes()), texel_bytes), 4,
                      DType::i32, device.capabilities());
    const auto staging =
        words ? device.acquire(words->texture, gl::TextureManager::Use::readback) : words.error();
    if (!staging) {
        return staging.error();
    }
    const auto packed = ops::draw_once(device, shader::describe_pack_bytes(state.ordered(), *words),
                                       state.texture, *staging);
    return packed ? gl::Download::start(device.driver(), *staging) : packed.error();
}

} // namespace

Result<Readback> Backend::download_async(const Tensor& tensor) {
    if (auto own = ops::own_tensor(state_, tensor, "tensor"); !own) {
        return own.error();
    }
    return ops::guarded(state_, [&]() -> Result<Readback> {
        auto readback = std::make_unique<detail::ReadbackState>(
            detail::ReadbackState{state_, tensor.dtype(), tensor.bytes(), {}});
        if (readback->bytes > 0) {
            auto download = start_download(*state_->device, tensor);
            if (!download) {
                return download.error();
            }
            readback->download = std::move(*download);
        }
        return ops::Access::make<Readback>(std::move(readback));
    });
}

Result<void> Backend::download(const Tensor& tensor, std::span<std::byte> out) {
    const auto own = ops::own_tensor(state_, tensor, "tensor");
    if (auto checked = own ? check_room(out, tensor.bytes()) : own.error(); !checked) {
        return checked;
    }
    return ops::guarded(state_, [&] {
        const auto readback = download_async(tensor);
        return readback ? readback->read(out) : readback.error();
    });
}

Readback::Readback() = default;
Readback::Readback(Readback&&) noexcept = default;
Readback& Readback::operator=(Readback&&) noexcept = default;
Readback::~Readback() = default;

bool Readback::ready() const {
    const auto backend = state_ ? state_->backend.lock() : nullptr;
    const auto arrived = ops::guarded(backend, [&] {
        return state_->download ? state_->download->arrived(backend->device->gl(), 0) : true;
    });
    return arrived.value_or(true); // `read` reports the error.
}

Result<void> Readback::read(std::span<std::byte> out) const {
    const auto backend = state_ ? state_->backend.lock() : nullptr;
    if (auto checked = backend ? check_room(out, state_->bytes) : ops::backend_gone(); !checked) {
        return checked;
    }
    return ops::guarded(backend, [&] {
        return state_->download ? state_->download->copy_to(backend->device->gl(), out)
                                : Result<void>{};
    });
}

Result<std::size_t> Readback::count_as(DType dtype) const {
    if (!state_) {
        return ops::backend_gone();
    }
    if (dtype != state_->dtype) {
        return invalid("the elements were asked for as ", dtype, ", but they are ", state_->dtype);
    }
    return state_->bytes / size_of(dtype);
}

} // namespace fragpool
