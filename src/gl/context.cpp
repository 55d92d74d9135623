#include "gl/context.hpp"

#include "core/error.hpp"
#include "gl/api.hpp"

namespace fragpool::gl {
namespace {

bool make_current(const Binding& binding) {
    return eglMakeCurrent(binding.display, binding.draw, binding.read, binding.context) == EGL_TRUE;
}

Binding current_binding() {
    return {eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW), eglGetCurrentSurface(EGL_READ),
            eglGetCurrentContext()};
}

} // namespace

Activation::~Activation() {
    // If the previous context cannot come back, ours must at least not stay in its place.
    if (previous_ && (previous_->context == EGL_NO_CONTEXT || !make_current(*previous_))) {
        make_current({.display = eglGetCurrentDisplay()});
    }
}

Result<Context> Context::current() {
    const auto binding = current_binding();
    if (binding.context == EGL_NO_CONTEXT) {
        return fail(ErrorCode::wrong_context, "no EGL context is current on this thread");
    }
    return Context(binding, false);
}

Context::~Context() {
    if (owned_ && binding_.context != EGL_NO_CONTEXT) {
        eglDestroyContext(binding_.display, binding_.context);
    }
    if (owned_ && binding_.draw != EGL_NO_SURFACE) {
        eglDestroySurface(binding_.display, binding_.draw);
    }
}

Result<Activation> Context::activate() const {
    if (is_current()) {
        return Activation();
    }
    if (!owned_) {
        return fail(ErrorCode::wrong_context,
                    "the context that the backend was attached to is not current on this thread");
    }
    const auto previous = current_binding();
    if (make_current(binding_)) {
        return Activation(previous);
    }
    const auto error = eglGetError();
    if (error == EGL_CONTEXT_LOST) {
        return lost_context();
    }
    return fail(error == EGL_BAD_ALLOC ? ErrorCode::out_of_memory : ErrorCode::wrong_context,
                "the backend's context cannot be made current (EGL error 0x",
                hex(static_cast<unsigned>(error)), "): is another thread using the backend?");
}

} // namespace fragpool::gl
