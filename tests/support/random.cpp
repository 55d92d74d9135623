#include "support/random.hpp"

#include "reference/geometry.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace test {

using namespace fragpool;

std::int64_t Random::between(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(engine_() % static_cast<std::uint64_t>(high - low + 1));
}

Values Random::values(const Shape& shape, DType dtype) {
    const auto codes = std::int64_t{1} << (8 * size_of(dtype));
    const auto lowest = dtype == DType::u8 || dtype == DType::u16 ? 0 : -codes / 2;
    Values result{shape, dtype, std::vector<double>(static_cast<std::size_t>(shape.elements()))};
    for (auto& value : result.data) {
        value =
            is_float(dtype)
                ? nearest(static_cast<double>(between(-2'000'000'000, 2'000'000'000)) / 1e9, dtype)
                : static_cast<double>(between(lowest, lowest + codes - 1));
    }
    return result;
}

Values Random::awkward_values(const Shape& shape, DType dtype) {
    auto few = values({1, 3}, dtype).data;
    if (is_float(dtype)) {
        few = {few[0], 0.0, -0.0, -HUGE_VAL, HUGE_VAL, -HUGE_VAL};
        few.resize(static_cast<std::size_t>(between(3, 6)));
    }
    auto result = values(shape, dtype);
    for (auto& value : result.data) {
        const auto choice = static_cast<std::size_t>(between(0, std::ssize(few) - 1));
        value = is_float(dtype) && one_in(150) ? std::nan("") : few[choice];
    }
    return result;
}

Shape Random::shape(std::size_t spatial, std::int64_t longest) {
    const bool first = one_in(3);
    const std::array layouts{first ? Layout::ncw : Layout::nwc, first ? Layout::nchw : Layout::nhwc,
                             first ? Layout::ncdhw : Layout::ndhwc};
    std::vector<std::int64_t> sizes{between(1, 2)};
    for (std::size_t i = 0; i < spatial; ++i) {
        sizes.push_back(between(1, longest));
    }
    sizes.insert(first ? sizes.begin() + 1 : sizes.end(), among({1, 2, 3, 4, 5, 8, 9}));
    return {layouts.at(spatial - 1), sizes};
}

PoolOptions Random::window(std::size_t spatial, std::int64_t longest) {
    const auto each = [&](std::int64_t low, std::int64_t high) {
        std::vector<std::int64_t> sizes(spatial);
        std::generate(sizes.begin(), sizes.end(), [&] { return between(low, high); });
        return Sizes(sizes);
    };
    PoolOptions options{.window = each(1, longest)};
    options.stride = one_in(2) ? Sizes(1) : each(1, 4);
    options.dilation = one_in(4) ? each(1, 4) : Sizes();
    if (one_in(2)) {
        options.pad = among({Padding::same(), Padding::same_lower()});
    } else {
        const auto before = each(0, longest / 2);
        options.pad = Padding::uneven(before, each(0, longest / 2));
        options.round = among({Rounding::floor, Rounding::ceil, Rounding::round});
    }
    return options;
}

PoolOptions Random::region(const Shape& shape, std::int64_t longest) {
    const auto spatial = shape.rank() - 2;
    if (one_in(10)) {
        return {.global = true};
    }
    if (one_in(6)) {
        return {.size = window(spatial, 9).window};
    }
    if (one_in(6)) {
        std::vector<std::int64_t> axes;
        const auto mask = between(1, (1 << shape.rank()) - 1);
        for (std::int64_t axis = std::ssize(shape.sizes()) - 1; axis >= 0; --axis) {
            if (((mask >> axis) & 1) != 0) {
                axes.push_back(axis);
            }
        }
        return {.axes = axes};
    }
    for (;;) {
        if (auto options = window(spatial, longest); reference::fits(shape, options)) {
            return options;
        }
    }
}

} // namespace test
