#include "support/gpu.hpp"

#include <EGL/egl.h>
#include <dlfcn.h>

#include <cstdlib>

// Stands between the library and EGL, to play a system with fewer extensions.

namespace {

/// Extensions that EGL does not list while this lives.
struct Hidden {
    explicit Hidden(std::vector<std::string> extensions) { names = std::move(extensions); }
    Hidden(const Hidden&) = delete;
    Hidden& operator=(const Hidden&) = delete;
    ~Hidden() {
        names.clear();
        is_old = false;
    }

    static inline std::vector<std::string> names;
    /// EGL says that it is 1.4, and does not give the core functions of GL.
    static inline bool is_old = false;
};

} // namespace

extern "C" const char* eglQueryString(EGLDisplay dpy, EGLint name) {
    const auto real =
        reinterpret_cast<decltype(&eglQueryString)>(dlsym(RTLD_NEXT, "eglQueryString"));
    const char* text = real(dpy, name);
    if (Hidden::is_old && name == EGL_VERSION) {
        return "1.4";
    }
    if (text == nullptr || Hidden::names.empty()) {
        return text;
    }
    static std::string listed;
    listed = text;
    for (const auto& extension : Hidden::names) {
        if (const auto at = listed.find(extension); at != std::string::npos) {
            listed.erase(at, extension.size());
        }
    }
    return listed.c_str();
}

extern "C" __eglMustCastToProperFunctionPointerType eglGetProcAddress(const char* procname) {
    static const auto real =
        reinterpret_cast<decltype(&eglGetProcAddress)>(dlsym(RTLD_NEXT, "eglGetProcAddress"));
    return Hidden::is_old && std::string_view(procname) == "glGetString" ? nullptr : real(procname);
}

using namespace fragpool;
using namespace test;

namespace {

/// What was current while a headless backend pooled rightly.
std::pair<EGLDisplay, EGLSurface> binding_of_working_backend() {
    auto backend = headless();
    const auto scope = must(backend.scope());
    const auto x = must(backend.upload({1, 2}, std::vector<std::uint8_t>{3, 7}));
    CHECK(download(backend, must(backend.avg_pool(x, {.global = true}))).data == std::vector{5.0});
    return {eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW)};
}

} // namespace

TEST_CASE("without EGL devices, a headless backend uses the surfaceless platform") {
    const auto on_a_device = binding_of_working_backend();
    const std::string listed = eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    const bool has_devices = listed.find("EGL_EXT_platform_device") != std::string::npos;
    const Hidden hidden({"EGL_EXT_platform_device"});
    const auto [display, surface] = binding_of_working_backend();
    CHECK((display != on_a_device.first) == has_devices);
    CHECK(surface == EGL_NO_SURFACE);
}

TEST_CASE("with no extension at all, a headless backend uses a pbuffer on the default display") {
    setenv("EGL_PLATFORM", "surfaceless", 0); // Or Mesa's default display would need X11.
    const Hidden hidden({"EGL_EXT_platform_device", "EGL_MESA_platform_surfaceless",
                         "EGL_KHR_surfaceless_context", "EGL_EXT_create_context_robustness"});
    const auto [display, surface] = binding_of_working_backend();
    CHECK(display == eglGetDisplay(EGL_DEFAULT_DISPLAY));
    CHECK(surface != EGL_NO_SURFACE);
}

TEST_CASE("under EGL 1.4, core functions come from the GLES library") {
    const Hidden hidden({"EGL_KHR_get_all_proc_addresses"});
    Hidden::is_old = true;
    auto backend = headless({});
    const auto x = must(backend.upload({2}, std::vector<std::uint8_t>{3, 7}));
    CHECK(download(backend, must(backend.avg_pool(x, {.global = true}))).data == std::vector{5.0});
}
