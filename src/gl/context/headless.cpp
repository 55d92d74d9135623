// Finds a display and a config that need no window system.

#include "core/error.hpp"
#include "gl/context/egl.hpp"
#include "gl/context/platform.hpp"

#include <EGL/eglext.h>

#include <array>
#include <span>
#include <vector>

namespace fragpool::gl {
namespace {

bool client_has(std::string_view extension) {
    return lists(eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS), extension);
}

template <class Function>
Function egl_function(const char* name) {
    return reinterpret_cast<Function>(eglGetProcAddress(name));
}

EGLDisplay platform_display(EGLenum platform, void* native) {
    return egl_function<PFNEGLGETPLATFORMDISPLAYEXTPROC>("eglGetPlatformDisplayEXT")(
        platform, native, nullptr);
}

/// Hardware devices first, and Mesa's software one last.
std::vector<EGLDisplay> device_displays() {
    if (!client_has("EGL_EXT_platform_device")) {
        return {};
    }
    std::array<EGLDeviceEXT, 32> devices{};
    EGLint count = 0;
    egl_function<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT")(devices.size(), devices.data(),
                                                                  &count);
    const auto query = egl_function<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
    std::vector<EGLDisplay> displays;
    for (const bool software : {false, true}) {
        for (auto* device : std::span(devices).first(static_cast<std::size_t>(count))) {
            if (lists(query(device, EGL_EXTENSIONS), "EGL_MESA_device_software") == software) {
                displays.push_back(platform_display(EGL_PLATFORM_DEVICE_EXT, device));
            }
        }
    }
    return displays;
}

EGLContext create_context(EGLDisplay display, EGLConfig config, const char* extensions) {
    // Without asking for notification, a reset would go unnoticed.
    constexpr std::array notifying{EGL_CONTEXT_CLIENT_VERSION, 3,
                                   EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT,
                                   EGL_LOSE_CONTEXT_ON_RESET_EXT, EGL_NONE};
    constexpr std::array plain{EGL_CONTEXT_CLIENT_VERSION, 3, EGL_NONE};

    const auto previous_api = eglQueryAPI();
    eglBindAPI(EGL_OPENGL_ES_API);
    EGLContext context = EGL_NO_CONTEXT;
    if (lists(extensions, "EGL_EXT_create_context_robustness")) {
        context = eglCreateContext(display, config, EGL_NO_CONTEXT, notifying.data());
    }
    if (context == EGL_NO_CONTEXT) {
        context = eglCreateContext(display, config, EGL_NO_CONTEXT, plain.data());
    }
    eglBindAPI(previous_api);
    return context;
}

PlatformPtr create_on(EGLDisplay display) {
    if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) != EGL_TRUE) {
        return nullptr;
    }
    const char* extensions = eglQueryString(display, EGL_EXTENSIONS);
    const bool surfaceless = lists(extensions, "EGL_KHR_surfaceless_context");
    const std::array wanted{EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT, EGL_SURFACE_TYPE,
                            surfaceless ? 0 : EGL_PBUFFER_BIT, EGL_NONE};
    EGLConfig config = nullptr;
    EGLint configs = 0;
    if (eglChooseConfig(display, wanted.data(), &config, 1, &configs) != EGL_TRUE || configs == 0) {
        return nullptr;
    }

    constexpr std::array one_pixel{EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_NONE};
    auto* surface =
        surfaceless ? EGL_NO_SURFACE : eglCreatePbufferSurface(display, config, one_pixel.data());
    auto* context = create_context(display, config, extensions);
    auto platform = std::make_unique<OwnedEglPlatform>(display, surface, context);
    if (context == EGL_NO_CONTEXT || (!surfaceless && surface == EGL_NO_SURFACE)) {
        return nullptr;
    }
    return platform;
}

PlatformPtr create_anywhere() {
    for (auto* display : device_displays()) {
        if (auto platform = create_on(display)) {
            return platform;
        }
    }
    if (client_has("EGL_MESA_platform_surfaceless")) {
        if (auto platform = create_on(platform_display(EGL_PLATFORM_SURFACELESS_MESA, nullptr))) {
            return platform;
        }
    }
    return create_on(eglGetDisplay(EGL_DEFAULT_DISPLAY));
}

} // namespace

Result<PlatformPtr> headless_platform() {
    // On any driver: backends share a display, and must not race to initialise it.
    const auto turn = wait_for_turn();
    if (auto platform = create_anywhere()) {
        return platform;
    }
    return fail(ErrorCode::no_driver,
                "no EGL driver offers OpenGL ES 3.0: install your GPU's driver, or Mesa's software "
                "renderer (on Debian and Ubuntu: apt install libegl-mesa0 libgl1-mesa-dri)");
}

} // namespace fragpool::gl
