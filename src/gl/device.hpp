#pragma once

#include "gl/context.hpp"
#include "gl/draw.hpp"
#include "gl/host_state.hpp"
#include "gl/program_cache.hpp"
#include "gl/texture_manager.hpp"

namespace fragpool::gl {

class Device;

/// While one lives, the device's context is current and the GL state is the device's.
/// Guards nest, and only the outermost saves and restores.
class Guard {
public:
    Guard(Guard&& other) noexcept
        : device_(std::exchange(other.device_, nullptr)),
          activation_(std::move(other.activation_)) {}
    Guard& operator=(Guard&&) = delete;
    ~Guard();

private:
    friend class Device;
    Guard(Device& device, Activation activation)
        : device_(&device), activation_(std::move(activation)) {}

    Device* device_;
    Activation activation_;
};

/// One context, and everything that the library keeps in it.
class Device {
public:
    static Result<std::unique_ptr<Device>> create(Context context, const BackendOptions& options,
                                                  std::string_view vertex_source);

    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device();

    const Capabilities& capabilities() const { return capabilities_; }
    Dispatch dispatch() const { return dispatch_; }
    Counters counters() const;

    Result<Guard> enter();

    // The rest need a guard.

    const Driver& driver() const { return driver_; }
    const Api& gl() const { return driver_.gl; }

    Result<TexturePtr> acquire(const TextureSpec& spec,
                               TextureManager::Use use = TextureManager::Use::tensor) {
        return textures_->acquire(driver_, spec, use);
    }
    Result<Program*> program(const ProgramSource& source) {
        return programs_->get(driver_, source);
    }
    void run(const Draw& draw);
    void trim();

private:
    friend class Guard;
    Device(Context context, const Api& gl, const BackendOptions& options);
    Result<void> initialise(const BackendOptions& options, std::string_view vertex_source);
    void bind_fixed_objects() const;
    void leave();

    Context context_;
    Driver driver_;
    Dispatch dispatch_;
    Capabilities capabilities_;
    std::shared_ptr<TextureManager> textures_;
    std::optional<ProgramCache> programs_;
    Object vertex_array_;
    Object nearest_sampler_;

    std::optional<HostState> host_;
    int guards_ = 0;
    std::uint64_t passes_ = 0;
};

} // namespace fragpool::gl
