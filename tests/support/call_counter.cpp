#include "support/call_counter.hpp"

#include "gl/context/api.hpp"

#include <EGL/egl.h>

#include <map>

namespace test {
namespace {

template <auto Member>
struct Recorder;

template <class Return, class... Arguments, Return (*GladGLES2Context::*Member)(Arguments...)>
struct Recorder<Member> {
    static inline const char* name = nullptr;

    static Return call(Arguments... arguments) {
        if (recorded_calls != nullptr) {
            recorded_calls->emplace_back(name);
        }
        return reinterpret_cast<Return (*)(Arguments...)>(eglGetProcAddress(name))(arguments...);
    }

    static void* named(const char* function) {
        name = function;
        return reinterpret_cast<void*>(call);
    }
};

} // namespace

void* load_recording(const char* name) {
    static const auto recorders = [] {
        std::map<std::string, void*> all;
#define GL_FUNCTION(member)                                                                        \
    all["gl" #member] = Recorder<&GladGLES2Context::member>::named("gl" #member)
#include "gl_functions.inc"
        return all;
    }();
    auto* const real = reinterpret_cast<void*>(eglGetProcAddress(name));
    return real == nullptr || std::string_view(name).starts_with("egl") ? real : recorders.at(name);
}

} // namespace test
