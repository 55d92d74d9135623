#include "cases.hpp"

#include "core/text.hpp"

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
        layer.contenders = {"floor", "muted", "transfers", "release", "tfjs", "pytorch", "xnnpack"};
        if (layer.reduction == max) {
            layer.contenders.insert({"fragment+indices", "compute+indices"});
        }
    }
    return cases;
}

Cases frames() {
    const std::set<std::string> peers{"floor", "release", "tfjs", "opencv"};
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
        cases.push_back({cat("mask ", reduction, " ", window), mask, u8, reduction, same(window)});
        cases.back().contenders = {"floor", "release", "opencv", "transfers"};
        if (reduction != min) {
            cases.back().contenders.insert("tfjs");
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
                 {"release", "pytorch"}),
        peaks_in("480x640 peaks 9 top 256", corners, {.window = 9, .top = 256}, {"release"}),
        peaks_in("480x640 peaks 9 top 1024", corners, {.window = 9, .top = 1024}),
        peaks_in("64x48x17 joints", joints, {.window = 3, .per_channel = true, .points = true}),
        {"64x48x17 global max", joints, f32, max, global, {"fragment+indices"}},
    };
}

/// Pairs, of which the second has ten times the elements.
Cases scalings() {
    Cases cases;
    for (const auto images : {1, 10}) {
        cases.push_back({cat("avg 31 x", images), {images, 540, 960, 4}, f32, avg, same(31)});
        cases.push_back(
            peaks_in(cat("peaks x", images), {1, 64 * images, 64, 80}, {.window = 3, .top = 100}));
    }
    return cases;
}

} // namespace

Cases all_cases() {
    Cases cases;
    for (const auto& group : {layers(), frames(), masks(), peaks(), scalings()}) {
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
            contenders += cat(contenders.empty() ? "\"" : ", \"", name, "\"");
        }
        json += cat(json.empty() ? "[" : ",", R"({"name": ")", spec.name, R"(", "shape": [)",
                    spec.shape.sizes(), R"(], "reduction": ")", spec.reduction, R"(", "window": )",
                    options.window.empty() ? 0 : options.window[0], R"(, "stride": )",
                    options.stride.empty() ? 0 : options.stride[0], R"(, "pad": ")",
                    options.pad.mode == Padding::Mode::same ? "same" : "valid", R"(", "top": )",
                    spec.peaks ? spec.peaks->top : 0, R"(, "contenders": [)", contenders, "]}\n");
    }
    return json + "]\n";
}

} // namespace bench
