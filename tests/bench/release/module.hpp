#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

// How the benchmark talks to a module that holds an earlier release. No type of the library's
// crosses, since their layouts differ.

namespace bench::release {

struct Job {
    std::vector<std::int64_t> shape;
    int dtype;
    int reduction;
    std::int64_t window; ///< 0 for a global pool.
    std::int64_t stride;
    bool same;
    int top; ///< Of peaks, or 0 for a pool.
    std::vector<std::byte> input;
};

struct Ready {
    std::function<void()> run;
    std::function<std::shared_ptr<void>()> enter;
    std::vector<std::byte> output;
    double first_ms = 0; ///< Of peaks: their first run, with the compiling.
};

extern "C" void prepare_first(const Job& job, Ready& ready);
extern "C" void prepare_last(const char* name, bool computes, Ready& ready);

} // namespace bench::release
