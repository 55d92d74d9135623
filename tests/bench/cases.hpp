#pragma once

#include "calls.hpp"
#include "runtime_pool.hpp"

#include <fragpool/options.hpp>

#include <set>
#include <string>
#include <vector>

namespace bench {

struct Contender;

/// A layer in a runtime's own memory, or so many of them that each reads the last.
struct InRuntime {
    runtime::Layer layer;
    runtime::Memory memory;
    int steps = 1;
};

struct Case {
    std::string name;
    fragpool::Shape shape{}; ///< `nhwc`.
    fragpool::DType dtype{};
    fragpool::Reduction reduction{};
    fragpool::PoolOptions options{};
    /// Besides `fragment` and `compute`, in this build and in the last release.
    std::set<std::string> contenders{};
    /// In place of the pool.
    std::optional<fragpool::PeakOptions> peaks{};
    std::vector<float> boxes{}; ///< Four numbers each.
    bool is_crop = false;       ///< The input is a part of a larger tensor.
    /// A body from `x` to `y`, or the functions of a reduction, that gives what the pool would.
    std::string program{};
    std::string custom{};
    /// Maps that are recorded around the pool, and that cancel. Any but the last come before it.
    std::vector<std::string> maps{};
    MakeCalls calls{}; ///< In place of all but the name and the contenders.
    /// In place of the pool, for this build.
    Contender (*app)(const fragpool::BackendOptions&) = nullptr;
    std::optional<InRuntime> in_runtime{};
};

std::vector<Case> app_cases();
std::vector<Case> runtime_cases();
std::vector<Case> all_cases();

/// For the contenders that run in other languages.
std::string as_json(const std::vector<Case>& cases);

} // namespace bench
