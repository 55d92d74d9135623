#include "core/error.hpp"
#include "gl/headless.hpp"
#include "ops/backend_state.hpp"
#include "shader/compose.hpp"

namespace fragpool {

struct detail::ScopeState {
    ops::BackendPtr backend; ///< Outlives the guard, even if the `Backend` does not.
    gl::Guard guard;
};

namespace {

Result<Backend> create_backend(Result<gl::Context> (*make_context)(),
                               const BackendOptions& options) {
    constexpr int least_texture_size = 64;
    if (options.max_texture_size.value_or(least_texture_size) < least_texture_size) {
        return invalid("max-texture-size ", *options.max_texture_size, " is below ",
                       least_texture_size);
    }
    if (options.dispatch != Dispatch::fragment && options.dispatch != Dispatch::compute) {
        return invalid("dispatch ", static_cast<int>(options.dispatch), " is unknown");
    }
    auto context = make_context();
    if (!context) {
        return context.error();
    }
    auto device = gl::Device::create(std::move(*context), options, shader::vertex_source());
    if (!device) {
        return device.error();
    }
    const auto model =
        plan::cost_model_for((*device)->capabilities().device_class, options.dispatch);
    return ops::Access::make<Backend>(
        std::make_shared<detail::BackendState>(detail::BackendState{std::move(*device), model}));
}

} // namespace

Error ops::backend_gone() {
    return fail(
        ErrorCode::invalid_state,
        "the object has no backend: it is empty or moved from, or the backend is destroyed");
}

Result<Backend> Backend::headless(const BackendOptions& options) {
    return create_backend(gl::create_headless_context, options);
}

Result<Backend> Backend::attach(const BackendOptions& options) {
    return create_backend(gl::Context::current, options);
}

Scope::Scope() = default;
Scope::Scope(Scope&&) noexcept = default;
Scope& Scope::operator=(Scope&&) noexcept = default;
Scope::~Scope() = default;

Result<Scope> Backend::scope() {
    auto guard = state_ ? state_->device->enter() : ops::backend_gone();
    if (!guard) {
        return guard.error();
    }
    guard->give_up_turn();
    return ops::Access::make<Scope>(
        std::make_unique<detail::ScopeState>(detail::ScopeState{state_, std::move(*guard)}));
}

Result<void> Backend::finish() {
    return ops::guarded(state_, [&] {
        const auto& api = state_->device->gl();
        api.Finish();
        return gl::is_lost(api) ? gl::lost_context() : Result<void>{};
    });
}

Result<void> Backend::trim() {
    return ops::guarded(state_, [&] {
        state_->device->trim();
        return Result<void>{};
    });
}

const Capabilities& Backend::info() const {
    static const Capabilities none;
    return state_ ? state_->device->capabilities() : none;
}

Counters Backend::counters() const {
    return state_ ? state_->device->counters() : Counters{};
}

} // namespace fragpool
