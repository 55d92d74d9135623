#pragma once

#include "pairwise/covering.hpp"
#include "reference/values.hpp"

#include <fragpool/fragpool.hpp>

#include <functional>

namespace test {

/// A call with seeded tensors and options, and what the CPU says of its results.
struct Call {
    std::function<std::vector<fragpool::Tensor>()> make;
    std::function<void(const std::vector<Values>& results)> check;
};

/// What the mix leaves open is drawn.
Call any_call(fragpool::Backend& backend, Random& random, const Mix& mix);

} // namespace test
