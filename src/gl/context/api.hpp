#pragma once

#include <fragpool/result.hpp>

#include <glad/gles2.h>

#include <array>
#include <functional>

namespace fragpool::gl {

/// One context's GL functions. Every GL call in the library goes through one of these.
using Api = GladGLES2Context;

using Loader = std::function<void*(const char* name)>;

/// Needs the context current. A function that the driver lacks is null.
Result<Api> load_api(Loader loader);

/// With room to spare, since a driver that also serves desktop GL may give more values than ES has:
/// NVIDIA's gives a polygon mode for each face.
inline GLint get_integer(const Api& gl, GLenum parameter) {
    std::array<GLint, 4> values{};
    gl.GetIntegerv(parameter, values.data());
    return values[0];
}

inline GLuint get_name(const Api& gl, GLenum binding) {
    return static_cast<GLuint>(get_integer(gl, binding));
}

} // namespace fragpool::gl
