#include "contenders.hpp"
#include "reference/xnnpack.hpp"

#include <opencv2/imgproc.hpp>

#include <stdexcept>

namespace bench {
namespace {

using namespace fragpool;
using Filter = std::function<void(const cv::Mat&, cv::Mat&)>;

cv::Size size_of_image(const Shape& shape) {
    return {static_cast<int>(shape[2]), static_cast<int>(shape[1])};
}

/// The call that an OpenCV user would make.
Filter opencv_filter(const Workload& workload) {
    const auto& options = workload.spec.options;
    if (options.global) {
        return [](const cv::Mat& x, cv::Mat& y) { y = cv::Mat(1, 1, x.type(), cv::mean(x)); };
    }
    if (workload.output != workload.spec.shape) {
        return [size = size_of_image(workload.output)](const cv::Mat& x, cv::Mat& y) {
            cv::resize(x, y, size, 0, 0, cv::INTER_AREA);
        };
    }
    const int side = static_cast<int>(options.window[0]);
    if (!options.sigma.empty()) {
        return [=](const cv::Mat& x, cv::Mat& y) {
            cv::GaussianBlur(x, y, {side, side}, options.sigma[0]);
        };
    }
    cv::Mat taps(side, side, CV_8U);
    taps.forEach<std::uint8_t>([&](std::uint8_t& tap, const int* at) {
        const int radius = side / 2;
        const cv::Point offset(at[0] - radius, at[1] - radius);
        tap = !options.disk || offset.dot(offset) <= radius * radius ? 1 : 0;
    });
    switch (workload.spec.reduction) {
    case Reduction::max: return [=](const cv::Mat& x, cv::Mat& y) { cv::dilate(x, y, taps); };
    case Reduction::min: return [=](const cv::Mat& x, cv::Mat& y) { cv::erode(x, y, taps); };
    case Reduction::median:
        return [=](const cv::Mat& x, cv::Mat& y) { cv::medianBlur(x, y, side); };
    default: return [=](const cv::Mat& x, cv::Mat& y) { cv::blur(x, y, {side, side}); };
    }
}

/// The turn is in the matrix, which spares it a pass.
Contender opencv_letterbox(const Workload& workload) {
    auto bytes = workload.input.bytes();
    const auto chroma = workload.calls->inputs[1].bytes();
    bytes.insert(bytes.end(), chroma.begin(), chroma.end());
    const auto nv12 = cv::Mat(1620, 1920, CV_8U, bytes.data()).clone();
    const cv::Matx23d to_frame(0, 3, 1, -3, 0, 1498);
    const auto images = std::make_shared<std::array<cv::Mat, 3>>();
    const auto run = [=] {
        auto& [rgb, square, scaled] = *images;
        cv::cvtColor(nv12, rgb, cv::COLOR_YUV2RGB_NV12);
        cv::warpAffine(rgb, square, to_frame, {640, 640}, cv::INTER_LINEAR | cv::WARP_INVERSE_MAP,
                       cv::BORDER_CONSTANT, cv::Scalar::all(114));
        square.convertTo(scaled, CV_32F, 1.0 / 255);
    };
    run();
    // It takes luma below 16 as 16 before it converts, and random planes have some.
    const auto& result = images->back();
    workload.check(std::as_bytes(std::span(result.data, result.total() * result.elemSize())),
                   20.0 / 255);
    return {run};
}

} // namespace

Contender opencv(const Workload& workload) {
    cv::setNumThreads(1);
    if (workload.calls) {
        return opencv_letterbox(workload);
    }
    const auto& shape = workload.spec.shape;
    const auto x = cv::Mat(size_of_image(shape), CV_8UC(static_cast<int>(shape[3])),
                           workload.input.bytes().data())
                       .clone();
    const auto y = std::make_shared<cv::Mat>();
    const auto run = [x, y, filter = opencv_filter(workload)] { filter(x, *y); };
    run();
    // It rounds an average its own way, and reflects the image at its edges.
    const bool averages = workload.spec.reduction == Reduction::avg;
    workload.check(std::as_bytes(std::span(y->data, y->total() * y->elemSize())), averages ? 1 : 0,
                   averages ? Workload::Edges::ignored : Workload::Edges::checked);
    return {run};
}

Contender xnnpack([[maybe_unused]] const Workload& workload) {
#ifdef FRAGPOOL_HAS_XNNPACK
    const auto& spec = workload.spec;
    const auto input = std::make_shared<std::vector<std::byte>>(workload.input.bytes());
    input->resize(input->size() + 16);
    const auto output = std::make_shared<std::vector<std::byte>>(
        static_cast<std::size_t>(workload.output.elements()) * size_of(spec.dtype));
    const test::Xnnpack op(spec.reduction, spec.options, spec.shape, spec.dtype, input->data(),
                           output->data());
    op.run();
    workload.check(*output);
    return {[op, input, output] { op.run(); }};
#else
    throw std::runtime_error("missing: it was not found at build time");
#endif
}

} // namespace bench
