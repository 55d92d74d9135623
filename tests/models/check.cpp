// check FACE_MODEL SELFIE_MODEL PHOTO: compares the two examples with the same steps on the CPU, on
// four forms of a photo of one person.

#include "background_blur.hpp"
#include "faces.hpp"
#include "on_cpu.hpp"
#include "opencv.hpp"

namespace {

using namespace fragpool;

struct Form {
    std::string name;
    cv::Mat photo;
    Tensor frame;
};

/// In the limited range of BT.601, as OpenCV has it. The photo is what OpenCV makes of those
/// planes.
Form as_nv12(Backend& gpu, const cv::Mat& photo) {
    const cv::Mat even = photo(cv::Rect(0, 0, photo.cols & ~1, photo.rows & ~1));
    cv::Mat i420;
    cv::cvtColor(even, i420, cv::COLOR_RGB2YUV_I420);
    const cv::Mat luma = i420.rowRange(0, even.rows);
    const cv::Mat planes = i420.rowRange(even.rows, i420.rows).reshape(1, even.rows);
    cv::Mat chroma;
    cv::merge(
        std::vector{planes.rowRange(0, even.rows / 2), planes.rowRange(even.rows / 2, even.rows)},
        chroma);
    Form form{
        "as NV12",
        {},
        Tensor::yuv(YuvFormat::nv12, {upload_picture(gpu, luma), upload_picture(gpu, chroma)})};
    cv::cvtColorTwoPlane(luma, chroma, form.photo, cv::COLOR_YUV2RGB_NV12);
    return form;
}

std::vector<Form> forms_of(Backend& gpu, const cv::Mat& photo) {
    // Of any other size, the top of the photo is scaled to that.
    cv::Mat cropped;
    cv::resize(photo.rowRange(0, std::min(photo.rows, photo.cols * 3 / 4)), cropped, {},
               512.0 / photo.cols, 512.0 / photo.cols, cv::INTER_AREA);
    cv::Mat turned;
    const auto middle = cv::Point2f(cv::Point(photo.cols, photo.rows)) / 2;
    cv::warpAffine(photo, turned, cv::getRotationMatrix2D(middle, -20, 1), photo.size(),
                   cv::INTER_LINEAR, cv::BORDER_REPLICATE);
    return {{"as it is", photo, upload_picture(gpu, photo)},
            {"cropped", cropped, upload_picture(gpu, cropped)},
            {"turned by 20 degrees", turned, upload_picture(gpu, turned)},
            as_nv12(gpu, photo)};
}

class Verdicts {
public:
    void within(const char* what, double figure, double bound) {
        const bool is_right = figure <= bound;
        std::printf("  %-62s %7.3f %s %g\n", what, figure, is_right ? "<=" : "FAILS its bound of",
                    bound);
        ++(is_right ? passed_ : failed_);
    }

    int sum_up() const {
        std::printf("%d passed, %d failed\n", passed_, failed_);
        return failed_ == 0 ? 0 : 1;
    }

private:
    int passed_ = 0;
    int failed_ = 0;
};

cv::Mat download_floats(Backend& gpu, const Tensor& hwc) {
    const cv::Mat all(gpu.download<float>(hwc).value(), true);
    return all.reshape(static_cast<int>(hwc.shape()[2]), static_cast<int>(hwc.shape()[0]));
}

/// To a thousandth, since the trip through the model's range is not exact.
double codes_apart(const cv::Mat& ours, const cv::Mat& expected) {
    return std::round(1000 * cv::norm(ours, expected, cv::NORM_INF)) / 1000;
}

void check_faces(Backend& gpu, const std::string& model_file, const Form& form,
                 Verdicts& verdicts) {
    Model model(model_file, faces::model_outputs);
    faces::Finder finder(gpu, form.frame);
    finder.run(gpu, model, form.frame);
    const cv::Mat codes =
        (download_floats(gpu, finder.before.named("input")) + cv::Scalar::all(1)) * 127.5;
    verdicts.within(
        "BlazeFace's input: codes off",
        codes_apart(codes, on_cpu::sampled(form.photo, on_cpu::square_around(form.photo), 128, 4)),
        1);

    const auto rows = gpu.download<float>(finder.after.named("faces")).value();
    const auto expected = on_cpu::faces_in(form.photo, model_file);
    const bool has_one = rows[5] == 0 && rows[18 + 5] == -1 && expected.size() == 1;
    verdicts.within("faces more or less than one", has_one ? 0 : 1, 0);
    if (!has_one) {
        return;
    }
    double farthest = 0;
    for (std::size_t i = 0; i < 8; ++i) {
        const auto at = i < 2 ? 2 * i : 2 * i + 2; // The score and the class lie between.
        farthest = std::max(farthest,
                            cv::norm(cv::Point2f(rows[at], rows[at + 1]) - expected[0].points[i]));
    }
    verdicts.within("corners and keypoints: pixels off", farthest, 0.5);

    const cv::Mat crop = download_picture(gpu, finder.after.named("crops")).rowRange(0, 192);
    const double difference =
        cv::norm(crop, on_cpu::upright_crop(form.photo, expected[0], 192), cv::NORM_L1);
    verdicts.within("crop, beside OpenCV's with level keypoints: mean codes off",
                    difference / (192 * 192 * 3), 2);
    // The model sees a small face in a few dozen pixels, and so its eyes only to some degrees.
    const auto again = on_cpu::faces_in(crop, model_file);
    verdicts.within("eyes that the model finds in the crop: degrees off level",
                    again.empty() ? 90 : std::abs(again[0].degrees_of_eyes()), 8);
}

/// Those further than `pixels` from any that is not set.
cv::Mat deep_in(const cv::Mat& region, double pixels) {
    cv::Mat distance;
    cv::distanceTransform(region, distance, cv::DIST_L2, cv::DIST_MASK_PRECISE);
    return distance >= pixels;
}

/// The mean size of the Laplacian.
double detail_in(const cv::Mat& picture, const cv::Mat& region) {
    cv::Mat laplacian;
    cv::Laplacian(picture, laplacian, CV_32F);
    return cv::norm(laplacian, cv::NORM_L1, region) / cv::countNonZero(region);
}

void check_blur(Backend& gpu, const std::string& model_file, const Form& form, Verdicts& verdicts) {
    Model model(model_file, background_blur::model_outputs);
    background_blur::Blur blur(gpu, form.frame);
    cv::Mat picture;
    for (int frame = 0; frame < 8; ++frame) {
        picture = download_picture(gpu, blur.run(gpu, model, form.frame));
    }
    const cv::Rect2d whole({}, form.photo.size());
    verdicts.within("the selfie model's input: codes off",
                    codes_apart(download_floats(gpu, blur.before.named("input")) * 255,
                                on_cpu::sampled(form.photo, whole, 256, 2)),
                    1);

    cv::Mat mask;
    cv::resize(download_floats(gpu, blur.mask), mask, form.photo.size());
    // The model's mask has one size, so its pixels grow with the photo.
    const double margin = 6.0 * std::max({512, form.photo.cols, form.photo.rows}) / 512;
    const cv::Mat inside = deep_in(mask > 0.9, margin);
    const cv::Mat outside = deep_in(mask < 0.5, margin);
    const cv::Mat rim = outside & ~deep_in(mask < 0.5, 2 * margin);
    verdicts.within("share of the photo that is not well inside the person",
                    1 - cv::mean(inside)[0] / 255, 0.95);
    verdicts.within("inside the person: codes changed",
                    cv::norm(picture, download_picture(gpu, form.frame), cv::NORM_INF, inside), 0);
    cv::Mat expected;
    on_cpu::blurred_within(form.photo, mask < 0.5, 12).convertTo(expected, CV_8U);
    const auto sharpness = [&](const cv::Mat& region) {
        const double least = detail_in(expected, region); // Rounding to bytes leaves some.
        return (detail_in(picture, region) - least) / (detail_in(form.photo, region) - least);
    };
    verdicts.within("background: sharpness, from a blur's 0 to the photo's 1", sharpness(outside),
                    0.05);
    verdicts.within("from 6 to 12 pixels outside the mask: the same", sharpness(rim), 0.05);
    verdicts.within("there, beside a blur without the person: mean codes off",
                    cv::norm(picture, expected, cv::NORM_L1, rim) / (3 * cv::countNonZero(rim)), 3);
}

} // namespace

int main(int argc, char** argv) try {
    if (argc != 4) {
        throw std::runtime_error("give the face model, the selfie model and a photo");
    }
    auto gpu = Backend::headless().value();
    Verdicts verdicts;
    for (const auto& form : forms_of(gpu, read_photo(argv[3]))) {
        std::printf("The photo %s, %dx%d\n", form.name.c_str(), form.photo.cols, form.photo.rows);
        check_faces(gpu, argv[1], form, verdicts);
        check_blur(gpu, argv[2], form, verdicts);
    }
    return verdicts.sum_up();
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
