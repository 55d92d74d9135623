#include "recorded.hpp"

#include "failure.hpp"
#include "print.hpp"

#include <algorithm>
#include <chrono>

namespace demo {
namespace {

using namespace fragpool;

std::vector<NamedTensor> by_name(const Keypoints& results) {
    return {{"output", results.values}, {"indices", results.indices}, {"points", results.points}};
}

std::vector<NamedTensor> by_name(const Indexed& results) {
    return {{"output", results.values}, {"indices", results.indices}};
}

std::vector<NamedTensor> by_name(const Tensor& result) {
    return {{"output", result}};
}

std::vector<NamedTensor> by_name(const std::vector<Tensor>& results) {
    std::vector<NamedTensor> named;
    named.reserve(results.size());
    for (const auto& result : results) {
        named.push_back({std::to_string(named.size()), result});
    }
    return named;
}

/// Some of the results may be empty handles.
std::vector<NamedTensor> call_once(Backend& backend, const Arguments& arguments,
                                   const Bindings& bindings, const Shape& shape) {
    const auto& x = bindings.input;
    const auto named = [](auto result) { return by_name(expect(std::move(result))); };
    switch (arguments.command) {
    case Arguments::Command::program:
        return named(backend.run_program(arguments.program, shape, bindings));
    case Arguments::Command::unpool:
        return named(backend.unpool(x, bindings.indices, arguments.unpool));
    case Arguments::Command::warp: return named(backend.warp(x, arguments.warp));
    case Arguments::Command::peaks:
        return arguments.peaks.points ? named(backend.peaks_with_points(x, arguments.peaks))
                                      : named(backend.peaks(x, arguments.peaks));
    default: break;
    }
    return bindings.output_gradient
               ? named(backend.gradient(arguments.reduction, x, bindings.output_gradient,
                                        arguments.options))
               : named(backend.pool_with(arguments.reduction, bindings, arguments.options));
}

} // namespace

Operator record_call(Backend& backend, const Arguments& arguments, const Bindings& bindings,
                     const Shape& shape) {
    auto recorder = expect(backend.record());
    auto outputs = call_once(backend, arguments, bindings, shape);
    std::erase_if(outputs, [](const NamedTensor& output) { return !output.tensor; });
    return expect(recorder.finish({.outputs = outputs}));
}

void print_median_time(Backend& backend, Operator pipeline, int runs) {
    using Clock = std::chrono::steady_clock;
    expect(backend.finish());
    std::vector<std::chrono::duration<double, std::milli>> times;
    for (int run = 0; run < runs; ++run) {
        const auto start = Clock::now();
        expect(pipeline.run());
        expect(backend.finish());
        times.emplace_back(Clock::now() - start);
    }
    const auto middle = times.begin() + runs / 2;
    std::nth_element(times.begin(), middle, times.end());
    print("median of " + std::to_string(runs) +
          " runs: " + digits_of(static_cast<float>(middle->count())) + " ms\n");
}

} // namespace demo
