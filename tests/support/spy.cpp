#include "support/spy.hpp"

#include "support/gpu.hpp"

#include <EGL/egl.h>
#include <GLES3/gl32.h>

#include <map>
#include <string>

namespace test {
namespace {

Spy* spy = nullptr;

bool allocation_fails() {
    return spy->allocations++ == spy->failing_allocation;
}

template <auto Real>
void generate(GLsizei count, GLuint* names) {
    if (!allocation_fails()) {
        Real(count, names);
        spy->live_objects += count;
    }
}

template <auto Real, class Name, class... Arguments>
Name create(Arguments... arguments) {
    if (allocation_fails()) {
        return {};
    }
    ++spy->live_objects;
    return Real(arguments...);
}

template <auto Real, class... Arguments>
void destroy(Arguments... arguments) {
    --spy->live_objects;
    ++spy->deletions;
    Real(arguments...);
}

template <auto Real, class Result, class... Arguments>
Result allocate(Arguments... arguments) {
    return allocation_fails() ? Result() : Real(arguments...);
}

template <auto Real, int Spy::*Counter, class Result, class... Arguments>
Result count(Arguments... arguments) {
    ++(spy->*Counter);
    return Real(arguments...);
}

void get_integer(GLenum name, GLint* values) {
    ++spy->queries;
    if (!spy->context_lost) {
        glGetIntegerv(name, values);
    }
}

GLenum wait_for(GLsync fence, GLbitfield flags, GLuint64 timeout) {
    spy->waits += timeout > 0 ? 1 : 0;
    return spy->fences_pending ? GL_TIMEOUT_EXPIRED : glClientWaitSync(fence, flags, timeout);
}

void set_source(GLuint shader, GLsizei count, const GLchar* const* texts, const GLint* lengths) {
    const GLint truncated = lengths[0] - 3;
    glShaderSource(shader, count, texts, spy->compiler_broken ? &truncated : lengths);
}

/// Deduces a wrapper's arguments from the function that it stands in for.
template <class Function>
void* as(Function /*real*/, std::type_identity_t<Function> wrapper) {
    return reinterpret_cast<void*>(wrapper);
}

void* load(const char* name) {
    static const std::map<std::string, void*> wrappers{
        {"glGenTextures", as(glGenTextures, generate<glGenTextures>)},
        {"glGenFramebuffers", as(glGenFramebuffers, generate<glGenFramebuffers>)},
        {"glGenBuffers", as(glGenBuffers, generate<glGenBuffers>)},
        {"glGenSamplers", as(glGenSamplers, generate<glGenSamplers>)},
        {"glGenVertexArrays", as(glGenVertexArrays, generate<glGenVertexArrays>)},
        {"glCreateShader", as(glCreateShader, create<glCreateShader>)},
        {"glCreateProgram", as(glCreateProgram, create<glCreateProgram>)},
        {"glFenceSync", as(glFenceSync, create<glFenceSync>)},
        {"glDeleteTextures", as(glDeleteTextures, destroy<glDeleteTextures>)},
        {"glDeleteFramebuffers", as(glDeleteFramebuffers, destroy<glDeleteFramebuffers>)},
        {"glDeleteBuffers", as(glDeleteBuffers, destroy<glDeleteBuffers>)},
        {"glDeleteSamplers", as(glDeleteSamplers, destroy<glDeleteSamplers>)},
        {"glDeleteVertexArrays", as(glDeleteVertexArrays, destroy<glDeleteVertexArrays>)},
        {"glDeleteShader", as(glDeleteShader, destroy<glDeleteShader>)},
        {"glDeleteProgram", as(glDeleteProgram, destroy<glDeleteProgram>)},
        {"glDeleteSync", as(glDeleteSync, destroy<glDeleteSync>)},
        {"glTexStorage2D", as(glTexStorage2D, allocate<glTexStorage2D>)},
        {"glTexStorage3D", as(glTexStorage3D, allocate<glTexStorage3D>)},
        {"glBufferData", as(glBufferData, allocate<glBufferData>)},
        {"glMapBufferRange", as(glMapBufferRange, allocate<glMapBufferRange>)},
        {"glGetError", as(glGetError, count<glGetError, &Spy::error_reads>)},
        {"glFinish", as(glFinish, count<glFinish, &Spy::waits>)},
        {"glReadPixels", as(glReadPixels, count<glReadPixels, &Spy::reads>)},
        {"glGetIntegerv", as(glGetIntegerv, get_integer)},
        {"glClientWaitSync", as(glClientWaitSync, wait_for)},
        {"glShaderSource", as(glShaderSource, set_source)},
    };
    const auto found = wrappers.find(name);
    return found != wrappers.end() ? found->second
                                   : reinterpret_cast<void*>(eglGetProcAddress(name));
}

} // namespace

Spy::Spy() {
    spy = this;
}

Spy::~Spy() {
    spy = nullptr;
}

fragpool::BackendOptions Spy::options() {
    auto options = default_options();
    options.loader = load;
    return options;
}

} // namespace test
