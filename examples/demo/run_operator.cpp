#include "boxes.hpp"
#include "commands.hpp"
#include "failure.hpp"
#include "files.hpp"
#include "inputs.hpp"
#include "print.hpp"
#include "repeat.hpp"
#include "staged_file.hpp"

#include <fragpool/backend.hpp>

#include <map>

namespace demo {
namespace {

using namespace fragpool;
using Command = Arguments::Command;

Result<Operator> create_operator(Backend& backend, const Arguments& arguments,
                                 const PoolOptions& options) {
    if (arguments.command == Command::program) {
        auto program = arguments.program;
        program.body = options.glsl;
        return backend.create_program(program);
    }
    if (arguments.command == Command::peaks) {
        return backend.create_peaks(arguments.peaks);
    }
    if (arguments.command == Command::unpool) {
        return backend.create_unpool(arguments.unpool);
    }
    return arguments.grad.empty() ? backend.create_pool(arguments.reduction, options)
                                  : backend.create_gradient(arguments.reduction, options);
}

/// With what the input itself implies, unless the arguments say otherwise. It adds that to
/// `options`.
Operator create_for(const Inputs& inputs, Backend& backend, const Arguments& arguments,
                    PoolOptions& options) {
    const bool averages =
        arguments.command == Command::pool && arguments.reduction == Reduction::avg;
    if (averages && inputs.is_bool) {
        options.out_dtype = options.out_dtype.value_or(DType::f32);
    }
    if (!averages || !inputs.is_transparent || arguments.no_alpha) {
        return expect(create_operator(backend, arguments, options));
    }
    const auto* why = "its alpha weighs an avg unless you pass --no-alpha";
    if (!arguments.mask.empty()) {
        throw BadInput(arguments.input,
                       std::string(why) + ", and that conflicts with a mask or weights");
    }
    options.weighting = Weighting::alpha;
    return expect(create_operator(backend, arguments, options), arguments.input + ": " + why);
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

const Tensor& first_input(const Bindings& bindings, const Arguments& arguments) {
    const auto& names = arguments.program.inputs;
    return names.empty() ? bindings.input : bindings.named.at(names.front());
}

void prepare(Operator& op, const Bindings& bindings, const Arguments& arguments) {
    const auto& first = first_input(bindings, arguments);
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

} // namespace

void run_operator(const Arguments& arguments) {
    auto backend = expect(Backend::headless(arguments.backend));
    const auto scope = expect(backend.scope());
    const auto boxes = upload_boxes(backend, arguments);
    auto options = arguments.options;
    options.glsl = read_text(arguments.glsl);
    if (boxes) {
        options.boxes = boxes.shape()[0];
    }
    expect(create_operator(backend, arguments, options)); // Before a large input is read.
    auto inputs = upload_inputs(backend, arguments);
    inputs.bindings.boxes = boxes;
    auto op = create_for(inputs, backend, arguments, options);
    prepare(op, inputs.bindings, arguments);
    check_some_box_counts(backend, inputs.bindings, arguments);
    const auto destinations = destinations_of(arguments, op);
    if (arguments.explain) {
        print("renderer: " + backend.info().renderer + '\n' + op.explain());
    }
    expect(op.run());
    if (arguments.repeat > 0) {
        print_median_time(backend, arguments, options, inputs.bindings, op.output_shape());
    }

    std::vector<Output> outputs;
    for (const auto& destination : destinations) {
        auto array = download(backend, destination.tensor);
        if (destination.file.empty()) {
            print(as_text(array));
        } else {
            const bool has_its_channels =
                size_along(array.shape, 'c') ==
                size_along(first_input(inputs.bindings, arguments).shape(), 'c');
            outputs.push_back(
                {destination.file, std::move(array), has_its_channels ? inputs.colour : Colour{}});
        }
    }
    write_files(std::move(outputs));
}

} // namespace demo
