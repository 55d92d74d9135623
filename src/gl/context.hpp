#pragma once

#include <fragpool/result.hpp>

#include <EGL/egl.h>

#include <optional>
#include <utility>

namespace fragpool::gl {

/// The arguments of `eglMakeCurrent`.
struct Binding {
    EGLDisplay display = EGL_NO_DISPLAY;
    EGLSurface draw = EGL_NO_SURFACE;
    EGLSurface read = EGL_NO_SURFACE;
    EGLContext context = EGL_NO_CONTEXT;
};

/// Puts back what was current, if a context had to be switched in.
class Activation {
public:
    Activation() = default;
    explicit Activation(const Binding& previous) : previous_(previous) {}
    Activation(Activation&& other) noexcept : previous_(std::exchange(other.previous_, {})) {}
    Activation& operator=(Activation&&) = delete;
    ~Activation();

private:
    std::optional<Binding> previous_;
};

/// An EGL context: the app's, which is only ever compared with, or one that this object owns.
class Context {
public:
    static Result<Context> current();

    /// Takes ownership of the context and its surface. The display is never terminated: EGL gives
    /// the same one to the app and to every other backend.
    static Context own(const Binding& binding) { return {binding, true}; }

    Context(Context&& other) noexcept
        : binding_(other.binding_), owned_(std::exchange(other.owned_, false)) {}
    Context& operator=(Context&&) = delete;
    ~Context();

    bool is_current() const { return eglGetCurrentContext() == binding_.context; }

    /// Switches an owned context in. The app's must be current already.
    Result<Activation> activate() const;

private:
    Context(const Binding& binding, bool owned) : binding_(binding), owned_(owned) {}

    Binding binding_;
    bool owned_;
};

} // namespace fragpool::gl
