#include "gl/api.hpp"

#include "core/error.hpp"

#include <EGL/egl.h>

namespace fragpool::gl {

Result<Api> load_api(const std::function<void*(const char*)>& loader) {
    using Loader = std::function<void*(const char*)>;
    Loader find = [&](const char* name) {
        return loader ? loader(name) : reinterpret_cast<void*>(eglGetProcAddress(name));
    };
    const auto trampoline = [](void* context, const char* name) {
        return reinterpret_cast<GLADapiproc>((*static_cast<Loader*>(context))(name));
    };

    Api gl{};
    if (gladLoadGLES2ContextUserPtr(&gl, trampoline, &find) == 0) {
        return fail(ErrorCode::no_driver, "the loader did not find the OpenGL ES functions");
    }
    const std::string_view version = reinterpret_cast<const char*>(gl.GetString(GL_VERSION));
    if (!version.starts_with("OpenGL ES") || gl.ES_VERSION_3_0 == 0) {
        return fail(ErrorCode::unsupported, "the context is '", version,
                    "', but OpenGL ES 3.0 or later is needed");
    }
    if (gl.TexStorage2D == nullptr) {
        return fail(ErrorCode::no_driver, "the loader did not find the OpenGL ES 3.0 functions");
    }
    return gl;
}

Error lost_context() {
    return fail(ErrorCode::context_lost, "the GL context was lost: make a new context and backend");
}

Error allocation_failure(const Api& gl, std::string_view what) {
    return is_lost(gl) ? lost_context()
                       : fail(ErrorCode::out_of_memory, "the driver has no memory for ", what);
}

} // namespace fragpool::gl
