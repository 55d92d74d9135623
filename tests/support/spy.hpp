#pragma once

#include "support/glsl.hpp"

#include <fragpool/backend_options.hpp>

#include <map>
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

    int labels = 0;
    int open_groups = 0;
    std::set<std::string> groups;

    int failing_allocation = -1; ///< The value of `allocations` at which one fails.
    bool context_lost = false;
    bool fences_pending = false;
    Rewrite rewrite;
    /// Functions for backends that are made from now on, by name.
    std::map<std::string, void*> stand_ins;
};

} // namespace test
