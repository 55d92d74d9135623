#include "gl/device.hpp"

#include "core/error.hpp"
#include "gl/capabilities.hpp"
#include "gl/texture_parameters.hpp"

namespace fragpool::gl {

Guard::~Guard() {
    if (device_ != nullptr) {
        if (!turn_) {
            turn_ = device_->turn();
        }
        device_->leave();
    }
}

void Guard::give_up_turn() {
    turn_ = {};
}

Device::Device(PlatformPtr platform, Context context, const BackendOptions& options)
    : platform_(std::move(platform)), context_(std::move(context)), dispatch_(options.dispatch),
      textures_(std::make_shared<TextureManager>(options.pool_budget, options.memory_limit)) {}

Result<std::unique_ptr<Device>> Device::create(PlatformPtr platform, const BackendOptions& options,
                                               std::string vertex_source) {
    const auto turn = wait_for_turn(); // The driver is not known yet.
    std::unique_ptr<Device> device;    // Holds the platform for longer than the activation lasts.
    const auto activation = TRY(Activation::of(*platform));
    const auto gl = TRY(load_api(options.loader ? options.loader : [&](const char* name) {
        return platform->find_function(name);
    }));
    if (options.dispatch == Dispatch::compute && gl.ES_VERSION_3_1 == 0) {
        return fail(
            ErrorCode::unsupported,
            ".dispatch Dispatch::compute needs OpenGL ES 3.1, and this driver has only 3.0");
    }
    const auto driver = Driver::of(gl);
    device.reset(new Device(std::move(platform), {gl, choose_quirks(driver, options)}, options));
    TRY(device->initialise(driver, options, std::move(vertex_source)));
    return device;
}

Result<void> Device::initialise(const Driver& driver, const BackendOptions& options,
                                std::string vertex_source) {
    const auto guard = TRY(enter());
    capabilities_ = TRY(query_capabilities(context_, driver, options.max_texture_size));
    programs_.emplace(std::move(vertex_source), options.programs, capabilities_);

    vertex_array_ = context_.generate(ObjectKind::vertex_array);
    nearest_sampler_ = context_.generate(ObjectKind::sampler);
    if (!vertex_array_ || !nearest_sampler_) {
        return allocation_failure(gl(), "a vertex array and a sampler");
    }
    set_plain_sampling(gl(), nearest_sampler_.name());
    bind_fixed_objects();
    context_.label(vertex_array_, "no attributes");
    context_.label(nearest_sampler_, "nearest");
    return {};
}

Device::~Device() {
    last_turn_ = turn();
    if (const auto activation = Activation::of(*platform_)) {
        context_.registry->delete_all(gl());
    }
}

Turn Device::turn() const {
    return quirks().racing_contexts ? wait_for_turn() : Turn();
}

Result<Guard> Device::enter() {
    auto taken = turn();
    auto activation = TRY(Activation::of(*platform_));
    context_.registry->delete_released(gl());
    if (guards_ == 0) {
        if (is_lost(gl())) {
            return lost_context();
        }
        TRY(check_host_state(gl()));
        host_.emplace(context_, dispatch_);
        bind_fixed_objects();
    }
    ++guards_;
    return Guard(*this, std::move(taken), std::move(activation));
}

void Device::bind_fixed_objects() const {
    gl().BindVertexArray(vertex_array_.name());
    for (GLuint unit = 0; unit < max_inputs; ++unit) {
        gl().BindSampler(unit, nearest_sampler_.name());
    }
}

void Device::leave() {
    // A scope can end under another context, which is not ours to write to.
    if (--guards_ == 0 && platform_->is_current()) {
        host_->restore();
        context_.registry->delete_released(gl());
    }
}

void Device::run(const Draw& draw) {
    execute(context_, draw);
    ++passes_;
}

void Device::trim() {
    textures_->trim();
    context_.registry->delete_released(gl());
}

Counters Device::counters() const {
    Counters counters{.passes = passes_};
    programs_->report(counters);
    textures_->report(counters);
    return counters;
}

} // namespace fragpool::gl
