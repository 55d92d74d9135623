#include "cases.hpp"

#include "core/text.hpp"

namespace bench {

using namespace fragpool;

std::vector<Case> all_cases() {
    const auto same = [](std::int64_t window, std::int64_t stride) {
        return PoolOptions{.window = window, .stride = stride, .pad = Padding::same()};
    };
    const PoolOptions halve{.window = 2, .stride = 2};
    const PoolOptions global{.global = true};
    const Shape frame{1, 1080, 1920, 4};
    const Shape mask{1, 1080, 1920, 1};
    constexpr auto avg = Reduction::avg;
    constexpr auto max = Reduction::max;
    return {
        {"112x112x64 max 3x3 s2", {1, 112, 112, 64}, DType::f32, max, same(3, 2)},
        {"224x224x64 max 2x2 s2", {1, 224, 224, 64}, DType::f32, max, halve},
        {"35x35x256 avg 3x3 s1", {1, 35, 35, 256}, DType::f32, avg, same(3, 1)},
        {"7x7x1280 global avg", {1, 7, 7, 1280}, DType::f32, avg, global},
        {"20x20x256 max 13x13 s1", {1, 20, 20, 256}, DType::f32, max, same(13, 1)},
        {"128x128x80 max 3x3 s1", {1, 128, 128, 80}, DType::f32, max, same(3, 1)},
        {"8x56x56x128 global avg", {8, 56, 56, 128}, DType::f32, avg, global},
        {"frame avg 2x2", frame, DType::u8, avg, halve},
        {"frame global avg", frame, DType::u8, avg, global},
        {"frame blur 31", frame, DType::u8, avg, same(31, 1)},
        {"mask max 3", mask, DType::u8, max, same(3, 1)},
        {"mask max 11", mask, DType::u8, max, same(11, 1)},
        {"mask max 41", mask, DType::u8, max, same(41, 1)},
        {"mask max 101", mask, DType::u8, max, same(101, 1)},
        {"mask avg 11", mask, DType::u8, avg, same(11, 1)},
        {"mask avg 101", mask, DType::u8, avg, same(101, 1)},
        {"scale blur 31 x1", {1, 540, 960, 4}, DType::f32, avg, same(31, 1)},
        {"scale blur 31 x10", {10, 540, 960, 4}, DType::f32, avg, same(31, 1)},
    };
}

std::string as_json(const std::vector<Case>& cases) {
    std::string json;
    for (const auto& [name, shape, dtype, reduction, options] : cases) {
        json += cat(json.empty() ? "[" : ",", R"({"name": ")", name, R"(", "shape": [)",
                    shape.sizes(), R"(], "dtype": ")", dtype, R"(", "reduction": ")", reduction,
                    R"(", "window": )", options.global ? 0 : options.window[0], R"(, "stride": )",
                    options.global ? 0 : options.stride[0], R"(, "pad": ")",
                    options.pad.mode == Padding::Mode::same ? "same" : "valid", "\"}\n");
    }
    return json + "]\n";
}

} // namespace bench
