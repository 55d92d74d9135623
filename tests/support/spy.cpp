#include "support/spy.hpp"

#include "support/glsl.hpp"
#include "support/gpu.hpp"

#include <EGL/egl.h>
#include <GLES3/gl32.h>

#include <array>
#include <map>
#include <string>
#include <utility>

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
        spy->allocated_objects += count;
    }
}

template <auto Real, class Name, class... Arguments>
Name create(Arguments... arguments) {
    if (allocation_fails()) {
        return {};
    }
    ++spy->live_objects;
    ++spy->allocated_objects;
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
    // As NVIDIA does for the polygon mode. A sanitizer sees whether there was room.
    if (name == GL_CURRENT_PROGRAM) {
        values[1] = values[0];
    }
}

GLenum wait_for(GLsync fence, GLbitfield flags, GLuint64 timeout) {
    spy->waits += timeout > 0 ? 1 : 0;
    return spy->fences_pending ? GL_TIMEOUT_EXPIRED : glClientWaitSync(fence, flags, timeout);
}

void set_source(GLuint shader, GLsizei /*count*/, const GLchar* const* texts,
                const GLint* lengths) {
    const std::string program(texts[0], static_cast<std::size_t>(lengths[0]));
    set_checked_source(shader, program, spy->rewrite);
}

/// Under its extension's name, which every version has.
template <class Function>
Function debug_function(const char* name) {
    return reinterpret_cast<Function>(eglGetProcAddress(name));
}

void label(GLenum kind, GLuint name, GLsizei length, const GLchar* text) {
    ++spy->labels;
    debug_function<PFNGLOBJECTLABELPROC>("glObjectLabelKHR")(kind, name, length, text);
}

void label_fence(const void* fence, GLsizei length, const GLchar* text) {
    ++spy->labels;
    debug_function<PFNGLOBJECTPTRLABELPROC>("glObjectPtrLabelKHR")(fence, length, text);
}

void push_group(GLenum source, GLuint id, GLsizei length, const GLchar* name) {
    ++spy->open_groups;
    spy->groups.insert(name);
    debug_function<PFNGLPUSHDEBUGGROUPPROC>("glPushDebugGroupKHR")(source, id, length, name);
}

void pop_group() {
    --spy->open_groups;
    debug_function<PFNGLPOPDEBUGGROUPPROC>("glPopDebugGroupKHR")();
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
        {"glGenQueries", as(glGenQueries, generate<glGenQueries>)},
        {"glDeleteQueries", as(glDeleteQueries, destroy<glDeleteQueries>)},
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
        {"glObjectLabel", reinterpret_cast<void*>(label)},
        {"glObjectPtrLabel", reinterpret_cast<void*>(label_fence)},
        {"glPushDebugGroup", reinterpret_cast<void*>(push_group)},
        {"glPopDebugGroup", reinterpret_cast<void*>(pop_group)},
    };
    if (const auto own = spy->stand_ins.find(name); own != spy->stand_ins.end()) {
        return own->second;
    }
    const auto found = wrappers.find(replaced(name, "KHR", ""));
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
