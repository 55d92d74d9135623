#include "gl/egl.hpp"

#include "core/error.hpp"

#include <dlfcn.h>

namespace fragpool::gl {
namespace {

// Scopes of several backends may end in any order, so the last to end puts back what the first
// found.
thread_local int switches_in_force = 0;
thread_local Platform::Previous before_any_switch{};

/// Before EGL 1.5, `eglGetProcAddress` may return anything for a core function.
bool finds_core_functions() {
    auto* const display = eglGetCurrentDisplay();
    const char* version = eglQueryString(display, EGL_VERSION);
    return (version != nullptr && std::string_view(version) >= "1.5") ||
           lists(eglQueryString(display, EGL_EXTENSIONS), "EGL_KHR_get_all_proc_addresses");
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
    return extensions != nullptr &&
           cat(" ", extensions, " ").find(cat(" ", name, " ")) != std::string::npos;
}

void* EglPlatform::find_function(const char* name) const {
    if (!finds_core_functions() && gles_library() != nullptr) {
        if (void* function = dlsym(gles_library(), name)) {
            return function;
        }
    }
    return reinterpret_cast<void*>(eglGetProcAddress(name));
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
    const Previous previous{eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW),
                            eglGetCurrentSurface(EGL_READ), eglGetCurrentContext()};
    if (eglMakeCurrent(display_, surface_, surface_, context_) == EGL_TRUE) {
        before_any_switch = switches_in_force++ == 0 ? previous : before_any_switch;
        return previous;
    }
    const auto error = eglGetError();
    if (error == EGL_CONTEXT_LOST) {
        return lost_context();
    }
    return fail(error == EGL_BAD_ALLOC ? ErrorCode::out_of_memory : ErrorCode::wrong_context,
                "the backend's context cannot be made current (EGL error 0x",
                hex(static_cast<unsigned>(error)), "): is another thread using the backend?");
}

void OwnedEglPlatform::switch_back(const Previous& previous) const {
    const bool is_last = --switches_in_force == 0;
    if (!is_last && !is_current()) {
        return;
    }
    // If the previous context cannot come back, ours must at least not stay in its place.
    const auto [display, draw, read, context] = is_last ? before_any_switch : previous;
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
