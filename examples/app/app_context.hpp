#pragma once

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>
#include <stdexcept>

/// Stands in for the ES 3 context that a real app gets from its window. Current from the start.
class AppContext {
public:
    AppContext() {
        display_ = find_display();
        eglInitialize(display_, nullptr, nullptr);
        constexpr std::array version{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
        context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version.data());
        if (context_ == EGL_NO_CONTEXT) {
            throw std::runtime_error("no EGL display offers OpenGL ES 3");
        }
        make_current();
    }

    AppContext(const AppContext&) = delete;
    AppContext& operator=(const AppContext&) = delete;

    ~AppContext() {
        if (eglGetCurrentContext() == context_) {
            release();
        }
        eglDestroyContext(display_, context_);
    }

    void make_current() { eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_); }
    void release() { eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT); }

private:
    /// The first device, or the default display where EGL lists none.
    static EGLDisplay find_display() {
        EGLDeviceEXT device = nullptr;
        EGLint devices = 0;
        if (const auto query = eglGetProcAddress("eglQueryDevicesEXT")) {
            reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(query)(1, &device, &devices);
        }
        return devices > 0 ? eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr)
                           : eglGetDisplay(EGL_DEFAULT_DISPLAY);
    }

    EGLDisplay display_ = EGL_NO_DISPLAY;
    EGLContext context_ = EGL_NO_CONTEXT;
};
