#include "cases.hpp"

#include "core/enumerations.hpp"
#include "core/text.hpp"
#include "support/random.hpp"

namespace bench {
namespace {

using namespace fragpool;
using enum DType;
using enum Reduction;
using Cases = std::vector<Case>;

const Shape frame{1, 1080, 1920, 4};
const Shape mask{1, 1080, 1920, 1};
const PoolOptions halve{.window = 2, .stride = 2};
const PoolOptions global{.global = true};

PoolOptions same(std::int64_t window, std::int64_t stride = 1) {
    return {.window = window, .stride = stride, .pad = Padding::same()};
}

Cases layers() {
    Cases cases{
        {"112x112x64 max 3x3 s2", {1, 112, 112, 64}, f32, max, same(3, 2)},
        {"224x224x64 max 2x2 s2", {1, 224, 224, 64}, f32, max, halve},
        {"35x35x256 avg 3x3 s1", {1, 35, 35, 256}, f32, avg, same(3)},
        {"7x7x1280 global avg", {1, 7, 7, 1280}, f32, avg, global},
        {"20x20x256 max 13x13 s1", {1, 20, 20, 256}, f32, max, same(13)},
        {"128x128x80 max 3x3 s1", {1, 128, 128, 80}, f32, max, same(3)},
    };
    for (auto& layer : cases) {
        layer.contenders = {"floor", "muted", "transfers", "tfjs", "pytorch", "xnnpack"};
        if (layer.reduction == max) {
            layer.contenders.insert({"fragment+indices", "compute+indices"});
        }
    }
    cases.push_back({"8x56x56x128 global avg", {8, 56, 56, 128}, f32, avg, global, {"pytorch"}});
    return cases;
}

Cases frames() {
    const std::set<std::string> peers{"floor", "tfjs", "opencv"};
    return {
        {"frame avg 2x2", frame, u8, avg, halve, peers},
        {"frame global avg", frame, u8, avg, global, peers},
        {"frame avg 31", frame, u8, avg, same(31), peers},
        {"frame to 224x224", frame, u8, avg, {.size = 224}, {"floor"}},
    };
}

Cases masks() {
    Cases cases;
    const auto add = [&](Reduction reduction, std::int64_t window) {
        cases.push_back(
            {fmt::format("mask {} {}", reduction, window), mask, u8, reduction, same(window)});
        cases.back().contenders = {"floor", "opencv", "transfers"};
        if (reduction != min) {
            cases.back().contenders.insert("tfjs");
        }
        if (reduction == max) {
            cases.back().contenders.insert("cupy");
        }
    };
    for (const auto window : {3, 5, 7, 11, 21, 41, 101}) {
        add(max, window);
    }
    for (const auto reduction : {min, avg}) {
        for (const auto window : {11, 41, 101}) {
            add(reduction, window);
        }
    }
    return cases;
}

Case peaks_in(const std::string& name, const Shape& shape, const PeakOptions& options,
              const std::set<std::string>& contenders = {}) {
    return {name, shape, f32, max, same(options.window[0]), contenders, options};
}

Cases peaks() {
    const Shape corners{1, 480, 640, 1};
    const Shape joints{1, 64, 48, 17};
    return {
        peaks_in("128x128x80 peaks 3 top 100", {1, 128, 128, 80}, {.window = 3, .top = 100},
                 {"pytorch"}),
        peaks_in("480x640 peaks 9 top 256", corners, {.window = 9, .top = 256}),
        peaks_in("480x640 peaks 9 top 1024", corners, {.window = 9, .top = 1024}),
        peaks_in("64x48x17 joints", joints, {.window = 3, .per_channel = true, .points = true}),
        {"64x48x17 global max", joints, f32, max, global, {"fragment+indices"}},
    };
}

/// A hundred boxes in an image, with sides in that range.
std::vector<float> boxes_in(const Shape& image, std::int64_t least, std::int64_t most, float grid) {
    test::Random random(3);
    std::vector<float> boxes;
    while (boxes.size() < 400) {
        const auto between = [&](std::int64_t low, std::int64_t high) {
            const auto steps = static_cast<std::int64_t>(1 / grid);
            return static_cast<float>(random.between(low * steps, high * steps)) * grid;
        };
        const float x = between(0, image[2] - most);
        const float y = between(0, image[1] - most);
        boxes.insert(boxes.end(), {x, y, x + between(least, most), y + between(least, most)});
    }
    return boxes;
}

Cases regions() {
    const Shape features{1, 50, 68, 256};
    Cases cases{
        {"frame avg 2x2, crop", frame, u8, avg, halve, {}, {}, {}, true},
        {"mask max 11, crop", mask, u8, max, same(11), {}, {}, {}, true},
        {"frame avg 2x2, scaled", frame, u8, avg, {.window = 2, .scale = 0.5F, .offset = 16}},
        {"frame to 224x224, area",
         frame,
         u8,
         avg,
         {.size = 224, .sampling = Sampling::area},
         {"opencv"}},
        {"frame to 224x224x3, area, f16",
         {1, 1080, 1920, 3},
         u8,
         avg,
         {.size = 224,
          .out_dtype = f16,
          .sampling = Sampling::area,
          .scale = 1 / 127.5F,
          .offset = -1}},
        {"frame, 100 boxes of 64x64",
         frame,
         u8,
         avg,
         {.size = 1, .boxes = 100},
         {},
         {},
         boxes_in(frame, 64, 64, 1)},
    };
    auto& crops = cases.emplace_back(
        Case{"frame, 100 boxes to 64x64", frame, u8, avg, {.size = 64, .boxes = 100}});
    crops.boxes = boxes_in({1, 1080, 1080, 4}, 32, 360, 1);
    for (std::size_t x = 0; x < crops.boxes.size(); x += 2) {
        crops.boxes[x] = std::round(crops.boxes[x] * 16 / 9); // Up to 640 wide.
    }
    auto bordered = same(11);
    bordered.border = Border::reflect;
    cases.push_back({"mask max 11, reflect", mask, u8, max, bordered});
    bordered.window = 31;
    cases.push_back({"frame avg 31, reflect", frame, u8, avg, bordered, {"opencv"}});
    for (const auto samples : {0, 2}) {
        cases.push_back(
            {fmt::format("50x68x256 RoIAlign, samples {}", samples),
             features,
             f32,
             avg,
             {.size = 7, .boxes = 100, .sampling = Sampling::bilinear, .samples = samples},
             {"pytorch", "floor"},
             {},
             boxes_in(features, 4, 28, 1.0F / 64)});
    }
    for (const auto window : {31, 127}) {
        cases.push_back({fmt::format("mask disk {}", window), mask, u8, max, same(window)});
        cases.back().options.disk = true;
    }
    cases.end()[-2].contenders = {"opencv"};
    return cases;
}

Cases statistics() {
    Cases cases{
        {"depth min 5", {1, 480, 640, 1}, u16, min, same(5)},
        {"frame global std", frame, u8, Reduction::std, global},
        {"mask global avg", mask, u8, avg, global},
        {"mask global percentile", mask, u8, percentile, {.global = true, .percent = 95}},
    };
    for (const auto& whole : {cases.front(), Case{"frame global avg", frame, u8, avg, global}}) {
        cases.emplace_back(whole).name += ", skip";
        cases.back().options.skip = 0;
        cases.emplace_back(whole).name += ", mask";
        cases.back().options.weighting = Weighting::mask;
    }
    for (const auto window : {3, 5}) {
        cases.push_back(
            {fmt::format("mask median {}", window), mask, u8, median, same(window), {"opencv"}});
        cases.back().options.border = Border::edge;
    }
    return cases;
}

Cases zones() {
    Cases cases{
        {"frame 6x8 std", frame, u8, Reduction::std, {.size = {6, 8}}},
        {"160x120 percentile", {1, 120, 160, 1}, u16, percentile, {.global = true, .percent = 95}}};
    const auto add_boxes = [&](std::string name, const Shape& shape, DType dtype,
                               Reduction reduction, std::int64_t count) {
        auto& spec = cases.emplace_back(
            Case{std::move(name), shape, dtype, reduction, {.size = 1, .boxes = count}});
        test::Random random(4);
        while (std::ssize(spec.boxes) < 4 * count) {
            const auto x = static_cast<float>(random.between(0, shape[2] - 64));
            const auto y = static_cast<float>(random.between(0, shape[1] - 64));
            spec.boxes.insert(spec.boxes.end(), {x, y, x + 64, y + 64});
        }
    };
    add_boxes("100 boxes on 256x256", {1, 256, 256, 4}, u8, avg, 100);
    add_boxes("100 boxes on 4K", {1, 2160, 3840, 4}, u8, avg, 100);
    add_boxes("depth medians x1", {1, 480, 640, 1}, f32, median, 100);
    add_boxes("depth medians x10", {1, 480, 640, 1}, f32, median, 1000);
    return cases;
}

Cases filters() {
    const auto with = [](PoolOptions options, auto change) {
        change(options);
        return options;
    };
    Cases cases{
        {"frame avg 31, weights", frame, u8, avg,
         with(same(31), [](auto& it) { it.weighting = Weighting::weights; })},
        {"frame var 5", frame, u8, var, same(5)},
        {"frame var 17", frame, u8, var, same(17)},
        {"frame Gaussian 31",
         frame,
         u8,
         avg,
         with(same(31), [](auto& it) { it.sigma = 5; }),
         {"opencv"}},
        {"mask Sobel",
         mask,
         u8,
         sum,
         with(same(3),
              [](auto& it) {
                  it.taps = {{1, 2, 1}, {-1, 0, 1}};
              }),
         {"floor"}},
    };
    for (const auto window : {5, 7}) {
        for (const auto border : {Border::none, Border::reflect, Border::constant}) {
            cases.push_back({fmt::format("mask median {}, {}", window, enumeration<Border>[border]),
                             mask,
                             u8,
                             median,
                             same(window),
                             {"floor"}});
            cases.back().options.border = border;
        }
    }
    for (const auto window : {9, 15}) {
        cases.push_back(
            {fmt::format("mask median {}", window), mask, u8, median, same(window), {"opencv"}});
        cases.back().options.border = Border::edge;
    }
    return cases;
}

Cases users_own() {
    Cases cases(2, {"frame max 2x2", frame, u8, max, {.window = 2}});
    cases.back().name += ", three maps";
    cases.back().maps = {"255.0 - x", "255.0 - x.wzyx", "x.wzyx"};
    cases.push_back(
        {"64x64 pipeline", {1, 64, 64, 4}, u8, max, same(3), {"finish-40", "finish-400"}});
    const PoolOptions invert{.window = 1, .stride = 1, .scale = -1, .offset = 255};
    for (const auto& spec : {Case{"frame, own program", frame, u8, max, invert},
                             {"128x128x80, own program", {1, 128, 128, 80}, f32, max, invert}}) {
        cases.emplace_back(spec).contenders = {"floor"};
        cases.back().program = "void kernel() { y_write(255.0 - x_texel(out_at, out_group)); }";
    }
    for (const auto& spec :
         {layers()[0], layers()[4], Case{"mask max 11", mask, u8, max, same(11)}}) {
        cases.push_back({spec.name + ", own reduction", spec.shape, spec.dtype, max, spec.options});
        cases.back().options.out_dtype = spec.dtype;
        cases.back().custom = R"(
            vec4 neutral() { return vec4(-1e38); }
            vec4 load(vec4 x) { return x; }
            vec4 combine(vec4 a, vec4 b) { return max(a, b); }
            vec4 finish(vec4 combined, vec4 count) { return combined; })";
    }
    return cases;
}

/// Pairs, of which the second has ten times the elements.
Cases scalings() {
    Cases cases;
    for (const std::int64_t images : {1, 10}) {
        cases.push_back(
            {fmt::format("avg 31 x{}", images), {images, 540, 960, 4}, f32, avg, same(31)});
        for (const auto reduction : {Reduction::std, median}) {
            cases.push_back({fmt::format("global {}, skip x{}", reduction, images),
                             {1, 108 * images, 1920, 1},
                             u8,
                             reduction,
                             {.global = true, .skip = 0}});
        }
        cases.push_back(peaks_in(fmt::format("peaks x{}", images), {1, 64 * images, 64, 80},
                                 {.window = 3, .top = 100}));
    }
    return cases;
}

} // namespace

Cases all_cases() {
    Cases cases;
    for (const auto& group :
         {layers(), frames(), masks(), peaks(), regions(), statistics(), filters(), zones(),
          users_own(), scalings(), recorded_cases(), runtime_cases()}) {
        cases.insert(cases.end(), group.begin(), group.end());
    }
    return cases;
}

std::string as_json(const Cases& cases) {
    std::string json;
    for (const auto& spec : cases) {
        const auto& options = spec.options;
        std::string contenders;
        for (const auto& name : spec.contenders) {
            contenders += fmt::format("{}{}\"", contenders.empty() ? "\"" : ", \"", name);
        }
        json += fmt::format("{}{{\"name\": \"{}\", \"shape\": [{}], \"reduction\": \"{}\", "
                            "\"window\": {}, \"stride\": {}, \"pad\": \"{}\", \"top\": {}, "
                            "\"boxes\": [{}], \"samples\": {}, \"contenders\": [{}]}}\n",
                            json.empty() ? "[" : ",", spec.name, spec.shape.sizes(), spec.reduction,
                            options.window.empty() ? 0 : options.window[0],
                            options.stride.empty() ? 0 : options.stride[0],
                            options.pad.mode == Padding::Mode::same ? "same" : "valid",
                            spec.peaks ? spec.peaks->top : 0, Reals(spec.boxes), options.samples,
                            contenders);
    }
    return json + "]\n";
}

} // namespace bench
