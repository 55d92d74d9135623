#include "cli/inputs.hpp"

#include "cli/files/failure.hpp"
#include "cli/files/files.hpp"
#include "cli/mask.hpp"
#include "cli/views.hpp"

#include <algorithm>

namespace cli {
namespace {

using namespace fragpool;

Input read(const std::string& file, const Arguments& arguments, Holds holds) {
    return read_file(file, {{holds, arguments.narrow}, arguments.palette});
}

Tensor upload(Backend& backend, const std::string& file, const Input& input,
              const Arguments& arguments) {
    const auto& [shape, dtype, data] = input.array;
    const auto layout = arguments.layout.value_or(shape.layout());
    if (input.is_picture && layout != Layout::hwc) {
        throw BadInput(file, "an image has layout hwc, not " + std::string(name_of(layout)));
    }
    return expect(backend.upload({layout, shape.sizes()}, dtype, data), file);
}

Tensor upload_beside(Backend& backend, const std::string& file, const Arguments& arguments,
                     Holds holds) {
    return file.empty() ? Tensor() : upload(backend, file, read(file, arguments, holds), arguments);
}

/// Indices of rank 2 are a list for each image of a table that has several, and else a picture.
Tensor upload_places(Backend& backend, const std::string& file, const Shape& table) {
    const auto input = read_file(file, {{Holds::indices}, Palette::labels});
    const auto& [shape, dtype, data] = input.array;
    const bool are_lists = shape.rank() == 2 && table.rank() > 2 && size_along(table, 'n') > 1;
    return expect(
        backend.upload({are_lists ? Layout::nw : shape.layout(), shape.sizes()}, dtype, data),
        file);
}

/// Refuses a shape for which the default layout is probably wrong.
void check_default_layout(const std::string& file, const Shape& shape, Arguments::Command command) {
    const auto rank = shape.rank();
    if ((rank != 3 && rank != 4) || shape[rank - 1] < 32) {
        return;
    }
    const bool is_picture = shape[rank - 3] <= 4 && shape[rank - 2] >= 32;
    if (is_picture || command == Arguments::Command::locate) {
        throw BadInput(file, std::string("its shape looks like ") +
                                 (is_picture ? "a picture with its" : "heat maps with their") +
                                 " channels first: pass --layout " +
                                 (rank == 3 ? "chw, or hwc" : "nchw, or nhwc") +
                                 " if they are last");
    }
}

/// For a file whose layout no other one settles. Notes in `inputs` what is known of the first.
Tensor upload_leading(Backend& backend, const std::string& file, const Arguments& arguments,
                      const Narrowing& narrowing, Inputs& inputs) {
    const auto input = read_file(file, {narrowing, arguments.palette});
    if (!arguments.layout && !input.is_picture) {
        check_default_layout(file, input.array.shape, arguments.command);
    }
    if (inputs.bindings.named.empty()) {
        inputs.is_transparent = input.is_picture && is_transparent(input.array);
        inputs.is_bool = input.is_bool;
        inputs.is_indices = input.is_indices;
        inputs.colour = input.colour;
    }
    return upload(backend, file, input, arguments);
}

/// Whether its results are its input's elements, as they are.
bool only_moves(const Arguments& arguments) {
    const auto& [scale, offset, clamp, dtype] = arguments.convert;
    return arguments.command >= Arguments::Command::convert && scale.empty() && offset.empty() &&
           (dtype ? dtype == DType::i32 : clamp == Clamp{});
}

Holds what_the_input_holds(const Arguments& arguments) {
    if (only_moves(arguments) || arguments.options.out_dtype == DType::i32 ||
        arguments.warp.out_dtype == DType::i32 || arguments.locate.labels ||
        arguments.command == Arguments::Command::histogram) {
        return Holds::whole_values;
    }
    if (arguments.command == Arguments::Command::pool &&
        (arguments.reduction == Reduction::median ||
         arguments.reduction == Reduction::percentile)) {
        return Holds::ranks;
    }
    const bool picks =
        arguments.reduction == Reduction::max || arguments.reduction == Reduction::min;
    return (arguments.command == Arguments::Command::pool && picks) || arguments.warp.nearest
               ? Holds::extremes
               : Holds::values;
}

} // namespace

Inputs upload_inputs(Backend& backend, const Arguments& arguments) {
    Inputs inputs;
    if (arguments.command == Arguments::Command::program) {
        for (const auto& name : arguments.program.inputs) {
            const auto& file = arguments.files.at(name);
            if (file.empty()) {
                throw BadInput("--in '" + name + "' is not NAME=FILE");
            }
            const auto tensor = upload_leading(backend, file, arguments,
                                               {Holds::whole_values, arguments.narrow}, inputs);
            inputs.bindings.named[name] = tensor;
        }
        return inputs;
    }
    const Mask mask(arguments);
    // At most one of these is of the command that was given.
    const auto skip = arguments.options.skip   ? arguments.options.skip
                      : arguments.summary.skip ? arguments.summary.skip
                                               : arguments.histogram.skip;
    const Narrowing narrowing{
        what_the_input_holds(arguments), arguments.narrow, skip, [&](const Shape& shape) {
            return mask.left_out_of({arguments.layout.value_or(shape.layout()), shape.sizes()});
        }};
    const auto input = arguments.views.yuv
                           ? upload_yuv(backend, arguments)
                           : upload_leading(backend, arguments.input, arguments, narrowing, inputs);
    const auto view = viewed(input, arguments.views);
    inputs.bindings = {
        .input = view,
        .indices = arguments.command == Arguments::Command::gather
                       ? upload_places(backend, arguments.at, view.shape())
                       : upload_beside(backend, arguments.at, arguments, Holds::indices),
        .output_gradient = upload_beside(backend, arguments.grad, arguments, Holds::values),
        .mask = viewed(mask.upload(backend, input.shape()), arguments.views, true)};
    for (const auto& file : arguments.further_inputs) {
        const auto place = std::to_string(inputs.bindings.named.size() + 1);
        inputs.bindings.named[place] = upload_beside(backend, file, arguments, narrowing.holds);
    }
    if (arguments.views.channels) {
        inputs.is_transparent = false;
        inputs.colour = {};
    }
    return inputs;
}

} // namespace cli
