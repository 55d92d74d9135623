#include "repeat.hpp"

#include "failure.hpp"
#include "print.hpp"

#include <algorithm>
#include <chrono>

namespace demo {
namespace {

using namespace fragpool;

/// Some of the results may be empty handles.
std::vector<Tensor> call_once(Backend& backend, const Arguments& arguments,
                              const PoolOptions& options, const Bindings& bindings,
                              const Shape& shape) {
    const auto& x = bindings.input;
    if (arguments.command == Arguments::Command::program) {
        auto program = arguments.program;
        program.body = options.glsl;
        return expect(backend.run_program(program, shape, bindings));
    }
    if (arguments.command == Arguments::Command::unpool) {
        return {expect(backend.unpool(x, bindings.indices, arguments.unpool))};
    }
    if (arguments.peaks.points) {
        const auto found = expect(backend.peaks_with_points(x, arguments.peaks));
        return {found.values, found.indices, found.points};
    }
    if (bindings.output_gradient) {
        return {
            expect(backend.gradient(arguments.reduction, x, bindings.output_gradient, options))};
    }
    const auto found = expect(arguments.command == Arguments::Command::peaks
                                  ? backend.peaks(x, arguments.peaks)
                                  : backend.pool_with(arguments.reduction, bindings, options));
    return {found.values, found.indices};
}

} // namespace

void print_median_time(Backend& backend, const Arguments& arguments, const PoolOptions& options,
                       const Bindings& bindings, const Shape& shape) {
    auto recorder = expect(backend.record());
    PipelineOptions ends;
    for (const auto& result : call_once(backend, arguments, options, bindings, shape)) {
        if (result) {
            ends.outputs.push_back({std::to_string(ends.outputs.size()), result});
        }
    }
    auto pipeline = expect(recorder.finish(ends));

    using Clock = std::chrono::steady_clock;
    expect(backend.finish());
    std::vector<std::chrono::duration<double, std::milli>> times;
    for (int run = 0; run < arguments.repeat; ++run) {
        const auto start = Clock::now();
        expect(pipeline.run());
        expect(backend.finish());
        times.emplace_back(Clock::now() - start);
    }
    const auto middle = times.begin() + arguments.repeat / 2;
    std::nth_element(times.begin(), middle, times.end());
    print("median of " + std::to_string(arguments.repeat) +
          " runs: " + digits_of(static_cast<float>(middle->count())) + " ms\n");
}

} // namespace demo
