#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "ops/tensors/tensor.hpp"

// U and V get a texture each, with whatever lies between their samples. So the CPU copies nothing,
// and need not know whether they share their memory, or which comes first.

namespace fragpool {
namespace {

struct HostPlane {
    Shape shape;
    std::span<const std::byte> bytes;
    RowStride stride;
};

Result<HostPlane> plane_of(char name, std::span<const std::byte> bytes, std::int64_t rows,
                           std::int64_t samples, int pixel_stride, std::size_t row_stride) {
    const auto length = (samples - 1) * pixel_stride + 1;
    const auto stride =
        row_stride == 0 ? samples * pixel_stride
                        : static_cast<std::int64_t>(std::min<std::size_t>(row_stride, count_limit));
    if (stride < length) {
        return invalid("plane {} has a row stride of {}, but its rows have {} bytes", name,
                       row_stride, length);
    }
    const auto least = (rows - 1) * stride + length;
    if (std::ssize(bytes) < least) {
        return invalid("plane {} has {} bytes, but its {} rows{} need {}", name, bytes.size(), rows,
                       row_stride != 0 ? fmt::format(", {} bytes apart,", row_stride) : "", least);
    }
    // A decoder rounds a plane's height up, as from 1,080 to 1,088.
    return HostPlane{{rows, length},
                     bytes.first(static_cast<std::size_t>(least)),
                     RowStride(static_cast<std::size_t>(stride))};
}

Result<std::vector<HostPlane>> planes_of(const YuvImage& image) {
    const auto step = image.uv_pixel_stride;
    if (image.width < 1 || image.height < 1) {
        return invalid("a YUV image of {}x{} pixels is empty", image.width, image.height);
    }
    if (step != 1 && step != 2) {
        return invalid("{} is out of range: it must be 1 or 2", spell("uv_pixel_stride", step));
    }
    const auto rows = ceil_div(image.height, 2);
    const auto samples = ceil_div(image.width, 2);
    const auto y = TRY(plane_of('Y', image.y, image.height, image.width, 1, image.y_row_stride));
    const auto u = TRY(plane_of('U', image.u, rows, samples, step, image.uv_row_stride));
    const auto v = TRY(plane_of('V', image.v, rows, samples, step, image.uv_row_stride));
    return std::vector{y, u, v};
}

} // namespace

Result<Tensor> Backend::upload(const YuvImage& image, const YuvOptions& options) {
    const auto given = TRY(planes_of(image));
    const auto guard = TRY(ops::enter(state_));
    std::vector<Tensor> planes;
    for (const auto& [shape, bytes, stride] : given) {
        auto plane = TRY(upload(shape, DType::u8, bytes, stride));
        planes.push_back(std::move(plane));
    }
    return ops::decoded(planes, {YuvFormat::i420, ops::with_usual_range(options, YuvRange::full),
                                 image.uv_pixel_stride});
}

Result<void> Backend::refill(const Tensor& tensor, const YuvImage& image) {
    const auto* state = TRY(ops::own_tensor(state_, tensor, "tensor"));
    const auto given = TRY(planes_of(image));
    const auto* view = std::get_if<Decoded>(&state->view);
    if (view == nullptr || view->format != YuvFormat::i420 ||
        view->pixel_stride != image.uv_pixel_stride ||
        tensor.shape() != Shape{image.height, image.width, 3}) {
        return invalid("the tensor of shape {} was not uploaded from a YUV image of {}x{} pixels "
                       "with {}",
                       tensor.shape(), image.width, image.height,
                       spell("uv_pixel_stride", image.uv_pixel_stride));
    }
    const auto guard = TRY(ops::enter(state_));
    for (std::size_t i = 0; i < given.size(); ++i) {
        TRY(refill(state->sources[i], DType::u8, given[i].bytes, given[i].stride));
    }
    return {};
}

} // namespace fragpool
