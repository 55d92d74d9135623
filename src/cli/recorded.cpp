#include "cli/recorded.hpp"

#include "cli/files/failure.hpp"
#include "cli/files/print.hpp"

#include <algorithm>
#include <chrono>

#include <fmt/format.h>

namespace cli {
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

auto with_tensors(auto options, const Bindings& bindings) {
    options.boxes = bindings.boxes;
    options.mask = bindings.mask;
    return options;
}

Result<Indexed> detect_in(Backend& backend, const Tensor& x, DetectOptions options, int extras) {
    const auto channels = size_along(x.shape(), 'c');
    if (channels < 5 || size_along(x.shape(), 'h') > 1 ||
        !name_of(x.shape().layout()).starts_with('n')) {
        throw BadInput("detect needs --layout nwc or ncw, with four channels for a box and at "
                       "least one for a score");
    }
    if (extras < 0 || extras > channels - 5) {
        throw BadInput(fmt::format(
            "--extras {} is out of range: it must be 0 to {}, which leaves a box and one score",
            extras, channels - 5));
    }
    if (extras > 0) {
        options.extras = x.channel_range({channels - extras, channels});
    }
    return backend.detect(x.channel_range({0, 4}), x.channel_range({4, channels - extras}),
                          options);
}

/// The input, and then those that are named by their places.
std::vector<Tensor> all_inputs(const Bindings& bindings) {
    std::vector tensors{bindings.input};
    while (tensors.size() <= bindings.named.size()) {
        tensors.push_back(bindings.named.at(std::to_string(tensors.size())));
    }
    return tensors;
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
    case Arguments::Command::summary:
        return named(backend.summary(x, with_tensors(arguments.summary, bindings)));
    case Arguments::Command::histogram:
        return named(backend.histogram(x, with_tensors(arguments.histogram, bindings)));
    case Arguments::Command::locate: return named(backend.locate(x, arguments.locate));
    case Arguments::Command::detect:
        return named(detect_in(backend, x, arguments.detect, arguments.extras));
    case Arguments::Command::convert: return named(backend.convert(x, arguments.convert));
    case Arguments::Command::gather:
        return named(backend.gather(x, bindings.indices, arguments.gather));
    case Arguments::Command::concat:
        return named(backend.concat(all_inputs(bindings), arguments.concat));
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

} // namespace cli
