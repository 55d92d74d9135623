#pragma once

#include "reference/values.hpp"
#include "support/random.hpp"

#include <fragpool/backend.hpp>

#include <functional>
#include <set>

namespace bench {

/// A job that is no plain pool: calls to record, with their inputs and their right result.
struct Calls {
    using Tensors = std::vector<fragpool::Tensor>;

    std::vector<test::Values> inputs;
    std::function<fragpool::Tensor(fragpool::Backend&, const Tensors& inputs)> make;
    test::Values expected;
    double slack = 0;
    /// Where the result goes, if not to a new tensor.
    std::function<fragpool::Tensor(fragpool::Backend&)> output{};
};

/// The reference takes its time, so it runs only for a job that is measured.
using MakeCalls = std::function<Calls(test::Random&)>;

struct Case;
Case recorded(std::string name, MakeCalls calls, std::set<std::string> contenders = {});
std::vector<Case> recorded_cases();
std::vector<Case> model_cases();
std::vector<Case> dma_buf_cases();
std::vector<Case> hand_written_cases();

} // namespace bench
