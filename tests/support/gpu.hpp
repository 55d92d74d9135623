#pragma once

#include "reference/operators.hpp"
#include "support/catch.hpp"

#include <fragpool/fragpool.hpp>

namespace test {

/// What this run of the tests asks of every backend. `FRAGPOOL_TEST_DISPATCH=compute` in the
/// environment selects compute dispatch. Every program is checked by `flaw_in` on its way to the
/// driver, and a new texture is full of junk.
fragpool::BackendOptions default_options();

/// The same, with an imitation of exact blends if the driver's own are not.
fragpool::BackendOptions options_with_exact_blends();

/// Fails the test if there is no driver.
fragpool::Backend headless(const fragpool::BackendOptions& options = default_options());

fragpool::Tensor upload(fragpool::Backend& backend, const Values& values);
Values download(fragpool::Backend& backend, const fragpool::Tensor& tensor);

/// `|got - expected| <= absolute + relative * |expected|`. NaN equals NaN.
struct Tolerance {
    double relative = 0;
    double absolute = 0;
};

/// What `f32` accumulation over `x` may cost. Integer results, max and min get nothing.
Tolerance tolerance_for(fragpool::Reduction reduction, const Values& x, fragpool::DType result);

void check_equal(const Values& got, const Values& expected, Tolerance tolerance = {});

/// Compares `result` with the reference pool of `x`.
void check_pool(fragpool::Backend& backend, const fragpool::Tensor& result,
                fragpool::Reduction reduction, const Values& x,
                const fragpool::PoolOptions& options);

/// Reshapes, sets up and runs.
void run(fragpool::Operator& op, const fragpool::Bindings& bindings);

/// Copies `x` into a tensor that exists.
fragpool::Result<void> write_into(fragpool::Backend& backend, const fragpool::Tensor& x,
                                  const fragpool::Tensor& output);

/// The plan's name, from the first line of `explain`.
std::string plan_of(const fragpool::Operator& op);

} // namespace test
