#include "cli/boxes.hpp"

#include "cli/files/failure.hpp"
#include "cli/files/files.hpp"

#include <cmath>

namespace cli {
namespace {

using namespace fragpool;

/// By the rules of docs/regions.md.
bool is_empty(std::span<const float> box, std::int64_t images, const PoolOptions& options) {
    constexpr float farthest = 32767;
    const float image = box.size() == 5 ? box[0] : 0;
    bool counts = image >= 0 && image < static_cast<float>(images) && image == std::floor(image);
    const bool widens =
        options.sampling == Sampling::rounded || options.sampling == Sampling::bilinear_legacy;
    const auto& scales = options.box_scale;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const float scale = scales.empty() ? 1 : scales[axis == 0 ? scales.size() - 1 : 0];
        const float low = scale * box.last(4)[axis];
        const float high = scale * box.last(2)[axis];
        counts = counts && std::abs(low) <= farthest && std::abs(high) <= farthest &&
                 (widens || low < high);
    }
    return !counts;
}

} // namespace

Tensor upload_list(Backend& backend, const std::string& file, const Arguments& arguments) {
    if (file.empty()) {
        return {};
    }
    const auto [shape, dtype, data] = read_file(file, {{.accepts_loss = arguments.narrow}}).array;
    // Only a batch may be empty.
    const auto layout = shape.rank() == 2   ? Layout::nw
                        : shape.rank() == 3 ? Layout::nhw
                                            : shape.layout();
    const auto list = expect(backend.upload({layout, shape.sizes()}, dtype, data), file);
    return expect(backend.convert(list, {.out_dtype = DType::f32}));
}

Tensor upload_boxes(Backend& backend, const Arguments& arguments) {
    auto boxes = upload_list(backend, arguments.boxes, arguments);
    if (const auto& shape = boxes.shape();
        boxes && (shape.rank() != 2 || (shape[1] != 4 && shape[1] != 5))) {
        throw BadInput(arguments.boxes, "--boxes needs an array of shape [K,4] or [K,5]");
    }
    return boxes;
}

void check_some_box_counts(Backend& backend, const Bindings& bindings, const Arguments& arguments) {
    if (bindings.boxes.shape().elements() == 0) {
        return;
    }
    const auto numbers = expect(backend.download<float>(bindings.boxes));
    const auto columns = static_cast<std::size_t>(bindings.boxes.shape()[1]);
    for (std::span rest(numbers); !rest.empty(); rest = rest.subspan(columns)) {
        if (!is_empty(rest.first(columns), size_along(bindings.input.shape(), 'n'),
                      arguments.options)) {
            return;
        }
    }
    throw BadInput(arguments.boxes,
                   std::string("every box is empty: a row is ") +
                       (columns == 5 ? "the image's number and then x1,y1,x2,y2, with no score"
                                     : "x1,y1,x2,y2, not x,y,w,h"));
}

} // namespace cli
