#include "gl/context/egl.hpp"

#include "core/error.hpp"
#include "core/text.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <mutex>
#include <optional>
#include <vector>

namespace fragpool::gl {
namespace {

/// The switches that are in force on each thread. Scopes of several backends may end in any order,
/// so the last to end puts back what the first found. One may even end on another thread.
class Switches {
public:
    void add(const Platform::Previous& previous) {
        const std::lock_guard lock(mutex_);
        const auto first = find(previous.thread);
        in_force_.push_back(first != in_force_.end() ? *first : previous);
    }

    /// Returns what the first found, if this was the last.
    std::optional<Platform::Previous> remove(std::thread::id thread) {
        const std::lock_guard lock(mutex_);
        const auto one = find(thread);
        const auto found = *one;
        in_force_.erase(one);
        return find(thread) == in_force_.end() ? std::optional(found) : std::nullopt;
    }

private:
    std::vector<Platform::Previous>::iterator find(std::thread::id thread) {
        return std::find_if(in_force_.begin(), in_force_.end(),
                            [&](const auto& other) { return other.thread == thread; });
    }

    std::mutex mutex_;
    std::vector<Platform::Previous> in_force_;
};

/// Never destroyed, since a static backend may outlive any other static.
Switches& switches_in_force() {
    static auto* const all = new Switches;
    return *all;
}

Platform::Previous current() {
    return {{eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW), eglGetCurrentSurface(EGL_READ),
             eglGetCurrentContext()},
            std::this_thread::get_id()};
}

/// Before EGL 1.5, `eglGetProcAddress` may return anything for a core function.
bool finds_core_functions() {
    auto* const display = eglGetCurrentDisplay();
    const char* version = eglQueryString(display, EGL_VERSION);
    return (version != nullptr && std::string_view(version) >= "1.5") ||
           lists(eglQueryString(display, EGL_EXTENSIONS), "EGL_KHR_get_all_proc_addresses");
}

/// libglvnd lets a thread have a context of GLX or one of EGL, but not both.
bool has_glx_context() {
    void* glx = dlopen("libGLX.so.0", RTLD_LAZY | RTLD_NOLOAD);
    if (glx == nullptr) {
        return false;
    }
    const auto current_context = reinterpret_cast<void* (*)()>(dlsym(glx, "glXGetCurrentContext"));
    const bool has_one = current_context != nullptr && current_context() != nullptr;
    dlclose(glx);
    return has_one;
}

void* gles_library() {
#ifdef __ANDROID__
    constexpr const char* file = "libGLESv3.so";
#else
    constexpr const char* file = "libGLESv2.so.2";
#endif
    static void* const library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    return library;
}

} // namespace

bool lists(const char* extensions, std::string_view name) {
    return extensions != nullptr && has_word(extensions, name);
}

void* EglPlatform::find_function(const char* name) const {
    if (!finds_core_functions() && gles_library() != nullptr) {
        if (void* function = dlsym(gles_library(), name)) {
            return function;
        }
    }
    return reinterpret_cast<void*>(eglGetProcAddress(name));
}

bool EglPlatform::rebind() const {
    const auto [display, draw, read, context] = current().handles;
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    return eglMakeCurrent(display, draw, read, context) == EGL_TRUE;
}

OwnedEglPlatform::~OwnedEglPlatform() {
    if (context_ != EGL_NO_CONTEXT) {
        eglDestroyContext(display_, context_);
    }
    if (surface_ != EGL_NO_SURFACE) {
        eglDestroySurface(display_, surface_);
    }
}

Result<Platform::Previous> OwnedEglPlatform::switch_in() const {
    const auto previous = current();
    switches_in_force().add(previous);
    if (eglMakeCurrent(display_, surface_, surface_, context_) == EGL_TRUE) {
        return previous;
    }
    switches_in_force().remove(previous.thread);
    const auto error = eglGetError();
    if (error == EGL_CONTEXT_LOST) {
        return lost_context();
    }
    if (has_glx_context()) {
        return fail(ErrorCode::wrong_context,
                    "a GLX context is current on this thread, so EGL refuses the backend's: "
                    "release it around each call, or use the backend on another thread");
    }
    return fail(error == EGL_BAD_ALLOC ? ErrorCode::out_of_memory : ErrorCode::wrong_context,
                "the backend's context cannot be made current (EGL error 0x{:x}): is another "
                "thread using the backend?",
                static_cast<unsigned>(error));
}

void OwnedEglPlatform::switch_back(const Previous& previous) const {
    const auto before_all = switches_in_force().remove(previous.thread);
    if (previous.thread != std::this_thread::get_id() || (!before_all && !is_current())) {
        return;
    }
    // If the previous context cannot come back, ours must at least not stay in its place.
    const auto [display, draw, read, context] = before_all.value_or(previous).handles;
    if (context == EGL_NO_CONTEXT || eglMakeCurrent(display, draw, read, context) != EGL_TRUE) {
        eglMakeCurrent(eglGetCurrentDisplay(), EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    }
}

Result<PlatformPtr> current_platform() {
    auto* const context = eglGetCurrentContext();
    if (context == EGL_NO_CONTEXT) {
        return fail(ErrorCode::wrong_context, "no EGL context is current on this thread");
    }
    return PlatformPtr(std::make_unique<EglPlatform>(context));
}

} // namespace fragpool::gl
