// Each recipe of docs/models.md beside the same steps on the CPU.

#include "models.inc"
#include "reference/answers.hpp"
#include "reference/moves.hpp"
#include "reference/views.hpp"
#include "support/forcing.hpp"
#include "support/gpu.hpp"
#include "support/random.hpp"
#include "support/warps.hpp"

#include <numeric>

using namespace test;
using reference::Elements;
using reference::tabulated;

namespace {

double between(Random& random, double low, double high) {
    return static_cast<float>(low + (high - low) * static_cast<double>(random.between(0, 1 << 20)) /
                                        (1 << 20));
}

Values channel_range(const Values& x, std::int64_t begin, std::int64_t end) {
    std::vector<std::int64_t> channels(static_cast<std::size_t>(end - begin));
    std::iota(channels.begin(), channels.end(), begin);
    return reference::with_channels(x, channels);
}

void check_found(Backend& gpu, const Indexed& found, const reference::Pooled& expected) {
    REQUIRE(expected.indices.data[1] >= 0);
    check_equal(download(gpu, found.indices), expected.indices);
    check_equal(download(gpu, found.values), expected.values, {1e-5, 1e-3});
}

/// It has a wave in each channel, so that a shift of a hundredth of a pixel changes little.
Values smooth_frame(std::int64_t height, std::int64_t width) {
    return tabulated({height, width, 3}, DType::u8, [](const Extent& at) {
        return std::round(
            128 +
            100 * std::sin(static_cast<double>(at[axis::w] + at[axis::h] * at[axis::c]) / 17));
    });
}

} // namespace

TEST_CASE("a classifier gets torchvision's input, and gives its five best") {
    auto gpu = headless();
    auto random = seeded(430);
    const auto photo = random.values({300, 451, 3}, DType::u8);
    // 451 * 256 / 300 is 384.85, which torchvision cuts.
    const auto resized =
        reference::warp(photo, {.size = {256, 384}, .antialias = Antialias::linear});
    const Elements pixel(resized);
    const auto expected =
        tabulated({Layout::nchw, {1, 3, 224, 224}}, DType::f32, [&](const Extent& at) {
            const auto c = static_cast<std::size_t>(at[axis::c]);
            const double value =
                pixel[{0, 0, at[axis::h] + 16, at[axis::w] + 80, at[axis::c]}] / 255;
            return (value - std::array{0.485, 0.456, 0.406}[c]) /
                   std::array{0.229, 0.224, 0.225}[c];
        });
    check_equal(download(gpu, classifier_input(gpu, upload(gpu, photo))), expected,
                {0, 1.001 / 255 / 0.224});

    const auto scores = random.values({1, 1000}, DType::f32);
    std::vector<double> classes(1000);
    std::iota(classes.begin(), classes.end(), 0);
    std::stable_sort(classes.begin(), classes.end(), [&](double a, double b) {
        return scores.data[static_cast<std::size_t>(a)] > scores.data[static_cast<std::size_t>(b)];
    });
    classes.resize(5);
    CHECK(download(gpu, top_five(gpu, upload(gpu, scores))->indices).data == classes);
}

TEST_CASE("YOLOv5's scores are its objectness times its classes") {
    auto gpu = headless();
    auto random = seeded(431);
    const auto output = tabulated({Layout::nwc, {1, 25200, 85}}, DType::f32, [&](const Extent& at) {
        return at[axis::c] < 4
                   ? std::floor(between(random, 20, 300))
                   : between(random, 0, at[axis::c] != 4 || at[axis::w] % 50 == 0 ? 1 : 0.2);
    });
    const Elements number(output);
    const auto weighed = tabulated({Layout::nwc, {1, 25200, 84}}, DType::f32, [&](Extent at) {
        const double object = number[{0, 0, 0, at[axis::w], 4}];
        return at[axis::c] < 4 ? number[at]
                               : (++at[axis::c], static_cast<float>(object * number[at]));
    });
    check_found(gpu, yolo5_objects(gpu, upload(gpu, output)),
                reference::detect(weighed, {.threshold = 0.25F, .iou = 0.45F, .centred = true}));
}

TEST_CASE("YOLOv8's codes become boxes and keypoints in the frame's pixels") {
    auto gpu = headless();
    auto random = seeded(432);
    constexpr double step = 1.0 / 256;
    const auto to_frame = must(warp_matrices({720, 1280, 3}, 640, Fit::letterbox)).matrix;
    for (const int keypoints : {0, 17}) {
        const std::int64_t extras = keypoints > 0 ? 5 : 84;
        const auto codes =
            tabulated({Layout::ncw, {1, extras + std::int64_t{3} * keypoints, 8400}}, DType::i8,
                      [&](const Extent& at) {
                          const bool is_low =
                              at[axis::c] >= 4 && at[axis::c] < extras && at[axis::w] % 40 != 0;
                          return static_cast<double>(random.between(-128, is_low ? -70 : 127));
                      });
        // The frame is 1280 wide, and has 280 pixels of bar above it.
        const Elements code(codes);
        const auto real = tabulated(
            shape_of(extent_of(codes.shape), Layout::nwc), DType::f32, [&](const Extent& at) {
                const auto c = at[axis::c];
                const double value = step * (code[at] + 128);
                const bool is_place = c < 4 || (c >= extras && (c - extras) % 3 < 2);
                const bool is_y = c == 1 || (c >= extras && (c - extras) % 3 == 1);
                return is_place ? 1280 * value - (is_y ? 280 : 0) : value;
            });
        check_found(gpu, yolo8_objects(gpu, upload(gpu, codes), step, -128, to_frame, keypoints),
                    reference::detect(channel_range(real, 0, extras),
                                      {.threshold = 0.25F, .iou = 0.7F, .centred = true},
                                      keypoints > 0 ? channel_range(real, 5, 56) : Values{}));
    }
}

TEST_CASE("three heads are one list of anchors") {
    auto gpu = headless();
    auto random = seeded(433);
    Values all{{Layout::nwc, {1, 8400, 84}}, DType::f32, {}};
    std::vector<Tensor> heads;
    for (const int side : {80, 40, 20}) {
        const auto head = tabulated({1, side, side, 84}, DType::f32, [&](const Extent& at) {
            return at[axis::c] < 4
                       ? std::floor(between(random, 0, 200)) + (at[axis::c] < 2 ? 0 : 200)
                       : between(random, 0, random.one_in(2000) ? 1 : 0.2);
        });
        all.data.insert(all.data.end(), head.data.begin(), head.data.end());
        heads.push_back(upload(gpu, head));
    }
    check_found(gpu, objects_of_heads(gpu, heads),
                reference::detect(all, {.threshold = 0.25F, .iou = 0.7F}));
}

TEST_CASE("BlazeFace's output becomes blended faces and upright crops, in 16 passes at most") {
    auto gpu = headless();
    auto random = seeded(434);
    const auto frame = smooth_frame(240, 320);
    const auto raw = tabulated({Layout::nwc, {1, 896, 16}}, DType::f32, [&](const Extent& at) {
        const auto c = at[axis::c];
        return between(random, -2, 2) + (c == 2 || c == 3 ? 30
                                         : c == 4         ? -8
                                         : c == 6         ? 8
                                         : c == 7         ? 5
                                                          : 0);
    });
    const auto logits = tabulated({Layout::nwc, {1, 896, 1}}, DType::f32, [&](const Extent& at) {
        const auto anchor = at[axis::w];
        const bool sees =
            (anchor >= 200 && anchor < 204) || anchor == 234 || (anchor >= 734 && anchor < 740);
        return sees ? between(random, 0.5, 3) : -4;
    });
    const Elements number(raw);
    const auto placed = tabulated(raw.shape, DType::f32, [&](const Extent& at) {
        const bool is_fine = at[axis::w] < 512;
        const std::int64_t side = is_fine ? 16 : 8;
        const auto [row, column] =
            std::div(is_fine ? at[axis::w] / 2 : (at[axis::w] - 512) / 6, side);
        const bool is_y = at[axis::c] % 2 == 1;
        const double anchor =
            (static_cast<double>(is_y ? row : column) + 0.5) / static_cast<double>(side);
        return at[axis::c] / 2 == 1 ? 2.5 * number[at]
                                    : 320 * (number[at] / 128 + anchor) - (is_y ? 40 : 0);
    });
    auto scores = logits;
    for (auto& score : scores.data) {
        score = 1 / (1 + std::exp(-score));
    }
    const auto expected =
        reference::detect(reference::concat({channel_range(placed, 0, 4), scores}),
                          {.top = 4,
                           .threshold = 0.5F,
                           .iou = 0.3F,
                           .centred = true,
                           .agnostic = true,
                           .blend = true},
                          channel_range(placed, 4, 16));
    Values rects{{Layout::nc, {4, 5}}, DType::f32, {}};
    for (auto row = std::span(expected.values.data); !row.empty(); row = row.subspan(18)) {
        const double side = 1.5 * std::max(row[2] - row[0], row[3] - row[1]);
        rects.data.insert(rects.data.end(), {(row[0] + row[2]) / 2, (row[1] + row[3]) / 2, side,
                                             side, std::atan2(row[9] - row[7], row[8] - row[6])});
    }

    const auto to_frame = must(warp_matrices(frame.shape, 128, Fit::contain)).matrix;
    auto recorder = must(gpu.record());
    const Indexed found =
        faces(gpu, upload(gpu, raw), upload(gpu, logits), face_anchors(gpu, to_frame), to_frame);
    const Tensor crops = upright_faces(gpu, upload(gpu, frame), found.values);
    auto op = must(recorder.finish(
        {.outputs = {{"crops", crops}, {"faces", found.values}, {"anchors", found.indices}}}));
    const auto before = gpu.counters().passes;
    must(op.run());
    CHECK(gpu.counters().passes - before <= 16);
    CHECK(expected.indices.data[2] == -1);
    check_found(gpu, found, expected);
    check_equal(download(gpu, crops), reference::warp(frame, {.size = 112}, {rects}), {0, 1});
}

TEST_CASE("a guided filter moves a coarse mask's edge onto the picture's") {
    auto gpu = headless();
    const auto frame = tabulated({64, 96, 3}, DType::u8,
                                 [](const Extent& at) { return at[axis::w] < 46 ? 30 : 200; });
    const auto mask = tabulated({16, 24, 1}, DType::f32, [](const Extent& at) {
        return static_cast<float>(std::clamp(static_cast<double>(at[axis::w] - 9) / 5, 0.0, 1.0));
    });
    const auto mean_of = [](const Values& x) {
        return reference::pool(Reduction::avg, x, PoolOptions::filter(5)).values;
    };
    const auto each = [](const Values& like, const auto& value_at) {
        auto result = like;
        for (std::size_t i = 0; i < result.data.size(); ++i) {
            result.data[i] = value_at(i);
        }
        return result;
    };
    const auto grey = channel_range(frame, 0, 1);
    const auto g = reference::pool(Reduction::avg, grey,
                                   {.window = 4, .out_dtype = DType::f32, .scale = 1 / 255.0F})
                       .values;
    const auto mean_g = mean_of(g).data;
    const auto mean_p = mean_of(mask).data;
    const auto mean_gg = mean_of(each(g, [&](auto i) { return g.data[i] * g.data[i]; })).data;
    const auto mean_gp = mean_of(each(g, [&](auto i) { return g.data[i] * mask.data[i]; })).data;
    const auto slope = each(g, [&](auto i) {
        return (mean_gp[i] - mean_g[i] * mean_p[i]) / (mean_gg[i] - mean_g[i] * mean_g[i] + 0.001);
    });
    const auto a = reference::warp(mean_of(slope), {.size = {64, 96}}).data;
    const auto b =
        reference::warp(
            mean_of(each(g, [&](auto i) { return mean_p[i] - slope.data[i] * mean_g[i]; })),
            {.size = {64, 96}})
            .data;
    const auto expected = each(grey, [&](auto i) {
        const double t = std::clamp((a[i] * grey.data[i] / 255 + b[i] - 0.3) / 0.4, 0.0, 1.0);
        return std::round(255 * t * t * (3 - 2 * t));
    });

    const auto got = download(gpu, fitted_mask(gpu, upload(gpu, frame), upload(gpu, mask)));
    check_equal(got, expected, {0, 1});
    CHECK(got.data[45] < 20);
    CHECK(got.data[46] > 220);
}

TEST_CASE("a class map takes its palette's colours") {
    auto gpu = headless();
    auto random = seeded(435);
    const auto logits = random.values({9, 12, 21}, DType::f32);
    const auto palette = random.values({21, 3}, DType::u8);
    const auto best =
        reference::pool(Reduction::max, logits, {.axes = 2, .indices = IndexKind::plane});
    check_equal(download(gpu, coloured_classes(gpu, upload(gpu, logits), upload(gpu, palette))),
                reference::gather(palette, best.indices));
}

TEST_CASE("a tracker's rect follows the last frame's keypoints") {
    auto gpu = headless();
    auto random = seeded(436);
    const auto frame = smooth_frame(360, 480);
    const auto picture = upload(gpu, frame);
    Values rect{{Layout::nwc, {1, 1, 5}}, DType::f32, {240, 180, 100, 100, 0.25}};
    const auto carried = upload(gpu, rect);
    const Shape listed(Layout::nwc, {1, 21, 2});
    auto op = must(record_tracker(gpu, picture, gpu.allocate(listed, DType::f32), carried));

    for (int turn = 0; turn < 3; ++turn) {
        const auto landmarks =
            tabulated(listed, DType::f32, [&](const Extent&) { return between(random, 0.3, 0.7); });
        const auto r = rect.data;
        std::vector<double> xs;
        std::vector<double> ys;
        for (auto p = std::span(landmarks.data); !p.empty(); p = p.subspan(2)) {
            xs.push_back(r[0] + (p[0] - 0.5) * r[2] * std::cos(r[4]) -
                         (p[1] - 0.5) * r[3] * std::sin(r[4]));
            ys.push_back(r[1] + (p[0] - 0.5) * r[2] * std::sin(r[4]) +
                         (p[1] - 0.5) * r[3] * std::cos(r[4]));
        }
        const auto [left, right] = std::minmax_element(xs.begin(), xs.end());
        const auto [top, bottom] = std::minmax_element(ys.begin(), ys.end());
        const double side = 2 * std::max(*right - *left, *bottom - *top);
        rect.data = {(*left + *right) / 2, (*top + *bottom) / 2, side, side,
                     std::atan2(xs[9] - xs[0], ys[0] - ys[9])};

        must(op.run_on({{"landmarks", upload(gpu, landmarks)}}));
        // The recipe's sine is the driver's own, which may be off by 2^-11.
        check_equal(download(gpu, carried), rect, {1e-3, 2e-3});
        rect = download(gpu, carried);
        check_equal(download(gpu, op.named("crop")),
                    reference::warp(
                        frame, {.size = 224, .scale = 1 / 255.0F, .out_dtype = DType::f32}, {rect}),
                    {0, 1e-4});
    }
}

TEST_CASE("resized depth has nothing of its holes in it") {
    auto gpu = headless();
    auto random = seeded(437);
    const auto depth = tabulated({48, 64, 1}, DType::u16, [&](const Extent& at) {
        return at[axis::w] < 20 || random.one_in(4)
                   ? 0
                   : static_cast<double>(random.between(1000, 1100));
    });
    auto valid = depth;
    for (auto& element : valid.data) {
        element = element > 0 ? 1 : 0;
    }
    for (const int rows : {12, 100}) {
        const WarpOptions plain{
            .size = {rows, rows}, .out_dtype = DType::f32, .antialias = Antialias::linear};
        auto expected = reference::warp(depth, plain);
        const auto shares = reference::warp(valid, plain);
        for (std::size_t i = 0; i < expected.data.size(); ++i) {
            expected.data[i] =
                shares.data[i] > 0 ? std::round(expected.data[i] / shares.data[i]) : 0;
        }
        expected.dtype = DType::u16;
        check_equal(download(gpu, resized_depth(gpu, upload(gpu, depth), rows, rows)), expected,
                    {0, 1});
    }
}

TEST_CASE("the map of docs/porting.md orders ONNX's corners") {
    auto gpu = headless();
    const Tensor boxes =
        gpu.upload({Layout::nwc, {1, 2, 4}}, std::vector<float>{9, 9, 0, 0, 0, 9, 8, 0});
    const Tensor scores = gpu.upload({Layout::ncw, {1, 1, 2}}, std::vector<float>{0.5F, 0.75F});
    const Tensor ordered = gpu.map({{"b", boxes}}, "vec4(min(b.xy, b.zw), max(b.xy, b.zw))");
    CHECK(
        download(gpu, gpu.detect(ordered, scores, {.top = 2, .every_class = true})->indices).data ==
        std::vector<double>{1, -1});
}
