#pragma once

#include <functional>
#include <memory>

// How the benchmark talks to a module that holds the last release. No type of the library's
// crosses, since their layouts differ.

namespace bench::release {

struct Ready {
    std::function<void()> run;
    std::function<std::shared_ptr<void>()> enter;
};

extern "C" void prepare_last(const char* name, bool computes, Ready& ready);

} // namespace bench::release
