#include "cli/boxes.hpp"
#include "cli/commands.hpp"
#include "cli/files/failure.hpp"
#include "cli/files/files.hpp"
#include "cli/files/print.hpp"
#include "cli/files/staged_file.hpp"
#include "cli/inputs.hpp"
#include "cli/recorded.hpp"
#include "cli/yuv_output.hpp"
#include "core/request/user_program.hpp"

#include <fragpool/backend.hpp>

#include <map>

namespace cli {
namespace {

using namespace fragpool;
using Command = Arguments::Command;

Result<Operator> create_operator(Backend& backend, const Arguments& arguments) {
    switch (arguments.command) {
    case Command::program: return backend.create_program(arguments.program);
    case Command::peaks: return backend.create_peaks(arguments.peaks);
    case Command::unpool: return backend.create_unpool(arguments.unpool);
    default: break;
    }
    return arguments.grad.empty() ? backend.create_pool(arguments.reduction, arguments.options)
                                  : backend.create_gradient(arguments.reduction, arguments.options);
}

/// Adds what the input itself implies, unless the arguments say otherwise.
void take_hints(const Inputs& inputs, Backend& backend, Arguments& arguments) {
    const bool has_alpha = inputs.is_transparent && !arguments.no_alpha;
    if (inputs.is_indices && arguments.command == Command::warp) {
        if (arguments.warp.samples > 1 || arguments.warp.antialias != Antialias::none) {
            throw BadInput(arguments.input, "a palette's indices are labels, so a warp takes the "
                                            "nearest, and no --samples or --antialias");
        }
        arguments.warp.nearest = true;
    }
    if (const auto& of = arguments.summary.of;
        has_alpha && std::count(of.begin(), of.end(), Reduction::avg) > 0) {
        throw BadInput(arguments.input, "its alpha would weigh the command avg, but not a "
                                        "summary's: pass --no-alpha, or choose --channels");
    }
    arguments.warp.alpha |= has_alpha && !arguments.warp.nearest;
    if (arguments.command != Command::pool || arguments.reduction != Reduction::avg) {
        return;
    }
    auto& options = arguments.options;
    if (inputs.is_bool) {
        options.out_dtype = options.out_dtype.value_or(DType::f32);
    }
    if (has_alpha) {
        const auto* why = "its alpha weighs an avg unless you pass --no-alpha";
        if (!arguments.mask.empty()) {
            throw BadInput(arguments.input,
                           std::string(why) + ", and that conflicts with a mask or weights");
        }
        options.weighting = Weighting::alpha;
        expect(create_operator(backend, arguments), arguments.input + ": " + why);
    }
}

/// Reads the files that the options hold.
void complete_options(Backend& backend, Arguments& arguments) {
    arguments.options.glsl = arguments.program.body = read_text(arguments.glsl);
    // The check that some box counts looks these up as a pool's.
    const auto lend = [&](const auto& zones) {
        arguments.options.box_scale = zones.box_scale;
        arguments.options.sampling = zones.sampling;
    };
    if (arguments.command == Command::summary) {
        lend(arguments.summary);
    } else if (arguments.command == Command::histogram) {
        lend(arguments.histogram);
    } else if (arguments.command == Command::warp) {
        arguments.warp.rects = upload_list(backend, arguments.rects, arguments);
        arguments.warp.boxes = upload_list(backend, arguments.boxes, arguments);
        arguments.warp.matrices = upload_list(backend, arguments.matrices, arguments);
    }
}

Array download(Backend& backend, const Tensor& tensor) {
    Array array{tensor.shape(), tensor.dtype(), std::vector<std::byte>(tensor.bytes())};
    expect(backend.download(tensor, array.data));
    return array;
}

void check_rows_are_known(Backend& backend, const Tensor& anchors) {
    constexpr std::int32_t unknown = -2;
    const auto found = expect(backend.download<std::int32_t>(anchors));
    if (std::count(found.begin(), found.end(), unknown) > 0) {
        throw BadInput(
            "more than 4096 candidates pass, and the best of them do not fill --top, so the other "
            "rows are unknown: raise --threshold, or cut the list with --candidates");
    }
}

/// A result, and the file for it. With no file, it is printed.
struct Destination {
    std::string file;
    std::string role;
    Tensor tensor;
};

std::vector<Destination> destinations_of(const Arguments& arguments, const Operator& op,
                                         const std::optional<YuvOutput>& yuv) {
    const auto values = arguments.out_layout
                            ? expect(op.output().in_layout(*arguments.out_layout), "--out-layout")
                            : op.output();
    std::vector<Destination> all{{arguments.output, "values", values},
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
        check_destination(file, yuv ? yuv->shape() : tensor.shape(), tensor.dtype());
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

Operator prepare(Backend& backend, const Bindings& bindings, const Arguments& arguments) {
    auto op = expect(create_operator(backend, arguments));
    expect(check_default_dtype(arguments.program, bindings.named, "--out NAME:DTYPE"));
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
    return op;
}

} // namespace

void run_operator(Arguments arguments) {
    auto backend = expect(Backend::headless(arguments.backend));
    const auto scope = expect(backend.scope());
    complete_options(backend, arguments);
    const bool is_recorded = arguments.is_recorded();
    const auto boxes =
        arguments.command == Command::warp ? Tensor() : upload_boxes(backend, arguments);
    if (boxes) {
        arguments.options.boxes = boxes.shape()[0];
    }
    if (!is_recorded) {
        expect(create_operator(backend, arguments)); // Before a large input is read.
    }
    auto inputs = upload_inputs(backend, arguments);
    inputs.bindings.boxes = boxes;
    take_hints(inputs, backend, arguments);
    auto op = is_recorded ? record_call(backend, arguments, inputs.bindings)
                          : prepare(backend, inputs.bindings, arguments);
    check_some_box_counts(backend, inputs.bindings, arguments);
    std::optional<YuvOutput> yuv;
    Bindings in_place_of_output;
    if (arguments.out_yuv) {
        in_place_of_output.output = yuv.emplace(backend, arguments, op.output()).view();
        expect(op.setup(in_place_of_output));
    }
    const auto destinations = destinations_of(arguments, op, yuv);
    const std::chrono::seconds budget(arguments.tune ? 5 : 0);
    if (arguments.tune) {
        expect(op.tune(budget));
    }
    if (arguments.explain) {
        print("renderer: " + backend.info().renderer + '\n' +
              (arguments.explain == Arguments::Explain::glsl ? op.explain_glsl() : op.explain()));
    }
    expect(op.run());
    if (arguments.command == Command::detect) {
        check_rows_are_known(backend, op.indices());
    }
    if (arguments.repeat > 0) {
        auto timed = record_call(backend, arguments, inputs.bindings, op.output_shape());
        expect(timed.setup(in_place_of_output));
        expect(timed.tune(budget));
        print_median_time(backend, std::move(timed), arguments.repeat);
    }

    std::vector<Output> outputs;
    for (const auto& destination : destinations) {
        auto array = yuv ? yuv->download(backend) : download(backend, destination.tensor);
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

} // namespace cli
