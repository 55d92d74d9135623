#pragma once

#include <string>
#include <vector>

namespace test {

/// A function loader under which every GL call appends its name to `recorded_calls`, if that is
/// set.
void* load_recording(const char* name);

inline std::vector<std::string>* recorded_calls = nullptr;

/// The GL calls that `action` makes, in a backend with that loader.
template <class Action>
std::vector<std::string> calls_of(Action action) {
    std::vector<std::string> calls;
    recorded_calls = &calls;
    action();
    recorded_calls = nullptr;
    return calls;
}

} // namespace test
