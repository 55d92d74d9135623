#include "gl/context/api.hpp"

#include "core/error.hpp"

namespace fragpool::gl {
namespace {

/// Gives what ES 3.2 took over from extensions its core name on older versions too.
void promote_extensions(Api& gl) {
    if (gl.ES_VERSION_3_2 != 0) {
        return;
    }
    gl.ObjectLabel = gl.ObjectLabelKHR;
    gl.ObjectPtrLabel = gl.ObjectPtrLabelKHR;
    gl.PushDebugGroup = gl.PushDebugGroupKHR;
    gl.PopDebugGroup = gl.PopDebugGroupKHR;

    gl.GetGraphicsResetStatus = gl.GetGraphicsResetStatusEXT;
    const bool oes = gl.OES_draw_buffers_indexed != 0;
    gl.Enablei = oes ? gl.EnableiOES : gl.EnableiEXT;
    gl.Disablei = oes ? gl.DisableiOES : gl.DisableiEXT;
    gl.IsEnabledi = oes ? gl.IsEnablediOES : gl.IsEnablediEXT;
    gl.ColorMaski = oes ? gl.ColorMaskiOES : gl.ColorMaskiEXT;
}

} // namespace

Result<Api> load_api(Loader loader) {
    const auto trampoline = [](void* find, const char* name) {
        return reinterpret_cast<GLADapiproc>((*static_cast<Loader*>(find))(name));
    };

    Api gl{};
    // Its own verdict is also failure where a context has no extension.
    gladLoadGLES2ContextUserPtr(&gl, trampoline, &loader);
    if (gl.ES_VERSION_2_0 == 0 || gl.GetString == nullptr) {
        return fail(ErrorCode::no_driver, "the loader did not find the OpenGL ES functions");
    }
    const std::string_view version = reinterpret_cast<const char*>(gl.GetString(GL_VERSION));
    if (!version.starts_with("OpenGL ES") || gl.ES_VERSION_3_0 == 0) {
        return fail(ErrorCode::unsupported,
                    "the context is '{}', but OpenGL ES 3.0 or later is needed", version);
    }
    if (gl.TexStorage2D == nullptr) {
        return fail(ErrorCode::no_driver, "the loader did not find the OpenGL ES 3.0 functions");
    }
    promote_extensions(gl);
    return gl;
}

} // namespace fragpool::gl
