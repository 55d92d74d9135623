#include "workload.hpp"

#include "reference/geometry.hpp"
#include "support/random.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace bench {
namespace {

using Int = std::int64_t;

/// The inputs of output `o` along an axis. The cases are all square, `same` or evenly tiled.
std::pair<Int, Int> window_of(const Case& spec, Int o, Int inputs, Int outputs) {
    if (spec.options.global) {
        return {0, inputs};
    }
    const Int window = spec.options.window[0];
    const Int stride = spec.options.stride[0];
    const Int start = o * stride - std::max<Int>(0, (outputs - 1) * stride + window - inputs) / 2;
    return {std::max<Int>(start, 0), std::min(start + window, inputs)};
}

} // namespace

Workload::Workload(Case benchmark)
    : spec(std::move(benchmark)), input(test::Random(1).values(spec.shape, spec.dtype)) {
    const auto size = [&](std::size_t axis) {
        return spec.options.global ? 1 : (spec.shape[axis] - 1) / spec.options.stride[0] + 1;
    };
    output = {spec.shape[0], size(1), size(2), spec.shape[3]};
}

void Workload::check(const std::vector<double>& result, double slack, double first,
                     double last) const {
    const auto& shape = spec.shape;
    const auto elements = static_cast<double>(output.elements());
    test::Random random(2);
    for (Int sample = 0; sample < std::min<Int>(300, 2 * output.elements()); ++sample) {
        const auto element = static_cast<std::size_t>(random.between(
            static_cast<Int>(first * elements), static_cast<Int>(last * elements) - 1));
        const auto at = test::reference::coordinates(element, output.sizes());
        const auto [top, bottom] = window_of(spec, at[1], shape[1], output[1]);
        const auto [left, right] = window_of(spec, at[2], shape[2], output[2]);
        double sum = 0;
        double highest = -HUGE_VAL;
        for (Int y = top; y < bottom; ++y) {
            for (Int x = left; x < right; ++x) {
                const auto index = ((at[0] * shape[1] + y) * shape[2] + x) * shape[3] + at[3];
                sum += input.data[static_cast<std::size_t>(index)];
                highest = std::max(highest, input.data[static_cast<std::size_t>(index)]);
            }
        }
        const double expected = spec.reduction == fragpool::Reduction::max
                                    ? highest
                                    : sum / static_cast<double>((bottom - top) * (right - left));
        if (!(std::abs(result.at(element) - expected) <= slack + 1e-5 * (1 + std::abs(expected)))) {
            throw std::runtime_error("WRONG: element " + std::to_string(element) + " is " +
                                     std::to_string(result[element]) + ", not " +
                                     std::to_string(expected));
        }
    }
}

} // namespace bench
