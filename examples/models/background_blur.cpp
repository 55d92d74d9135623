// background_blur MODEL PHOTO PICTURE: blurs all of a photo but the people in it.

#include "background_blur.hpp"
#include "opencv.hpp"

namespace {

cv::Mat blurred(fragpool::Backend& gpu, const std::string& model_file, const cv::Mat& photo) {
    const fragpool::Tensor frame = upload_picture(gpu, photo);
    Model model(model_file, background_blur::model_outputs);
    background_blur::Blur blur(gpu, frame);
    // The photo stands for a video in which nothing moves, so the mask settles.
    for (int earlier = 0; earlier < 7; ++earlier) {
        blur.run(gpu, model, frame);
    }
    return download_picture(gpu, blur.run(gpu, model, frame));
}

} // namespace

int main(int argc, char** argv) {
    return run_on_photo(argc, argv, blurred);
}
