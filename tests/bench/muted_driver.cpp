#include "contenders.hpp"

#include <EGL/egl.h>
#include <GLES3/gl3.h>

namespace bench {
namespace {

bool muted = false;

template <auto Real, class... Arguments>
void unless_muted(Arguments... arguments) {
    if (!muted) {
        Real(arguments...);
    }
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
        {"glUniform4fv", muteable<glUniform4fv>()},
        {"glUniform4iv", muteable<glUniform4iv>()},
        {"glUseProgram", muteable<glUseProgram>()},
        {"glViewport", muteable<glViewport>()},
    };
    const auto found = draw_calls.find(name);
    return found != draw_calls.end() ? found->second
                                     : reinterpret_cast<void*>(eglGetProcAddress(name));
}

} // namespace

Contender fragpool_muted(const Workload& workload) {
    // A backend of its own, as its programs lose track of their uniforms.
    const auto backend =
        std::make_shared<fragpool::Backend>(fragpool::Backend::attach({.loader = load}).value());
    auto contender = fragpool_resident(*backend, workload);
    contender.run = [backend, run = contender.run] {
        muted = true;
        run();
        muted = false;
    };
    return contender;
}

} // namespace bench
