#pragma once

#include "cases.hpp"
#include "reference/operators.hpp"

#include <functional>
#include <map>
#include <memory>

namespace bench {

/// A case with random data, and the means to check a contender's result.
class Workload {
public:
    explicit Workload(Case benchmark);

    /// Whether to check windows that overhang the input, which some peers fill their own way.
    enum class Edges { checked, ignored };

    /// Throws unless a sample of the elements is right, within `slack`.
    void check(const std::vector<double>& result, double slack = 0,
               Edges edges = Edges::checked) const;
    void check(std::span<const std::byte> result, double slack = 0,
               Edges edges = Edges::checked) const;

    Case spec;
    std::optional<Calls> calls;
    test::Values input; ///< Or the first of several.
    test::reference::Extras extras;
    fragpool::Shape output;
    fragpool::DType output_dtype{};

private:
    struct Sample {
        std::size_t element;
        double value;
        bool overhangs;
    };

    std::vector<Sample> samples_;
};

/// One way to compute one workload, ready to run and already checked.
struct Contender {
    /// Queues one operation.
    std::function<void()> run;
    /// Held around each batch of runs.
    std::function<std::shared_ptr<void>()> enter = [] { return nullptr; };
    std::map<std::string, double> facts{};
};

} // namespace bench
