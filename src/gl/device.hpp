#pragma once

#include "gl/draw.hpp"
#include "gl/host_state.hpp"
#include "gl/platform.hpp"
#include "gl/program_loader.hpp"
#include "gl/quirks.hpp"
#include "gl/texture_manager.hpp"
#include "gl/turn.hpp"

namespace fragpool::gl {

class Device;

/// While one lives, the device's context is current and the GL state is the device's.
/// Guards nest, and only the outermost saves and restores.
class Guard {
public:
    Guard(Guard&& other) noexcept
        : device_(std::exchange(other.device_, nullptr)), turn_(std::move(other.turn_)),
          activation_(std::move(other.activation_)) {}
    Guard& operator=(Guard&&) = delete;
    ~Guard();

    /// For a guard that outlasts its call: other backends need not wait until it ends.
    void give_up_turn();

private:
    friend class Device;
    Guard(Device& device, Turn turn, Activation activation)
        : device_(&device), turn_(std::move(turn)), activation_(std::move(activation)) {}

    Device* device_;
    Turn turn_; ///< Ends after the activation, since switching contexts flushes.
    Activation activation_;
};

/// One context, and everything that the library keeps in it.
class Device {
public:
    static Result<std::unique_ptr<Device>>
    create(PlatformPtr platform, const BackendOptions& options, std::string vertex_source);

    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device();

    const Capabilities& capabilities() const { return capabilities_; }
    Dispatch dispatch() const { return dispatch_; }
    const Quirks& quirks() const { return context_.quirks; }
    Counters counters() const;

    Result<Guard> enter();

    // The rest need a guard.

    const Context& context() const { return context_; }
    const Api& gl() const { return context_.gl; }

    Result<TexturePtr> acquire(const TextureSpec& spec,
                               TextureManager::Use use = TextureManager::Use::tensor) {
        return textures_->acquire(context_, spec, use);
    }
    Result<Program> load_program(const ProgramSource& source) {
        return programs_->load(context_, source);
    }
    void run(const Draw& draw);
    void trim();

private:
    friend class Guard;
    Device(PlatformPtr platform, Context context, const BackendOptions& options);
    Result<void> initialise(const Driver& driver, const BackendOptions& options,
                            std::string vertex_source);
    Turn turn() const;
    void bind_fixed_objects() const;
    void leave();

    Turn last_turn_; ///< Held from the destructor on, until the context is gone.
    PlatformPtr platform_;
    Context context_;
    Dispatch dispatch_;
    Capabilities capabilities_;
    std::shared_ptr<TextureManager> textures_;
    std::optional<ProgramLoader> programs_;
    Object vertex_array_;
    Object nearest_sampler_;

    std::optional<HostState> host_;
    int guards_ = 0;
    std::uint64_t passes_ = 0;
};

} // namespace fragpool::gl
