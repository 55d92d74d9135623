// Making a backend, with the cost models of its device, and its housekeeping.

#include "ops/backend/backend.hpp"
#include "core/error.hpp"
#include "gl/blend_probe.hpp"
#include "plan/teams.hpp"
#include "shader/kernels/generator.hpp"

namespace fragpool {

struct detail::ScopeState {
    std::weak_ptr<BackendState> backend;
    std::shared_ptr<gl::ScopeTicket> ticket;

    ~ScopeState() {
        if (ticket && ticket->thread != std::this_thread::get_id()) {
            ticket->abandoned = true;
        } else if (const auto alive = backend.lock()) {
            alive->device->guards().end_scope(*ticket);
        }
    }
};

namespace {

Result<void> check_options(const BackendOptions& options) {
    constexpr int least_texture_size = 64;
    if (options.max_texture_size.value_or(least_texture_size) < least_texture_size) {
        return invalid("{} is below {}", spell("max_texture_size", *options.max_texture_size),
                       least_texture_size);
    }
    if (enumeration<Dispatch>[options.dispatch].empty()) {
        return invalid("{} is unknown", spell("dispatch", options.dispatch));
    }
    return gl::check_quirk_names(options);
}

/// The dispatch to use untuned, and then the others that a tuning may take.
std::vector<Dispatch> dispatches_for(const BackendOptions& options, const gl::Device& device) {
    using enum Dispatch;
    if (options.dispatch != automatic) {
        return {options.dispatch};
    }
    // An engine that tracks GL state itself would not know of the image units.
    if (!device.capabilities().compute || !options.restore_state) {
        return {fragment};
    }
    return device.prefers_compute() ? std::vector{automatic, fragment, compute}
                                    : std::vector{fragment, compute};
}

plan::CostModel model_of(const gl::Device& device, Dispatch dispatch) {
    const auto& driver = device.capabilities();
    auto model = plan::cost_model_for(driver.device_class, dispatch);
    model.has_teams = model.has_teams && plan::can_have_teams(driver, device.largest_group());
    model.fragment_penalty = device.gl().NV_image_formats != 0 ? 1 : model.fragment_penalty;
    model.blends_closely = !device.quirks().coarse_blends;
    model.blends_exactly = !device.quirks().inexact_blends;
    return model;
}

/// The grade is stored as a tuning is, so that a later launch need not probe.
Result<void> grade_blends(gl::Device& device, ops::TuningStore& store,
                          const BackendOptions& options) {
    constexpr std::size_t grades = 3;
    const auto guard = TRY(device.guards().enter());
    auto grade = store.recall("blends", grades);
    if (!grade) {
        grade = static_cast<std::size_t>(TRY(
            gl::probe_blends(device.context(), shader::blend_probe(), shader::vertex_source())));
        store.keep("blends", *grade);
    }
    device.note_blends(static_cast<gl::BlendGrade>(*grade), options);
    return {};
}

Result<Backend> create_backend(gl::PlatformPtr platform, const BackendOptions& options) {
    auto device = TRY(gl::Device::create(std::move(platform), options, shader::vertex_source()));
    const auto& driver = device->capabilities();
    const auto dispatches = dispatches_for(options, *device);
    ops::TuningStore tuning_store(
        options.programs,
        fmt::format("{}\n{}\n{}\n{}\n{}\n{} rivals\n", driver.vendor, driver.renderer,
                    driver.version, driver.max_texture_size, version(), dispatches.size() - 1));
    if (!gl::forces_blends(options)) {
        TRY(grade_blends(*device, tuning_store, options));
    }
    const auto model = model_of(*device, dispatches.front());
    std::vector<plan::CostModel> rivals;
    for (const auto dispatch : std::span(dispatches).subspan(1)) {
        rivals.push_back(model_of(*device, dispatch));
    }
    const bool in_background =
        options.compile_in_background && device->gl().KHR_parallel_shader_compile != 0;
    const bool may_compute =
        driver.compute && options.dispatch != Dispatch::fragment && options.restore_state;
    return ops::Access::make<Backend>(std::make_shared<ops::BackendState>(
        ops::BackendState{std::move(device), model, std::move(rivals), std::move(tuning_store),
                          in_background, may_compute}));
}

} // namespace

std::string_view version() {
    static const auto text = fmt::format("{}.{}.{}", FRAGPOOL_VERSION_MAJOR, FRAGPOOL_VERSION_MINOR,
                                         FRAGPOOL_VERSION_PATCH);
    return text;
}

Error ops::backend_gone() {
    return fail(
        ErrorCode::invalid_state,
        "the object has no backend: it is empty or moved from, or the backend is destroyed");
}

Result<void> ops::check_alive(const BackendPtr& backend) {
    if (!backend) {
        return backend_gone();
    }
    return {};
}

Result<void> ops::check_not_recording(const BackendPtr& backend, std::string_view what) {
    TRY(check_alive(backend));
    if (!backend->recording.expired()) {
        return fail(ErrorCode::invalid_state,
                    "{} cannot be recorded: finish the recorder first, or let go of it", what);
    }
    return {};
}

Result<gl::Guard> ops::enter(const BackendPtr& backend) {
    TRY(check_alive(backend));
    return backend->device->guards().enter();
}

Result<Backend> Backend::headless(const BackendOptions& options) {
    TRY(check_options(options));
    if (options.is_current) {
        return invalid("{} conflicts with headless, which makes a context of its own",
                       spell("is_current"));
    }
    auto platform = TRY(gl::headless_platform());
    return create_backend(std::move(platform), options);
}

Result<Backend> Backend::attach(const BackendOptions& options) {
    TRY(check_options(options));
    auto platform =
        TRY(options.is_current ? gl::callback_platform(options) : gl::current_platform());
    return create_backend(std::move(platform), options);
}

Scope::Scope() = default;
Scope::Scope(Scope&&) noexcept = default;
Scope& Scope::operator=(Scope&&) noexcept = default;
Scope::~Scope() = default;

Result<Scope> Backend::scope() {
    TRY(ops::check_alive(state_));
    auto scope = std::make_unique<detail::ScopeState>();
    scope->ticket = TRY(state_->device->guards().begin_scope());
    scope->backend = state_;
    return ops::Access::make<Scope>(std::move(scope));
}

Result<void> Backend::finish() {
    const auto guard = TRY(ops::enter(state_));
    state_->device->gl().Finish();
    if (state_->device->context().is_lost()) {
        return gl::lost_context();
    }
    return state_->device->check_finished();
}

Result<void> Backend::trim() {
    const auto guard = TRY(ops::enter(state_));
    state_->programs.trim();
    state_->device->trim();
    return {};
}

const Capabilities& Backend::info() const {
    static const Capabilities none;
    return state_ ? state_->device->capabilities() : none;
}

Counters Backend::counters() const {
    return state_ ? state_->device->counters() : Counters{};
}

std::vector<Quirk> Backend::quirks() const {
    return gl::list_quirks(state_ ? state_->device->quirks() : Quirks{});
}

} // namespace fragpool
