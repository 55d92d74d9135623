#include "cli/yuv_output.hpp"

#include "cli/files/failure.hpp"
#include "core/text.hpp"

namespace cli {

using namespace fragpool;

YuvOutput::YuvOutput(Backend& backend, const Arguments& arguments, const Tensor& result) {
    const auto height = size_along(result.shape(), 'h');
    const auto width = size_along(result.shape(), 'w');
    if (result.dtype() != DType::u8 || size_along(result.shape(), 'c') != 3 ||
        result.shape().elements() != 3 * height * width || height % 2 != 0 || width % 2 != 0) {
        throw BadInput(fmt::format(
            "--out-yuv needs one image of u8 with even sides and 3 channels, not {} of shape {}",
            result.dtype(), result.shape()));
    }
    const bool is_semi_planar =
        arguments.out_yuv == YuvFormat::nv12 || arguments.out_yuv == YuvFormat::nv21;
    planes_ = {backend.allocate({height, width}, DType::u8)};
    while (planes_.size() < (is_semi_planar ? 2 : 3)) {
        planes_.push_back(
            backend.allocate({height / 2, width / 2, is_semi_planar ? 2 : 1}, DType::u8));
    }
    view_ = expect(Tensor::yuv(*arguments.out_yuv, planes_, arguments.views.colours));
}

Shape YuvOutput::shape() const {
    return {view_.shape()[0] / 2 * 3, view_.shape()[1]};
}

Array YuvOutput::download(Backend& backend) const {
    Array frame{shape(), DType::u8,
                std::vector<std::byte>(static_cast<std::size_t>(shape().elements()))};
    auto rest = std::span(frame.data);
    for (const auto& plane : planes_) {
        expect(backend.download(plane, rest.first(plane.bytes())));
        rest = rest.subspan(plane.bytes());
    }
    return frame;
}

} // namespace cli
