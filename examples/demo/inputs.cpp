#include "inputs.hpp"

#include "failure.hpp"
#include "files.hpp"

#include <algorithm>

namespace demo {
namespace {

using namespace fragpool;

Tensor upload(Backend& backend, const std::string& file, const Arguments& arguments,
              Holds holds = Holds::values) {
    if (file.empty()) {
        return {};
    }
    const auto array = read_file(file, arguments.layout, holds);
    return expect(backend.upload(array.shape, array.dtype, array.data), file);
}

/// The sizes on the axes n, d, h and w, and then the channel count.
std::vector<std::int64_t> sizes_by_axis(const Shape& shape) {
    std::vector<std::int64_t> sizes;
    for (const char letter : std::string_view("ndhwc")) {
        const auto axis = name_of(shape.layout()).find(letter);
        sizes.push_back(axis < shape.rank() ? shape[axis] : 1);
    }
    return sizes;
}

/// The file may have the input's layout, lack its channel axis, or be a picture.
Tensor upload_mask(Backend& backend, const Arguments& arguments, const Shape& input) {
    if (arguments.mask.empty()) {
        return {};
    }
    const auto [given, dtype, data] = read_file(arguments.mask, {});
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
    const bool weighs = arguments.options.weighting == Weighting::weights;
    throw BadInput(arguments.mask, std::string(weighs ? "--weights" : "--mask") +
                                       " needs the input's shape, with its channels, one or none");
}

Tensor cropped(const Tensor& tensor, const Arguments& arguments) {
    return tensor && !arguments.crop.empty() ? expect(tensor.crop(arguments.crop)) : tensor;
}

} // namespace

Tensor upload_boxes(Backend& backend, const std::string& file) {
    if (file.empty()) {
        return {};
    }
    const auto [shape, dtype, data] = read_file(file, {});
    if (shape.rank() != 2 || (shape[1] != 4 && shape[1] != 5)) {
        throw BadInput(file, "--boxes needs an array of shape [K,4] or [K,5]");
    }
    const auto boxes = expect(backend.upload({Layout::nw, shape.sizes()}, dtype, data), file);
    return expect(backend.max_pool(boxes, {.window = 1, .out_dtype = DType::f32}));
}

Bindings upload_inputs(Backend& backend, const Arguments& arguments) {
    if (arguments.command == Arguments::Command::program) {
        Bindings bindings;
        for (const auto& name : arguments.program.inputs) {
            if (arguments.files.at(name).empty()) {
                throw BadInput("--in '" + name + "' is not NAME=FILE");
            }
            bindings.named[name] =
                upload(backend, arguments.files.at(name), arguments, Holds::whole_values);
        }
        return bindings;
    }
    const auto input =
        upload(backend, arguments.input, arguments,
               arguments.options.out_dtype == DType::i32 ? Holds::whole_values : Holds::values);
    return {.input = cropped(input, arguments),
            .indices = upload(backend, arguments.at, arguments, Holds::indices),
            .output_gradient = upload(backend, arguments.grad, arguments),
            .mask = cropped(upload_mask(backend, arguments, input.shape()), arguments)};
}

} // namespace demo
