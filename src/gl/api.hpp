#pragma once

#include <fragpool/result.hpp>

#include <glad/gles2.h>

#include <functional>

namespace fragpool::gl {

/// One context's GL functions. Every GL call in the library goes through one of these.
using Api = GladGLES2Context;

using Loader = std::function<void*(const char* name)>;

/// Needs the context current. A function that the driver lacks is null.
Result<Api> load_api(Loader loader);

inline GLint get_integer(const Api& gl, GLenum parameter) {
    GLint value = 0;
    gl.GetIntegerv(parameter, &value);
    return value;
}

inline GLuint get_name(const Api& gl, GLenum binding) {
    return static_cast<GLuint>(get_integer(gl, binding));
}

} // namespace fragpool::gl
