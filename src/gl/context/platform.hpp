// Under the quirk `racing-contexts`, backends take turns. That costs little on a software driver,
// where they share the processor anyway.

#pragma once

#include <fragpool/backend_options.hpp>
#include <fragpool/result.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

#include "gl/context/sharing.hpp"

namespace fragpool::gl {

Error lost_context();
Error foreign_context();

/// What the library needs of whoever made a GL context.
class Platform {
public:
    /// The handles of whatever was current on a thread before a switch.
    struct Previous {
        std::array<void*, 4> handles;
        std::thread::id thread;
    };

    Platform() = default;
    Platform(const Platform&) = delete;
    Platform& operator=(const Platform&) = delete;
    virtual ~Platform() = default;

    virtual void* find_function(const char* name) const = 0;
    virtual bool is_current() const = 0;
    /// Whether `is_current` could be true of a later context that took over the handle.
    virtual bool can_be_mistaken() const { return true; }

    /// Null where there is no EGL. Its functions come from the loader, if that has them.
    virtual std::unique_ptr<Sharing> sharing(const Loader& /*loader*/) const { return nullptr; }
    /// Makes the current context current anew, and says whether that worked.
    virtual bool rebind() const { return false; }
    virtual bool can_rebind() const { return false; }

    /// Refuses a buffer, which has just been bound for unpacking, by rules that ES does not have.
    virtual Result<void> check_unpack_buffer(std::uint32_t /*name*/) const { return {}; }
    /// Only a context of the library's own can be switched in. The app's gives `wrong_context`.
    virtual Result<Previous> switch_in() const;
    virtual void switch_back(const Previous& /*previous*/) const {}
};

using PlatformPtr = std::unique_ptr<Platform>;

/// Keeps a platform's context current, and then puts back the one that was.
class Activation {
public:
    static Result<Activation> of(const Platform& platform);

    Activation(Activation&& other) noexcept
        : switched_(std::exchange(other.switched_, nullptr)), previous_(other.previous_) {}
    Activation& operator=(Activation&&) = delete;
    ~Activation();

private:
    Activation(const Platform* switched, const Platform::Previous& previous)
        : switched_(switched), previous_(previous) {}

    const Platform* switched_; ///< Null if it was current already.
    Platform::Previous previous_;
};

/// The app's context, known only through `options.loader` and `options.is_current`.
Result<PlatformPtr> callback_platform(const BackendOptions& options);

// A build has these two from egl.cpp and headless.cpp, or else from webgl.cpp.

/// The context that is current now.
Result<PlatformPtr> current_platform();

/// A new ES 3 context that needs no window system, on a hardware GPU if there is one.
Result<PlatformPtr> headless_platform();

using Turn = std::unique_lock<std::recursive_mutex>;

inline Turn wait_for_turn() {
    static std::recursive_mutex mutex;
    return Turn(mutex);
}

} // namespace fragpool::gl
