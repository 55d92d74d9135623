#pragma once

#include "gl/context/platform.hpp"
#include "gl/context/quirks.hpp"
#include "gl/draw.hpp"
#include "gl/programs/loader.hpp"
#include "gl/programs/loop_watch.hpp"
#include "gl/textures/manager.hpp"

namespace fragpool::gl {

class Device;

/// While one lives, the device's context is current and the GL state is the device's.
/// Guards nest, and the last to end gives the state back.
class Guard {
public:
    Guard(Guard&& other) noexcept
        : device_(std::exchange(other.device_, nullptr)), turn_(std::move(other.turn_)),
          activation_(std::move(other.activation_)), is_long_(other.is_long_) {}
    Guard& operator=(Guard&&) = delete;
    ~Guard();

private:
    friend class Device;
    Guard(Device& device, Turn turn, Activation activation)
        : device_(&device), turn_(std::move(turn)), activation_(std::move(activation)) {}

    Device* device_;
    Turn turn_; ///< Ends after the activation, since switching contexts flushes.
    Activation activation_;
    bool is_long_ = false; ///< It outlasts its call, so another context may be current at its end.
};

/// The app's end of a guard that outlasts its call. The device holds the guard itself, so that it
/// ends with the device at the latest.
struct ScopeTicket {
    std::thread::id thread = std::this_thread::get_id();
    /// It was given up on another thread, which can do nothing but say so.
    std::atomic<bool> abandoned = false;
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
    const Quirks& quirks() const { return context_.quirks; }
    bool prefers_compute() const { return prefers_compute_; }
    /// The most invocations that a work group may have; 0 on ES 3.0.
    int largest_group() const { return largest_group_; }
    Counters counters() const;

    /// Enough for looking at the device's own objects.
    Result<Guard> visit();
    /// Also refuses a context that cannot draw now.
    Result<Guard> enter();

    Result<std::shared_ptr<ScopeTicket>> begin_scope();
    /// On the ticket's own thread.
    void end_scope(const ScopeTicket& ticket);

    // The rest need a guard.

    const Context& context() const { return context_; }
    const Api& gl() const { return context_.gl; }

    Result<TexturePtr> acquire(const TextureSpec& spec,
                               TextureManager::Use use = TextureManager::Use::tensor) {
        return with_all_memory([&] { return textures_->acquire(context_, spec, use); });
    }
    /// Calls `allocate`, and once more with the pool emptied if the driver had no memory.
    template <class Allocate>
    std::invoke_result_t<Allocate> with_all_memory(Allocate allocate) {
        auto result = allocate();
        if (!result && result.error().code == ErrorCode::out_of_memory && trim()) {
            return allocate();
        }
        return result;
    }
    const TextureManager& textures() const { return *textures_; }
    ProgramLoader& programs() { return *programs_; }
    /// Adds to `doubts` if the draw's loops are watched.
    Result<void> run(const Draw& draw, Doubts& doubts);
    /// After a wait: whether the draws that are done went wrong.
    Result<void> check_finished() { return loops_.verdict(gl()); }
    /// Returns whether there was a texture to delete.
    bool trim();

private:
    friend class Guard;
    Device(PlatformPtr platform, const Api& gl, const Quirks& quirks,
           const BackendOptions& options);
    Result<void> initialise(const Driver& driver, const BackendOptions& options,
                            std::string vertex_source);
    Turn turn() const;
    Result<void> make_fixed_objects();
    Result<Object> make_sampler(GLint min_filter);
    void leave_mark() const;
    bool bears_our_mark() const;
    void drop_abandoned_scopes();
    static void give_back_state();
    void leave(bool is_long);

    Turn last_turn_; ///< Held from the destructor on, until the context is gone.
    PlatformPtr platform_;
    Context context_;
    Capabilities capabilities_;
    bool prefers_compute_ = false;
    int largest_group_ = 0;
    std::shared_ptr<TextureManager> textures_;
    std::optional<ProgramLoader> programs_;
    GLint mark_;
    std::size_t guards_ = 0;
    std::list<std::pair<std::shared_ptr<ScopeTicket>, Guard>> scopes_;
    LoopWatch loops_;
    std::uint64_t passes_ = 0;
};

} // namespace fragpool::gl
