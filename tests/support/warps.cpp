#include "support/warps.hpp"

#include "support/catch.hpp"
#include "support/gpu.hpp"

#include <algorithm>
#include <cmath>

namespace test {

using namespace fragpool;

namespace {

/// Mostly on an image of about 12 pixels a side, and now and then broken.
Values any_list(Random& random, std::vector<std::int64_t> sizes,
                const std::vector<std::pair<double, double>>& ranges) {
    sizes.insert(sizes.begin(), random.between(1, 4));
    if (random.one_in(3)) {
        sizes.insert(sizes.begin(), random.between(1, 2));
    }
    Values list{Shape(sizes), DType::f32, {}};
    while (std::ssize(list.data) < list.shape.elements()) {
        const auto [low, high] = ranges[list.data.size() % ranges.size()];
        const auto number =
            low + (high - low) * static_cast<double>(random.between(0, 9972)) / 9973;
        list.data.push_back(random.one_in(40) ? random.among<double>({NAN, HUGE_VAL, 0})
                                              : static_cast<float>(number));
    }
    return list;
}

} // namespace

reference::Placements any_placements(Random& random, std::string_view kind) {
    const std::pair place{-3.0, 15.0};
    const std::pair side{-12.0, 16.0};
    const std::pair lean{-0.5, 0.5};
    if (kind == "rects") {
        return {.rects = any_list(random, {5}, {place, place, side, side, {-7, 7}})};
    }
    if (kind == "boxes") {
        return {.boxes = any_list(random, {4}, {place})};
    }
    if (random.one_in(2)) {
        return {.matrices = any_list(random, {2, 3}, {side, side, place})};
    }
    return {.matrices = any_list(random, {3, 3},
                                 {side, side, place, side, side, place, lean, lean, {-0.5, 3}})};
}

void check_warp(const Values& got, const Values& x, const WarpOptions& options,
                const reference::Placements& placements) {
    auto expected = reference::warp(x, options, placements);
    const auto before = reference::warp(x, options, placements, -3e-5);
    const auto after = reference::warp(x, options, placements, 3e-5);
    REQUIRE(got.shape == expected.shape);
    for (std::size_t i = 0; i < got.data.size(); ++i) {
        const auto [low, high] = std::minmax({expected.data[i], before.data[i], after.data[i]});
        expected.data[i] = std::clamp(got.data[i], low, high);
    }
    const double largest =
        is_float(x.dtype) ? 114 : std::ldexp(1, 8 * static_cast<int>(size_of(x.dtype)));
    const bool is_exact = options.nearest && options.scale.empty() && options.offset.empty();
    // Bytes may be rounded between the axes, and a cubic's weights add up to 1.25 in size.
    const bool rounds_between =
        options.antialias != Antialias::none && x.dtype == DType::u8 && !options.alpha;
    const double between =
        rounds_between ? 0.63 * (options.scale.empty() ? 1 : std::abs(options.scale[0])) : 0;
    check_equal(got, expected,
                is_exact ? Tolerance{}
                         : Tolerance{got.dtype == DType::f16 ? 1e-3 : 1e-5,
                                     (is_float(got.dtype) ? between : 1) + 3e-6 * largest});
}

} // namespace test
