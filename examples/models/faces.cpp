// faces MODEL PHOTO PICTURE: marks the faces in a photo, and puts an upright crop of each beside
// it.

#include "faces.hpp"
#include "opencv.hpp"

namespace {

cv::Mat with_faces_marked(fragpool::Backend& gpu, const std::string& model_file, cv::Mat photo) {
    const fragpool::Tensor frame = upload_picture(gpu, photo);
    Model model(model_file, faces::model_outputs);
    faces::Finder finder(gpu, frame);
    finder.run(gpu, model, frame);

    const auto rows = gpu.download<float>(finder.after.named("faces")).value();
    const cv::Mat crops = download_picture(gpu, finder.after.named("crops"));
    const cv::Scalar green(80, 255, 120);
    const int thickness = 1 + photo.cols / 500;
    int count = 0;
    for (std::span row(rows); !row.empty() && row[5] >= 0; row = row.subspan(18), ++count) {
        std::printf("a face from %.0f,%.0f to %.0f,%.0f, with the score %.2f\n", row[0], row[1],
                    row[2], row[3], row[4]);
        cv::rectangle(photo, cv::Point2f(row[0], row[1]), cv::Point2f(row[2], row[3]), green,
                      thickness);
        for (std::size_t i = 6; i < 18; i += 2) {
            cv::circle(photo, cv::Point2f(row[i], row[i + 1]), thickness, green, cv::FILLED);
        }
    }
    if (count == 0) {
        std::puts("no face");
        return photo;
    }
    cv::Mat column;
    cv::resize(crops.rowRange(0, count * crops.cols), column, {photo.rows / count, photo.rows});
    cv::hconcat(photo, column, photo);
    return photo;
}

} // namespace

int main(int argc, char** argv) {
    return run_on_photo(argc, argv, with_faces_marked);
}
