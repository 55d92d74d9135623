#pragma once

#include <fragpool/backend_options.hpp>

#include <cstdint>
#include <set>
#include <string>

namespace test {

/// Watches and sabotages a backend's GL calls through its function loader. One at a time.
struct Spy {
    Spy();
    Spy(const Spy&) = delete;
    Spy& operator=(const Spy&) = delete;
    ~Spy();

    /// The tests' default options, with the spying loader.
    static fragpool::BackendOptions options();

    int live_objects = 0;
    int deletions = 0;
    int queries = 0;     ///< Of `glGetIntegerv`, which every state guard calls.
    int error_reads = 0; ///< Of `glGetError`.
    int waits = 0;       ///< Calls that may block until the GPU is done.
    int reads = 0;       ///< Of `glReadPixels`.
    int allocations = 0;
    int allocated_objects = 0;
    int invalidations = 0;
    int base_levels_set = 0;

    int labels = 0;
    int open_groups = 0;
    std::set<std::string> groups;

    int failing_allocation = -1; ///< The value of `allocations` at which one fails.
    bool context_lost = false;
    /// The reset status shows a reset, once, and nothing else does.
    bool reset_pending = false;
    bool fences_pending = false;
    /// After a link, every `int` uniform is 1.
    bool dirties_uniforms = false;
    /// What the driver compiles in place of a shader.
    std::function<std::string(const std::string&)> rewrite;
};

} // namespace test
