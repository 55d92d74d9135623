#include "commands.hpp"
#include "failure.hpp"
#include "files.hpp"
#include "print.hpp"
#include "staged_file.hpp"

#include <fragpool/backend.hpp>

#include <algorithm>
#include <chrono>
#include <iostream>

namespace demo {
namespace {

using namespace fragpool;
using Command = Arguments::Command;

Result<Operator> create_operator(Backend& backend, const Arguments& arguments) {
    const auto& options = arguments.options;
    if (arguments.command == Command::peaks) {
        return backend.create_peaks(arguments.peaks);
    }
    if (arguments.command == Command::unpool) {
        return backend.create_unpool({.window = options.window,
                                      .stride = options.stride,
                                      .dilation = options.dilation,
                                      .pad = options.pad,
                                      .round = options.round,
                                      .size = options.size,
                                      .indices = options.indices.value_or(IndexKind::plane)});
    }
    return arguments.grad.empty() ? backend.create_pool(arguments.reduction, options)
                                  : backend.create_gradient(arguments.reduction, options);
}

Tensor upload(Backend& backend, const std::string& file, const Arguments& arguments,
              Holds holds = Holds::values) {
    if (file.empty()) {
        return {};
    }
    const auto array = read_file(file, arguments.layout, holds);
    return expect(backend.upload(array.shape, array.dtype, array.data), file);
}

Array download(Backend& backend, const Tensor& tensor) {
    Array array{tensor.shape(), tensor.dtype(), std::vector<std::byte>(tensor.bytes())};
    expect(backend.download(tensor, array.data));
    return array;
}

void check_destinations(const Arguments& arguments, const Operator& op) {
    if (!arguments.output.empty()) {
        check_destination(arguments.output, op.output_shape(), op.output_dtype());
    }
    if (!arguments.indices.empty()) {
        check_destination(arguments.indices, op.output_shape(), DType::i32);
        if (!arguments.output.empty() &&
            resolved(arguments.output) == resolved(arguments.indices)) {
            throw BadInput(arguments.indices, "it cannot hold both the values and the indices");
        }
    }
}

void print_median_time(Backend& backend, Operator& op, int runs) {
    using Clock = std::chrono::steady_clock;
    expect(backend.finish());
    std::vector<std::chrono::duration<double, std::milli>> times;
    for (int run = 0; run < runs; ++run) {
        const auto start = Clock::now();
        expect(op.run());
        expect(backend.finish());
        times.emplace_back(Clock::now() - start);
    }
    const auto middle = times.begin() + runs / 2;
    std::nth_element(times.begin(), middle, times.end());
    std::cout << "median of " << runs << " runs: " << middle->count() << " ms\n";
}

} // namespace

void run_operator(const Arguments& arguments) {
    auto backend = expect(Backend::headless(arguments.backend));
    const auto scope = expect(backend.scope());
    auto op = expect(create_operator(backend, arguments));

    const auto input =
        upload(backend, arguments.input, arguments,
               arguments.options.out_dtype == DType::i32 ? Holds::whole_values : Holds::values);
    expect(op.reshape(input.shape(), input.dtype()));
    check_destinations(arguments, op);
    // Only a second file can fail to fit, and a command has one at most.
    expect(op.setup({.input = input,
                     .indices = upload(backend, arguments.at, arguments, Holds::indices),
                     .output_gradient = upload(backend, arguments.grad, arguments)}),
           arguments.at + arguments.grad);
    if (arguments.explain) {
        std::cout << "renderer: " << backend.info().renderer << '\n' << op.explain();
    }
    expect(op.run());
    if (arguments.repeat > 0) {
        print_median_time(backend, op, arguments.repeat);
    }

    std::vector<Output> outputs{{arguments.output, download(backend, op.output())}};
    if (op.indices() && arguments.command != Command::unpool) {
        outputs.push_back({arguments.indices, download(backend, op.indices())});
    }
    for (const auto& [file, array] : outputs) {
        if (file.empty()) {
            print(std::cout, array);
        }
    }
    flush_output();
    std::erase_if(outputs, [](const Output& output) { return output.file.empty(); });
    write_files(outputs);
}

} // namespace demo
