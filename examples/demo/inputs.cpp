#include "inputs.hpp"

#include "failure.hpp"
#include "files.hpp"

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
    const auto input =
        upload(backend, arguments.input, arguments,
               arguments.options.out_dtype == DType::i32 ? Holds::whole_values : Holds::values);
    return {.input = cropped(input, arguments),
            .indices = upload(backend, arguments.at, arguments, Holds::indices),
            .output_gradient = upload(backend, arguments.grad, arguments)};
}

} // namespace demo
