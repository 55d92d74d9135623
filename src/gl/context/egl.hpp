#pragma once

#include "gl/context/platform.hpp"

#include <EGL/egl.h>

namespace fragpool::gl {

/// Whether an extension string, which may be null, has this name.
bool lists(const char* extensions, std::string_view name);

/// The app's EGL context, which is only ever compared with.
class EglPlatform : public Platform {
public:
    explicit EglPlatform(EGLContext context) : context_(context) {}

    void* find_function(const char* name) const override;
    bool is_current() const override { return eglGetCurrentContext() == context_; }
    std::unique_ptr<Sharing> sharing(const Loader& loader) const override;
    bool rebind() const override;
    bool can_rebind() const override { return true; }

protected:
    EGLContext context_;
};

/// Owns a context and its surface, if it needs one. The display is never terminated: EGL gives the
/// same one to the app and to every other backend.
class OwnedEglPlatform final : public EglPlatform {
public:
    OwnedEglPlatform(EGLDisplay display, EGLSurface surface, EGLContext context)
        : EglPlatform(context), display_(display), surface_(surface) {}
    ~OwnedEglPlatform() override;

    Result<Previous> switch_in() const override;
    void switch_back(const Previous& previous) const override;

private:
    EGLDisplay display_;
    EGLSurface surface_;
};

} // namespace fragpool::gl
