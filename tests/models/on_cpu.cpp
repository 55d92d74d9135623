#include "on_cpu.hpp"

#include <opencv2/dnn.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace on_cpu {
namespace {

/// OpenCV's own warps keep only five bits of a position's fraction.
cv::Vec3f sample_at(const cv::Mat& photo, double x, double y) {
    if (x < 0 || y < 0 || x > photo.cols || y > photo.rows) {
        return {};
    }
    const int left = cvFloor(x - 0.5);
    const int top = cvFloor(y - 0.5);
    cv::Vec3f sum;
    for (const int row : {top, top + 1}) {
        for (const int column : {left, left + 1}) {
            const double weight = (1 - std::abs(y - 0.5 - row)) * (1 - std::abs(x - 0.5 - column));
            sum += weight * cv::Vec3f(photo.at<cv::Vec3b>(std::clamp(row, 0, photo.rows - 1),
                                                          std::clamp(column, 0, photo.cols - 1)));
        }
    }
    return sum;
}

std::vector<cv::Point2f> anchor_centres() {
    std::vector<cv::Point2f> centres;
    for (const auto& [stride, count] : {std::pair{8, 2U}, std::pair{16, 6U}}) {
        for (int y = stride / 2; y < 128; y += stride) {
            for (int x = stride / 2; x < 128; x += stride) {
                centres.insert(centres.end(), count, cv::Point(x, y));
            }
        }
    }
    return centres;
}

std::vector<Face> candidates_in(const cv::Mat& photo, const std::string& model_file) {
    const cv::Rect2d area = square_around(photo);
    auto net = cv::dnn::readNetFromTFLite(model_file);
    net.setInput(cv::dnn::blobFromImage(sampled(photo, area, 128, 4), 1 / 127.5, {},
                                        cv::Scalar::all(127.5)));
    std::vector<cv::Mat> outputs;
    net.forward(outputs, std::vector<std::string>{"regressors", "classificators"});

    std::vector<Face> candidates;
    const auto* raw = outputs[0].ptr<cv::Point2f>();
    const auto* logit = outputs[1].ptr<float>();
    for (const auto& anchor : anchor_centres()) {
        Face face{1 / (1 + std::exp(-*logit)), {raw[0] - raw[1] / 2, raw[0] + raw[1] / 2}};
        std::copy(raw + 2, raw + 8, face.points.begin() + 2);
        for (auto& point : face.points) {
            point = cv::Point2f(area.tl()) + (anchor + point) * (area.width / 128);
        }
        if (face.score > 0.5F) {
            candidates.push_back(face);
        }
        raw += 8;
        ++logit;
    }
    return candidates;
}

bool overlap(const Face& one, const Face& other) {
    const cv::Rect2f a(one.points[0], one.points[1]);
    const cv::Rect2f b(other.points[0], other.points[1]);
    const float common = (a & b).area();
    return common > 0.3F * (a.area() + b.area() - common);
}

} // namespace

float Face::degrees_of_eyes() const {
    const auto line = points[3] - points[2];
    return std::atan2(line.y, line.x) * 180 / std::numbers::pi_v<float>;
}

cv::Mat sampled(const cv::Mat& photo, const cv::Rect2d& area, int side, int samples) {
    cv::Mat_<cv::Vec3f> fine(side * samples, side * samples);
    fine.forEach([&](cv::Vec3f& pixel, const int* at) {
        pixel = sample_at(photo, area.x + (at[1] + 0.5) * area.width / fine.cols,
                          area.y + (at[0] + 0.5) * area.height / fine.rows);
    });
    cv::Mat result;
    cv::resize(fine, result, {side, side}, 0, 0, cv::INTER_AREA);
    return result;
}

cv::Rect2d square_around(const cv::Mat& photo) {
    const double side = std::max(photo.cols, photo.rows);
    return {(photo.cols - side) / 2, (photo.rows - side) / 2, side, side};
}

std::vector<Face> faces_in(const cv::Mat& photo, const std::string& model_file) {
    auto left = candidates_in(photo, model_file);
    std::stable_sort(left.begin(), left.end(),
                     [](const Face& a, const Face& b) { return a.score > b.score; });
    std::vector<Face> faces;
    while (!left.empty()) {
        const Face best = left.front();
        Face blended{best.score};
        float total = 0;
        std::erase_if(left, [&](const Face& face) {
            if (!overlap(best, face)) {
                return false;
            }
            total += face.score;
            for (std::size_t i = 0; i < face.points.size(); ++i) {
                blended.points[i] += (face.points[i] - blended.points[i]) * (face.score / total);
            }
            return true;
        });
        faces.push_back(blended);
    }
    return faces;
}

cv::Mat upright_crop(const cv::Mat& photo, const Face& face, int side) {
    const auto size = face.points[1] - face.points[0];
    // OpenCV's whole positions are the pixels' centres.
    const auto centre = face.points[0] + size / 2 - cv::Point2f(0.5F, 0.5F);
    auto matrix = cv::getRotationMatrix2D_(centre, face.degrees_of_eyes(),
                                           side / (1.5 * std::max(size.x, size.y)));
    matrix(0, 2) += (side - 1) / 2.0 - centre.x;
    matrix(1, 2) += (side - 1) / 2.0 - centre.y;
    cv::Mat crop;
    cv::warpAffine(photo, crop, matrix, {side, side});
    return crop;
}

cv::Mat blurred_within(const cv::Mat& photo, const cv::Mat& counted, double sigma) {
    cv::Mat colours;
    photo.convertTo(colours, CV_32F);
    cv::Mat weights(photo.size(), CV_32FC3, cv::Scalar::all(1));
    for (cv::Mat* each : {&colours, &weights}) {
        each->setTo(0, ~counted);
        cv::GaussianBlur(*each, *each, {}, sigma, 0, cv::BORDER_CONSTANT);
    }
    return colours / cv::max(weights, 1e-9);
}

} // namespace on_cpu
