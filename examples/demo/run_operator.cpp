#include "commands.hpp"
#include "failure.hpp"
#include "files.hpp"
#include "inputs.hpp"
#include "print.hpp"
#include "staged_file.hpp"

#include <fragpool/backend.hpp>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <map>

namespace demo {
namespace {

using namespace fragpool;
using Command = Arguments::Command;

Result<Operator> create_operator(Backend& backend, const Arguments& arguments,
                                 const Tensor& boxes) {
    auto options = arguments.options;
    if (boxes) {
        options.boxes = boxes.shape()[0];
    }
    options.glsl = read_text(arguments.glsl);
    if (arguments.command == Command::program) {
        auto program = arguments.program;
        program.body = options.glsl;
        return backend.create_program(program);
    }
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

Array download(Backend& backend, const Tensor& tensor) {
    Array array{tensor.shape(), tensor.dtype(), std::vector<std::byte>(tensor.bytes())};
    expect(backend.download(tensor, array.data));
    return array;
}

/// A result, and the file for it. With no file, it is printed.
struct Destination {
    std::string file;
    std::string role;
    Tensor tensor;
};

std::vector<Destination> destinations_of(const Arguments& arguments, const Operator& op) {
    std::vector<Destination> all{{arguments.output, "values", op.output()},
                                 {arguments.indices, "indices",
                                  arguments.command == Command::unpool ? Tensor() : op.indices()},
                                 {arguments.points, "points", op.points()}};
    if (arguments.command == Command::program) {
        all.clear();
        for (const auto& output : arguments.program.outputs) {
            all.push_back(
                {arguments.files.at(output.name), "output " + output.name, op.named(output.name)});
        }
    }
    std::erase_if(all, [](const Destination& destination) { return !destination.tensor; });
    std::map<std::filesystem::path, std::string> taken;
    for (const auto& [file, role, tensor] : all) {
        if (file.empty()) {
            continue;
        }
        check_destination(file, tensor.shape(), tensor.dtype());
        if (const auto [other, is_new] = taken.emplace(resolved(file), role); !is_new) {
            throw BadInput(file, "it cannot hold both the " + other->second + " and the " + role);
        }
    }
    return all;
}

void prepare(Operator& op, const Bindings& bindings, const Arguments& arguments) {
    const auto& inputs = arguments.program.inputs;
    const auto& first = inputs.empty() ? bindings.input : bindings.named.at(inputs.front());
    if (!first && arguments.shape.empty()) {
        throw BadInput("a program with no --in needs a --shape");
    }
    auto shape = first.shape();
    if (!arguments.shape.empty()) {
        shape =
            arguments.layout ? Shape(*arguments.layout, arguments.shape) : Shape(arguments.shape);
    }
    auto prepared = op.reshape(shape, first.dtype());
    const auto* subject = "";
    if (prepared) {
        prepared = op.setup(bindings);
        subject = arguments.at.empty() ? arguments.grad.c_str() : arguments.at.c_str();
    }
    if (!prepared && prepared.error().code == ErrorCode::compile_failed &&
        !arguments.glsl.empty()) {
        throw BadInput(arguments.glsl, prepared.error().message);
    }
    expect(prepared, subject);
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
    const auto boxes = upload_boxes(backend, arguments.boxes);
    auto op = expect(create_operator(backend, arguments, boxes));
    auto bindings = upload_inputs(backend, arguments);
    bindings.boxes = boxes;
    prepare(op, bindings, arguments);
    const auto destinations = destinations_of(arguments, op);
    if (arguments.explain) {
        std::cout << "renderer: " << backend.info().renderer << '\n' << op.explain();
    }
    expect(op.run());
    if (arguments.repeat > 0) {
        print_median_time(backend, op, arguments.repeat);
    }

    std::vector<Output> outputs;
    for (const auto& destination : destinations) {
        auto array = download(backend, destination.tensor);
        if (destination.file.empty()) {
            print(std::cout, array);
        } else {
            outputs.push_back({destination.file, std::move(array)});
        }
    }
    flush_output();
    write_files(outputs);
}

} // namespace demo
