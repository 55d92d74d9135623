#include "recipes.inc" // The code of docs/recipes.md.
#include "reference/views.hpp"
#include "support/gpu.hpp"
#include "support/random.hpp"

#include <algorithm>

using namespace test;
using reference::tabulated;

namespace {

/// `left` in the columns before 20, and `right` in the others.
Values halves(std::int64_t channels, DType dtype, double left, double right) {
    return tabulated({12, 40, channels}, dtype,
                     [=](const Extent& at) { return at[axis::w] < 20 ? left : right; });
}

} // namespace

TEST_CASE("the background blur has none of the person's colour around them") {
    auto gpu = headless();
    auto frame = halves(3, DType::u8, 40, 250);
    for (std::size_t pixel = 0; pixel < 480; ++pixel) {
        frame.data[3 * pixel] += pixel % 40 < 20 && pixel % 2 == 0 ? 20 : 0;
    }
    const auto got = download(
        gpu,
        must(blur_background(gpu, upload(gpu, frame), upload(gpu, halves(1, DType::u8, 0, 255)))));
    auto expected = halves(3, DType::u8, 40, 250);
    for (std::size_t pixel = 0; pixel < 480; ++pixel) {
        expected.data[3 * pixel] += pixel % 40 < 20 ? 10 : 0;
    }
    check_equal(got, expected, {0, 2});
}

TEST_CASE("a feathered mask rises smoothly, and covers all that the mask did") {
    auto gpu = headless();
    const auto got = download(gpu, must(feather(gpu, upload(gpu, halves(1, DType::u8, 0, 255)))));
    const auto row = std::span(got.data).first(40);
    CHECK(std::is_sorted(row.begin(), row.end()));
    CHECK(row[9] == 0);
    CHECK(std::count_if(row.begin(), row.end(),
                        [](double code) { return code > 0 && code < 255; }) >= 8);
    CHECK(row[20] >= 254);
}

TEST_CASE("the sharpness of a step is known, and a blur lowers it") {
    auto gpu = headless();
    const auto step = upload(gpu, halves(1, DType::u8, 0, 100));
    const auto score = [&](const Tensor& luma) {
        return download(gpu, must(sharpness(gpu, luma))).data.at(0);
    };
    // Two of the 38 columns have a gradient, of 4 times 100.
    CHECK(std::abs(score(step) - 2 * 400.0 * 400 / 38) < 0.1);
    CHECK(score(must(gpu.avg_pool(step, PoolOptions::filter(5)))) < score(step) / 2);
}

TEST_CASE("a pyramid level has the binomial weights of a point") {
    auto gpu = headless();
    const auto point = tabulated({9, 9}, DType::f32, [](const Extent& at) {
        return at[axis::h] == 4 && at[axis::w] == 4 ? 256 : 0;
    });
    const std::array<double, 5> weights{0, 1, 6, 1, 0};
    check_equal(download(gpu, must(pyramid_level(gpu, upload(gpu, point)))),
                tabulated({5, 5}, DType::f32,
                          [&](const Extent& at) {
                              return weights.at(static_cast<std::size_t>(at[axis::h])) *
                                     weights.at(static_cast<std::size_t>(at[axis::w]));
                          }),
                {1e-6, 0});
}

TEST_CASE("cleaned depth loses its specks and keeps its holes") {
    auto gpu = headless();
    const auto clean = halves(1, DType::u16, 1500, 0);
    auto depth = clean;
    depth.data[5 * 40 + 19] = 60000;
    check_equal(download(gpu, must(clean_depth(gpu, upload(gpu, depth)))), clean);
}

TEST_CASE("a thermal picture's gain spans its two percentiles, whatever the outliers") {
    auto gpu = headless();
    // 7000 to 8000, but for a dead pixel and a flame.
    auto raw = tabulated({7, 143}, DType::u16,
                         [](const Extent& at) { return 7000 + 143 * at[axis::h] + at[axis::w]; });
    raw.data.front() = 0;
    raw.data.back() = 60'000;
    const auto expected = tabulated(raw.shape, DType::u8, [](const Extent& at) {
        return std::clamp(
            std::round(static_cast<double>(143 * at[axis::h] + at[axis::w] - 20) * 255 / 960), 0.0,
            255.0);
    });
    check_equal(download(gpu, must(auto_gain(gpu, upload(gpu, raw)))), expected, {0, 1});

    const auto flat =
        download(gpu, must(auto_gain(gpu, upload(gpu, halves(1, DType::u16, 7000, 7000)))));
    CHECK(flat.data == std::vector<double>(480));
}

TEST_CASE("a quantised average is that of the real values, with zeros in its padding") {
    auto gpu = headless();
    const Quantisation in{0.05F, -20};
    const Quantisation out{0.02F, 11};
    const auto x = Random(1).values({6, 7, 3}, DType::i8);
    auto real = x;
    real.dtype = DType::f32;
    for (auto& value : real.data) {
        value = (value - in.zero_point) * in.scale;
    }
    auto expected = reference::pool(Reduction::avg, real,
                                    {.window = 3, .stride = 1, .pad = 1, .count_pad = true})
                        .values;
    expected.dtype = DType::i8;
    for (auto& value : expected.data) {
        value = std::clamp(value / out.scale + out.zero_point, -128.0, 127.0);
    }
    check_equal(download(gpu, must(quantised_average(gpu, upload(gpu, x), in, out))), expected,
                {0, 0.501});
}

TEST_CASE("with aligned corners, a ramp keeps both its ends") {
    auto gpu = headless();
    const auto ramp = [](const Shape& shape, double rows, double columns) {
        return tabulated(shape, DType::f32, [=](const Extent& at) {
            return 100 * static_cast<double>(at[axis::h]) / (rows - 1) +
                   static_cast<double>(at[axis::w]) / (columns - 1);
        });
    };
    const auto [rows, columns] = GENERATE(std::pair(13, 4), std::pair(2, 30));
    check_equal(
        download(gpu, must(resize_aligned(gpu, upload(gpu, ramp({5, 9, 1}, 5, 9)), rows, columns))),
        ramp({1, rows, columns, 1}, rows, columns), {0, 1e-4});
}
