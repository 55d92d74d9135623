#include "inputs.hpp"

#include "failure.hpp"
#include "files.hpp"
#include "views.hpp"

#include <algorithm>

namespace demo {
namespace {

using namespace fragpool;

Input read(const std::string& file, const Arguments& arguments, Holds holds) {
    return read_file(file, {holds, arguments.narrow, arguments.palette});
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

/// For a file whose layout no other one settles. Notes in `inputs` what is known of the first.
Tensor upload_leading(Backend& backend, const std::string& file, const Arguments& arguments,
                      Holds holds, Inputs& inputs) {
    const auto input = read(file, arguments, holds);
    const auto& shape = input.array.shape;
    const auto rank = shape.rank();
    if (!arguments.layout && !input.is_picture && (rank == 3 || rank == 4) &&
        shape[rank - 3] <= 4 && shape[rank - 2] >= 32 && shape[rank - 1] >= 32) {
        throw BadInput(
            file,
            std::string("its shape looks like a picture with its channels first: pass --layout ") +
                (rank == 3 ? "chw, or hwc" : "nchw, or nhwc") + " if they are last");
    }
    if (inputs.bindings.named.empty()) {
        inputs.is_transparent = input.is_picture && is_transparent(input.array);
        inputs.is_bool = input.is_bool;
        inputs.colour = input.colour;
    }
    return upload(backend, file, input, arguments);
}

Holds what_the_input_holds(const Arguments& arguments) {
    if (arguments.options.out_dtype == DType::i32 || arguments.warp.out_dtype == DType::i32 ||
        arguments.locate.labels || arguments.command == Arguments::Command::histogram) {
        return Holds::whole_values;
    }
    const bool picks =
        arguments.reduction == Reduction::max || arguments.reduction == Reduction::min;
    return (arguments.command == Arguments::Command::pool && picks) || arguments.warp.nearest
               ? Holds::extremes
               : Holds::values;
}

/// The sizes on the axes n, d, h and w, and then the channel count.
std::vector<std::int64_t> sizes_by_axis(const Shape& shape) {
    std::vector<std::int64_t> sizes;
    for (const char letter : std::string_view("ndhwc")) {
        sizes.push_back(size_along(shape, letter));
    }
    return sizes;
}

/// The file may have the input's layout, lack its channel axis, or be a picture.
Tensor upload_mask(Backend& backend, const Arguments& arguments, const Shape& input) {
    if (arguments.mask.empty()) {
        return {};
    }
    const bool weighs = arguments.options.weighting == Weighting::weights;
    auto mask = read(arguments.mask, arguments, weighs ? Holds::values : Holds::mask);
    const auto [given, dtype, data] =
        mask.is_picture ? coverage_of(mask.array) : std::move(mask.array);
    std::vector with_channel(given.sizes().begin(), given.sizes().end());
    const auto channel_axis = std::min(name_of(input.layout()).find('c'), given.rank());
    with_channel.insert(with_channel.begin() + static_cast<std::ptrdiff_t>(channel_axis), 1);

    auto one_channel = sizes_by_axis(input);
    one_channel.back() = 1;
    for (const auto& shape :
         {Shape(input.layout(), given.sizes()), Shape(input.layout(), with_channel), given}) {
        const auto sizes = sizes_by_axis(shape);
        if (shape.rank() == name_of(shape.layout()).size() &&
            (sizes == one_channel || sizes == sizes_by_axis(input))) {
            return expect(backend.upload(shape, dtype, data), arguments.mask);
        }
    }
    throw BadInput(arguments.mask, std::string(weighs ? "--weights" : "--mask") +
                                       " needs the input's shape, with its channels, one or none");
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
            const auto tensor =
                upload_leading(backend, file, arguments, Holds::whole_values, inputs);
            inputs.bindings.named[name] = tensor;
        }
        return inputs;
    }
    const auto input = arguments.views.yuv
                           ? upload_yuv(backend, arguments)
                           : upload_leading(backend, arguments.input, arguments,
                                            what_the_input_holds(arguments), inputs);
    inputs.bindings = {
        .input = viewed(input, arguments.views),
        .indices = upload_beside(backend, arguments.at, arguments, Holds::indices),
        .output_gradient = upload_beside(backend, arguments.grad, arguments, Holds::values),
        .mask = viewed(upload_mask(backend, arguments, input.shape()), arguments.views, true)};
    if (arguments.views.channels) {
        inputs.is_transparent = false;
        inputs.colour = {};
    }
    return inputs;
}

} // namespace demo
