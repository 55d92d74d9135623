#include "gl/egl.hpp"

#include "core/error.hpp"
#include "gl/api.hpp"

namespace fragpool::gl {

void* EglPlatform::find_function(const char* name) const {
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
    // If the previous context cannot come back, ours must at least not stay in its place.
    const auto [display, draw, read, context] = previous;
    if (context == EGL_NO_CONTEXT || eglMakeCurrent(display, draw, read, context) != EGL_TRUE) {
        eglMakeCurrent(eglGetCurrentDisplay(), EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    }
}

Result<PlatformPtr> current_egl_platform() {
    auto* const context = eglGetCurrentContext();
    if (context == EGL_NO_CONTEXT) {
        return fail(ErrorCode::wrong_context, "no EGL context is current on this thread");
    }
    return PlatformPtr(std::make_unique<EglPlatform>(context));
}

} // namespace fragpool::gl
