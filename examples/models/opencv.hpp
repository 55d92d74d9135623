#pragma once

// What these examples take from OpenCV: pictures in files, and a runtime for a model on the CPU.
// A runtime on the GPU would be given a buffer instead, as in docs/runtimes.md.

#include <fragpool/fragpool.hpp>

#include <opencv2/dnn.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <cstdio>
#include <stdexcept>

/// A TFLite model whose input and outputs are `f32`.
class Model {
public:
    Model(const std::string& file, std::vector<std::string> outputs)
        : net_(cv::dnn::readNetFromTFLite(file)), names_(std::move(outputs)) {}

    /// The outputs last until the next run.
    std::vector<std::span<const float>> run(fragpool::Backend& gpu, const fragpool::Tensor& hwc) {
        // OpenCV takes the input channels first, whatever the model's own order is.
        const auto planes = hwc.in_layout(fragpool::Layout::chw).value();
        auto numbers = gpu.download<float>(planes).value();
        const std::vector<int> sizes{1, 3, static_cast<int>(hwc.shape()[0]),
                                     static_cast<int>(hwc.shape()[1])};
        net_.setInput(cv::Mat(sizes, CV_32F, numbers.data()));
        net_.forward(results_, names_);
        std::vector<std::span<const float>> outputs;
        outputs.reserve(results_.size());
        for (const auto& result : results_) {
            outputs.emplace_back(result.ptr<float>(), result.total());
        }
        return outputs;
    }

private:
    cv::dnn::Net net_;
    std::vector<std::string> names_;
    std::vector<cv::Mat> results_;
};

/// As RGB.
inline cv::Mat read_photo(const std::string& file) {
    cv::Mat photo = cv::imread(file);
    if (photo.empty()) {
        throw std::runtime_error(file + " is missing, or is not a picture");
    }
    cv::cvtColor(photo, photo, cv::COLOR_BGR2RGB);
    return photo;
}

inline fragpool::Tensor upload_picture(fragpool::Backend& gpu, const cv::Mat& bytes) {
    const std::span<const std::uint8_t> all(bytes.data, bytes.total() * bytes.elemSize());
    return gpu.upload({bytes.rows, bytes.cols, bytes.channels()}, all);
}

/// From `u8` `[H,W,C]`. The images of a batch come one below the other.
inline cv::Mat download_picture(fragpool::Backend& gpu, const fragpool::Tensor& picture) {
    const auto& shape = picture.shape();
    const auto channels = static_cast<int>(shape[shape.rank() - 1]);
    const auto columns = static_cast<int>(shape[shape.rank() - 2]);
    const cv::Mat bytes(gpu.download<std::uint8_t>(picture).value(), true);
    return bytes.reshape(channels, bytes.rows / (columns * channels));
}

/// The `main` of an example. `process` takes the backend, the model's file and the photo, and
/// gives a picture.
int run_on_photo(int argc, char** argv, auto process) try {
    if (argc != 4) {
        throw std::runtime_error("give the model's file, a photo, and the picture to write");
    }
    auto gpu = fragpool::Backend::headless().value(); // In an app: Backend::attach().
    cv::Mat picture = process(gpu, argv[1], read_photo(argv[2]));
    cv::cvtColor(picture, picture, cv::COLOR_RGB2BGR);
    if (!cv::imwrite(argv[3], picture)) {
        throw std::runtime_error(std::string(argv[3]) + " cannot be written");
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return 1;
}
