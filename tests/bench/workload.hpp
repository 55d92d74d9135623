#pragma once

#include "cases.hpp"
#include "reference/values.hpp"

#include <functional>
#include <map>
#include <memory>

namespace bench {

/// A case with random data, and the means to check a contender's result.
struct Workload {
    explicit Workload(Case benchmark);

    /// Throws unless a sample of the elements from `first` to `last` is right, within `slack`.
    void check(const std::vector<double>& result, double slack, double first = 0,
               double last = 1) const;

    Case spec;
    test::Values input;
    fragpool::Shape output;
};

/// One way to compute one workload, ready to run and already checked.
struct Contender {
    /// Queues one operation.
    std::function<void()> run;
    /// Held around each batch of runs.
    std::function<std::shared_ptr<void>()> enter = [] { return nullptr; };
    /// A run does this fraction of the work.
    double share = 1;
    std::map<std::string, double> facts{};
};

} // namespace bench
