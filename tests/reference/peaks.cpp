#include "reference/operators.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace test::reference {
namespace {

using namespace fragpool;

double refined(const Values& x, std::size_t element, char letter) {
    const auto letters = name_of(x.shape.layout());
    const auto axis = letters.find(letter);
    const auto at = coordinates(element, x.shape.sizes());
    if (axis == std::string_view::npos) {
        return 0;
    }
    if (at[axis] == 0 || at[axis] == x.shape[axis] - 1) {
        return static_cast<double>(at[axis]);
    }
    const auto neighbour = [&](int step) {
        auto beside = at;
        beside[axis] += step;
        return x.data[static_cast<std::size_t>(position(x.shape, beside, letters))];
    };
    const double divisor = 2 * (neighbour(-1) - 2 * x.data[element] + neighbour(1));
    const double offset = std::clamp((neighbour(-1) - neighbour(1)) / divisor, -0.5, 0.5);
    return static_cast<double>(at[axis]) + (std::isfinite(divisor) && divisor < 0 ? offset : 0);
}

} // namespace

Peaks peaks(const Values& x, const PeakOptions& options) {
    const auto maxima = pool(Reduction::max, x,
                             {.window = options.window,
                              .stride = 1,
                              .pad = Padding::same(),
                              .indices = IndexKind::image});
    // The negated value, the index and the element.
    using Found = std::tuple<double, std::int64_t, std::size_t>;
    std::map<std::int64_t, std::vector<Found>> lists;
    std::int64_t images = 0;
    for (std::size_t i = 0; i < x.data.size(); ++i) {
        const auto at = coordinates(i, x.shape.sizes());
        const auto index = position(x.shape, at, "dhwc");
        auto& list = lists[position(x.shape, at, options.per_channel ? "nc" : "n")];
        images = position(x.shape, at, "n") + 1;
        if (x.data[i] == maxima.values.data[i] && x.data[i] > options.threshold &&
            (options.plateau == Plateau::all ||
             maxima.indices.data[i] == static_cast<double>(index))) {
            list.emplace_back(-x.data[i], index, i);
        }
    }
    const auto channels = std::ssize(lists) / images;
    const auto shape = options.per_channel ? Shape(Layout::nhw, {images, channels, options.top})
                                           : Shape(Layout::nw, {images, options.top});
    const auto pairs = options.per_channel ? Shape(Layout::nhwc, {images, channels, options.top, 2})
                                           : Shape(Layout::nwc, {images, options.top, 2});
    Peaks result{{{shape, DType::f32, {}}, {shape, DType::i32, {}}}, {pairs, DType::f32, {}}};
    for (auto& [number, list] : lists) {
        std::sort(list.begin(), list.end());
        list.resize(static_cast<std::size_t>(options.top), {INFINITY, -1, 0});
        for (const auto& [negated, index, element] : list) {
            result.values.data.push_back(-negated);
            result.indices.data.push_back(static_cast<double>(index));
            for (const char letter : {'w', 'h'}) {
                result.points.data.push_back(index < 0 ? -1 : refined(x, element, letter));
            }
        }
    }
    return result;
}

} // namespace test::reference
