#include "app_context.hpp"
#include "recipes.inc" // The code of docs/recipes.md.

#include <GLES3/gl3.h>

#include <cstdio>

// Runs every recipe on a made-up scene, for docs/pictures/draw.py. Each line is a recipe's name,
// `before` or `after`, a dtype, a height, a width, a count of channels, and the elements.

namespace {

constexpr int rows = 96;
constexpr int columns = 144;

class Studio {
public:
    Backend gpu = Backend::attach().value();

    /// `p` is in pixels, `person` is 1 within one, and `speck` is 1 here and there.
    Tensor scene(const std::string& expression, DType dtype, int channels) {
        const auto place =
            *gpu.map({{"x", *gpu.allocate({rows, columns}, DType::f32)}},
                     "vec4(out_at.xy, (out_at.x * 73 + out_at.y * out_at.y * 19) % 61 == 0, 0)",
                     {.channels = 3});
        const auto person = *gpu.map({{"p", place}},
                                     "float(distance(p.xy, vec2(72, 36)) < 17.5 || length((p.xy - "
                                     "vec2(72, 96)) / vec2(36.5, 42.5)) < 1.0)",
                                     {.channels = 1});
        return *gpu.map({{"p", place}, {"person", person}, {"speck", *place.channels(2)}},
                        expression, {.out_dtype = dtype, .channels = channels});
    }

    void show(const char* recipe, const Tensor& before, const Result<Tensor>& after) {
        print(recipe, "before", before);
        print(recipe, "after", *after);
    }

private:
    void print(const char* recipe, const char* role, Tensor x) {
        const auto sizes = x.shape().sizes();
        const auto first = sizes.size() == 4 ? 1U : 0U;
        x = *gpu.reshape(x,
                         {sizes[first], sizes[first + 1], sizes.size() > 2 ? sizes[first + 2] : 1});
        if (x.shape()[0] > rows) {
            x = *gpu.warp(x, {.size = {rows, rows * x.shape()[1] / x.shape()[0]}, .samples = 2});
        }
        std::printf("%s %s %s", recipe, role, std::string(name_of(x.dtype())).c_str());
        for (const auto size : x.shape().sizes()) {
            std::printf(" %d", static_cast<int>(size));
        }
        const auto elements = *gpu.download<float>(gpu.convert(x, {.out_dtype = DType::f32}));
        for (const double element : elements) {
            std::printf(" %g", element);
        }
        std::puts("");
    }
};

void show_frames(Studio& studio, const Tensor& frame) {
    auto& gpu = studio.gpu;
    const auto grey = *gpu.map({{"x", frame}}, "dot(x.rgb, vec3(0.3, 0.6, 0.1))", {.channels = 1});
    const auto cut_out = *gpu.map(
        {{"x", frame}}, "vec4(x.rgb, x.r > 200.0 && x.b < 140.0 ? 255 : 0)", {.channels = 4});
    const auto large = *gpu.warp(grey, {.size = {1080, 1920}});
    const auto padded = *gpu.max_pool(
        large, {.window = 1, .pad = Padding::uneven(0, {0, 256}), .border = Border::constant});
    const auto plane = *gpu.download<std::uint8_t>(padded);
    studio.show("face_colour", frame, face_colour(gpu, frame, {28, 44}, {64, 80}));
    studio.show("network_input", frame, network_input(gpu, frame));
    studio.show("thumbnail", cut_out, thumbnail(gpu, cut_out));
    studio.show("blur", frame, blur(gpu, frame));
    studio.show("luma", padded, luma(gpu, std::as_bytes(std::span(plane)), 1920 + 256));
    studio.show("contrast", grey, contrast(gpu, grey));
    studio.show("sharpness", grey, sharpness(gpu, grey));
    studio.show("pyramid_level", frame, pyramid_level(gpu, frame));
    studio.show("highlights", grey, highlights(gpu, grey));

    const auto codes =
        *gpu.avg_pool(grey, {.size = {8, 12}, .out_dtype = DType::i8, .offset = -128});
    const auto coarse = *gpu.avg_pool(frame, {.size = {4, 6}});
    studio.show("quantised_average", codes,
                quantised_average(gpu, codes, {0.1F, -128}, {0.1F, -128}));
    studio.show("resize_aligned", coarse, resize_aligned(gpu, coarse, rows, columns));
}

void show_masks(Studio& studio, const Tensor& frame) {
    auto& gpu = studio.gpu;
    const auto mask = studio.scene("255.0 * person", DType::u8, 1);
    const auto noisy = studio.scene("255.0 * abs(person - speck)", DType::u8, 1);
    studio.show("grow", mask, grow(gpu, mask));
    studio.show("despeckle", noisy, despeckle(gpu, noisy));
    studio.show("area", mask, area(gpu, mask));
    studio.show("feather", mask, feather(gpu, mask));
    studio.show("blur_background", frame, blur_background(gpu, frame, mask));
}

void show_depth(Studio& studio) {
    auto& gpu = studio.gpu;
    const auto smooth = studio.scene("mix(4000.0 - 15.0 * p.y, 1200.0, person.x)", DType::u16, 1);
    const auto holed =
        *gpu.map({{"x", smooth}, {"s", studio.scene("speck", DType::u8, 1)}},
                 "(x + 900.0 * s) * float(distance(vec2(out_at.xy), vec2(24, 30)) > 5.5)");
    const auto heat =
        studio.scene("7000.0 + 2.0 * p.x + 500.0 * person.x + 3e4 * float(p.x < 3.0 && p.y < 3.0)",
                     DType::u16, 1);
    studio.show("nearest", holed, nearest(gpu, holed));
    studio.show("clean_depth", holed, clean_depth(gpu, holed));
    studio.show("auto_gain", heat, auto_gain(gpu, heat));

    Texture pyramid{0, GL_R16UI, columns, rows};
    glGenTextures(1, &pyramid.name);
    glBindTexture(GL_TEXTURE_2D, pyramid.name);
    glTexStorage2D(GL_TEXTURE_2D, 2, GL_R16UI, columns, rows);
    gpu.refill(*gpu.borrow_level(pyramid, 0), *gpu.download<std::uint16_t>(smooth)).value();
    studio.show("next_level", smooth, next_level(gpu, pyramid, 1)->values);
    glDeleteTextures(1, &pyramid.name);
}

void show_detections(Studio& studio, const Tensor& frame) {
    auto& gpu = studio.gpu;
    const auto head = *gpu.upload({1, 4}, std::vector<float>{16 * 50, 16 * 14, 16 * 94, 16 * 58});
    const auto response =
        studio.scene("max(cos(p.x / 5.0) * cos(p.y / 5.0) - 0.6, -0.5)", DType::f32, 1);
    studio.show("roi_align", frame, roi_align(gpu, frame, head)->values);
    studio.show("corners", response, gpu.reshape(corners(gpu, response)->points, {1, 1000, 2}));
}

} // namespace

int main() {
    const AppContext context;
    Studio studio;
    const auto frame = studio.scene(
        "mix(int(p.x + p.y) / 8 % 2 == 0 ? vec4(40, 110, 170, 0) : vec4(190, 225, 235, 0),"
        "    p.y < 54.0 ? vec4(240, 180, 130, 0) : vec4(215, 70, 60, 0), person)",
        DType::u8, 3);
    show_frames(studio, frame);
    show_masks(studio, frame);
    show_depth(studio);
    show_detections(studio, frame);
}
