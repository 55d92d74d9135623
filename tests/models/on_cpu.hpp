#pragma once

// The steps around the two real models, by OpenCV and plain C++. Pictures are RGB bytes.

#include <opencv2/core.hpp>

#include <array>
#include <vector>

namespace on_cpu {

struct Face {
    float score{};
    /// In the photo's pixels: two corners, and then six keypoints, of which the first two are eyes.
    std::array<cv::Point2f, 8> points{};

    float degrees_of_eyes() const;
};

/// The mean of `samples` x `samples` bilinear samples for each pixel of a square of `side`, which
/// covers `area` of the photo. It is black outside the photo. The result is in codes, as floats.
cv::Mat sampled(const cv::Mat& photo, const cv::Rect2d& area, int side, int samples);

/// The least square that holds the photo in its middle.
cv::Rect2d square_around(const cv::Mat& photo);

/// By BlazeFace, with MediaPipe's weighted suppression, the surest first.
std::vector<Face> faces_in(const cv::Mat& photo, const std::string& model_file);

/// A square around the face, with the line through its eyes level.
cv::Mat upright_crop(const cv::Mat& photo, const Face& face, int side);

/// A Gaussian blur in which only the pixels of `counted` have weight, as floats.
cv::Mat blurred_within(const cv::Mat& photo, const cv::Mat& counted, double sigma);

} // namespace on_cpu
