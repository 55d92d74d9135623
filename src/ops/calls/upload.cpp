// Uploads and refills, from host memory and from buffers.
//
// A YUV image's U and V get a texture each, with whatever lies between their samples. So the CPU
// copies nothing, and need not know whether they share their memory, or which comes first.

#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "ops/jobs/copy_on_write.hpp"
#include "ops/pipelines/recording.hpp"
#include "ops/tensors/views.hpp"

namespace fragpool {
namespace {

using ops::BackendPtr;
using ops::HostData;

std::int64_t row_length_of(const Shape& shape) {
    std::int64_t length = 1;
    for (auto i = std::min(name_of(shape.layout()).find('w'), shape.rank() - 1); i < shape.rank();
         ++i) {
        length *= shape[i];
    }
    return length;
}

/// Makes no GL call.
Result<HostData> check_source(const Shape& shape, DType dtype, const gl::Pixels& pixels,
                              std::optional<RowStride> stride) {
    const auto size = size_of(dtype);
    HostData source{pixels, row_length_of(shape), 0, shape.elements()};
    if (stride) {
        const auto apart =
            static_cast<std::int64_t>(std::min<std::size_t>(stride->bytes / size, count_limit));
        if (stride->bytes % size != 0 || apart < source.length) {
            return invalid(
                "row stride {} is not a multiple of the size of {} that holds a row of shape {}",
                stride->bytes, dtype, shape);
        }
        source.padding = apart - source.length;
        source.elements +=
            std::max<std::int64_t>(source.elements / source.length - 1, 0) * source.padding;
    }
    if (source.elements > count_limit) {
        return fail(ErrorCode::too_large,
                    "row stride {} spreads shape {} over more than {} elements", stride->bytes,
                    shape, count_limit);
    }
    const auto bytes = static_cast<std::size_t>(source.elements) * size;
    const auto most = bytes + static_cast<std::size_t>(source.padding) * size;
    if (const auto* data = std::get_if<0>(&pixels);
        data != nullptr && (data->size() < bytes || data->size() > most)) {
        return invalid("data has {} bytes, but {} of shape {}{} has {}", data->size(), dtype, shape,
                       stride ? fmt::format(" with row stride {}", stride->bytes) : "", bytes);
    }
    if (const auto* buffer = std::get_if<Buffer>(&pixels)) {
        TRY(ops::check_offset(*buffer, dtype));
    }
    return source;
}

/// The recording that takes this upload. One from host memory is a constant, and is made at once.
std::shared_ptr<ops::Recording> recording_for(const BackendPtr& backend, const HostData& source) {
    return std::holds_alternative<Buffer>(source.pixels) ? backend->recording.lock() : nullptr;
}

/// A recorded refill is staged in any case, since it must wait its turn.
Result<void> fill(const BackendPtr& backend, const Tensor& tensor, const HostData& source,
                  bool is_new) {
    if (tensor.bytes() == 0) {
        return {};
    }
    const auto recording = recording_for(backend, source);
    auto [transfer, repack] =
        TRY(ops::prepare_filling(backend, tensor, source, recording && !is_new));
    TRY(recording ? ops::record(*recording, transfer) : transfer.run(backend->device->context()));
    const Bindings bindings{.input = transfer.into, .output = tensor};
    if (repack && recording) {
        TRY(ops::record(recording, std::move(*repack), bindings));
    } else if (repack) {
        TRY(ops::run_once(backend, std::move(*repack), bindings));
    }
    return {};
}

Result<Tensor> upload_from(const BackendPtr& backend, const Shape& shape, DType dtype,
                           const gl::Pixels& pixels, std::optional<RowStride> stride = {}) {
    TRY(check_tensor(shape, dtype, "tensor"));
    const auto source = TRY(check_source(shape, dtype, pixels, stride));
    const auto guard = TRY(ops::enter(backend));
    const auto filled = recording_for(backend, source) ? ops::Filled::zeros : ops::Filled::anything;
    auto tensor = TRY(ops::allocate_tensor(backend, shape, dtype, filled));
    TRY(fill(backend, tensor, source, true));
    return tensor;
}

Result<void> refill_from(const BackendPtr& backend, const Tensor& tensor, DType dtype,
                         const gl::Pixels& pixels, std::optional<RowStride> stride = {}) {
    const auto* state = TRY(ops::own_tensor(backend, tensor, "tensor"));
    if (dtype != tensor.dtype()) {
        return invalid("data is {}, but the tensor is {}", dtype, tensor.dtype());
    }
    TRY(ops::check_writable(*state, "tensor"));
    const auto source = TRY(check_source(tensor.shape(), dtype, pixels, stride));
    const auto guard = TRY(ops::enter(backend));
    if (recording_for(backend, source)) {
        return fill(backend, tensor, source, false);
    }
    TRY(ops::check_not_recording(backend, "a refill from host memory"));
    // A fill that fails leaves the tensor as it was, also if it has just left a shared texture.
    const auto before = state->texture();
    TRY(ops::unshare(backend, *state, false));
    auto filled = fill(backend, tensor, source, false);
    if (!filled) {
        state->contents().hold(before);
    }
    return filled;
}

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

Result<Tensor> Backend::upload(const Shape& shape, DType dtype, std::span<const std::byte> data) {
    return upload_from(state_, shape, dtype, data);
}

Result<Tensor> Backend::upload(const Shape& shape, DType dtype, const Buffer& buffer) {
    return upload_from(state_, shape, dtype, buffer);
}

Result<void> Backend::refill(const Tensor& tensor, DType dtype, std::span<const std::byte> data) {
    return refill_from(state_, tensor, dtype, data);
}

Result<void> Backend::refill(const Tensor& tensor, const Buffer& buffer) {
    return refill_from(state_, tensor, tensor.dtype(), buffer);
}

Result<Tensor> Backend::upload(const Shape& shape, DType dtype, std::span<const std::byte> data,
                               RowStride stride) {
    return upload_from(state_, shape, dtype, data, stride);
}

Result<Tensor> Backend::upload(const Shape& shape, DType dtype, const Buffer& buffer,
                               RowStride stride) {
    return upload_from(state_, shape, dtype, buffer, stride);
}

Result<void> Backend::refill(const Tensor& tensor, DType dtype, std::span<const std::byte> data,
                             RowStride stride) {
    return refill_from(state_, tensor, dtype, data, stride);
}

Result<void> Backend::refill(const Tensor& tensor, const Buffer& buffer, RowStride stride) {
    return refill_from(state_, tensor, tensor.dtype(), buffer, stride);
}

Result<Tensor> Backend::upload(const YuvImage& image, const YuvOptions& options) {
    const auto given = TRY(planes_of(image));
    const auto guard = TRY(ops::enter(state_));
    std::vector<Tensor> planes;
    for (const auto& [shape, bytes, stride] : given) {
        auto plane = TRY(upload(shape, DType::u8, bytes, stride));
        planes.push_back(std::move(plane));
    }
    return ops::decoded(planes, {YuvFormat::i420, options, image.uv_pixel_stride}, YuvRange::full);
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
