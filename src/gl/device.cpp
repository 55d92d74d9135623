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

Device::Device(Context context, const Api& gl, const BackendOptions& options)
    : context_(std::move(context)), driver_{gl}, dispatch_(options.dispatch),
      textures_(std::make_shared<TextureManager>(options.pool_budget, options.memory_limit)) {}

Result<std::unique_ptr<Device>> Device::create(Context context, const BackendOptions& options,
                                               std::string_view vertex_source) {
    const auto turn = wait_for_turn(); // The driver is not known yet.
    const auto activation = context.activate();
    const auto gl = activation ? load_api(options.loader) : activation.error();
    if (!gl) {
        return gl.error();
    }
    if (options.dispatch == Dispatch::compute && gl->ES_VERSION_3_1 == 0) {
        return fail(ErrorCode::unsupported,
                    "dispatch compute needs OpenGL ES 3.1, and this driver has only 3.0");
    }
    std::unique_ptr<Device> device(new Device(std::move(context), *gl, options));
    if (auto ready = device->initialise(options, vertex_source); !ready) {
        return ready.error();
    }
    return device;
}

Result<void> Device::initialise(const BackendOptions& options, std::string_view vertex_source) {
    const auto guard = enter();
    auto capabilities =
        guard ? query_capabilities(driver_, options.max_texture_size) : guard.error();
    if (!capabilities) {
        return capabilities.error();
    }
    capabilities_ = std::move(*capabilities);
    programs_.emplace(vertex_source, options.programs, capabilities_);

    vertex_array_ = driver_.generate(ObjectKind::vertex_array);
    nearest_sampler_ = driver_.generate(ObjectKind::sampler);
    if (!vertex_array_ || !nearest_sampler_) {
        return allocation_failure(gl(), "a vertex array and a sampler");
    }
    set_plain_sampling(gl(), nearest_sampler_.name());
    return {};
}

Device::~Device() {
    last_turn_ = turn();
    if (const auto activation = context_.activate()) {
        driver_.registry->delete_all(gl());
    }
}

Turn Device::turn() const {
    return capabilities_.device_class == DeviceClass::software ? wait_for_turn() : Turn();
}

Result<Guard> Device::enter() {
    auto taken = turn();
    auto activation = context_.activate();
    if (!activation) {
        return activation.error();
    }
    driver_.registry->delete_released(gl());
    if (guards_ == 0) {
        if (is_lost(gl())) {
            return lost_context();
        }
        if (auto workable = check_host_state(gl()); !workable) {
            return workable.error();
        }
        host_.emplace(gl(), dispatch_);
        bind_fixed_objects();
    }
    ++guards_;
    return Guard(*this, std::move(taken), std::move(*activation));
}

void Device::bind_fixed_objects() const {
    gl().BindVertexArray(vertex_array_.name());
    for (GLuint unit = 0; unit < max_inputs; ++unit) {
        gl().BindSampler(unit, nearest_sampler_.name());
    }
}

void Device::leave() {
    // A scope can end under another context, which is not ours to write to.
    if (--guards_ == 0 && context_.is_current()) {
        host_->restore();
        driver_.registry->delete_released(gl());
    }
}

void Device::run(const Draw& draw) {
    execute(gl(), draw, capabilities_.device_class);
    ++passes_;
}

void Device::trim() {
    textures_->trim();
    driver_.registry->delete_released(gl());
}

Counters Device::counters() const {
    Counters counters{.passes = passes_};
    programs_->report(counters);
    textures_->report(counters);
    return counters;
}

} // namespace fragpool::gl
