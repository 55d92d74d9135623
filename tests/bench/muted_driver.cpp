#include "contenders.hpp"

#include <EGL/egl.h>
#include <GLES3/gl3.h>

namespace bench {
namespace {

bool is_muted = false;

template <auto Real, class... Arguments>
void unless_muted(Arguments... arguments) {
    if (!is_muted) {
        Real(arguments...);
    }
}

void set_first_viewport(GLuint /*index*/, GLfloat x, GLfloat y, GLfloat width, GLfloat height) {
    glViewport(static_cast<GLint>(x), static_cast<GLint>(y), static_cast<GLsizei>(width),
               static_cast<GLsizei>(height));
}

template <auto Real>
void* muteable() {
    const decltype(Real) wrapper = unless_muted<Real>;
    return reinterpret_cast<void*>(wrapper);
}

void* load(const char* name) {
    static const std::map<std::string, void*> draw_calls{
        {"glActiveTexture", muteable<glActiveTexture>()},
        {"glBindFramebuffer", muteable<glBindFramebuffer>()},
        {"glBindTexture", muteable<glBindTexture>()},
        {"glDrawArrays", muteable<glDrawArrays>()},
        {"glInvalidateFramebuffer", muteable<glInvalidateFramebuffer>()},
        {"glUniform1i", muteable<glUniform1i>()},
        {"glUseProgram", muteable<glUseProgram>()},
        {"glViewport", muteable<glViewport>()},
        {"glViewportIndexedfOES", muteable<set_first_viewport>()},
    };
    const auto found = draw_calls.find(name);
    return found != draw_calls.end() ? found->second
                                     : reinterpret_cast<void*>(eglGetProcAddress(name));
}

} // namespace

Contender muted(const Workload& workload) {
    auto contender =
        this_build(workload, {.dispatch = fragpool::Dispatch::fragment, .loader = load});
    contender.run = [run = contender.run] {
        is_muted = true;
        run();
        is_muted = false;
    };
    return contender;
}

} // namespace bench
