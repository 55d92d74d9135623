#include "reference/warp.hpp"

#include "reference/lines.hpp"
#include "reference/operators.hpp"
#include "reference/views.hpp"

#include <algorithm>
#include <cmath>

namespace test::reference {
namespace {

using namespace fragpool;
using Matrix = std::array<double, 9>;

bool are_finite(std::span<const double> numbers) {
    return std::all_of(numbers.begin(), numbers.end(),
                       [](double number) { return std::isfinite(number); });
}

/// All zeros, and so with no divisor, for a rect that has no position.
Matrix matrix_of(std::array<double, 5> rect, Fit fit, double aspect) {
    auto& [cx, cy, width, height, angle] = rect;
    if (!are_finite(rect) || width == 0 || height == 0) {
        return {};
    }
    if (const bool is_wide = std::abs(width / height) > aspect;
        fit != Fit::stretch && is_wide == (fit == Fit::contain)) {
        height = std::copysign(width / aspect, height);
    } else if (fit != Fit::stretch) {
        width = std::copysign(height * aspect, width);
    }
    const double cosine = std::cos(angle);
    const double sine = std::sin(angle);
    return {width * cosine,
            -height * sine,
            cx - (width * cosine - height * sine) / 2,
            width * sine,
            height * cosine,
            cy - (width * sine + height * cosine) / 2,
            0,
            0,
            1};
}

/// Of the whole image.
Matrix letterbox_of(double width, double height, double columns, double rows) {
    const double ratio = std::min(rows / height, columns / width);
    const double across = std::max(std::nearbyint(width * ratio), 1.0);
    const double down = std::max(std::nearbyint(height * ratio), 1.0);
    return {columns * width / across,
            0,
            -std::floor((columns - across) / 2) * width / across,
            0,
            rows * height / down,
            -std::floor((rows - down) / 2) * height / down,
            0,
            0,
            1};
}

/// Pillow's mean of `count` values around a position, whose neighbours are `step` apart.
double filtered(Antialias kind, double position, double step, std::int64_t count,
                const auto& value_at) {
    double sum = 0;
    double weights = 0;
    position = std::clamp(position, 0.0, static_cast<double>(count));
    const double width = std::max(step, 1.0);
    for (auto i = std::max<std::int64_t>(std::llround(position - 2 * width) - 1, 0);
         i < std::min<std::int64_t>(std::llround(position + 2 * width) + 1, count); ++i) {
        const double d = std::abs(static_cast<double>(i) + 0.5 - position) / width;
        const double weight = kind == Antialias::linear ? std::max(1 - d, 0.0)
                              : d <= 1                  ? 1.5 * d * d * d - 2.5 * d * d + 1
                              : d < 2                   ? -0.5 * d * d * d + 2.5 * d * d - 4 * d + 2
                                                        : 0;
        sum += weight != 0 ? weight * value_at(i) : 0;
        weights += weight;
    }
    return sum / weights;
}

std::vector<Matrix> matrices_of(const Placements& given, Fit fit, double aspect) {
    std::vector<Matrix> matrices;
    for (auto rest = std::span(given.rects.data); !rest.empty(); rest = rest.subspan(5)) {
        matrices.push_back(matrix_of({rest[0], rest[1], rest[2], rest[3], rest[4]}, fit, aspect));
    }
    for (auto rest = std::span(given.boxes.data); !rest.empty(); rest = rest.subspan(4)) {
        matrices.push_back(matrix_of({(rest[0] + rest[2]) / 2, (rest[1] + rest[3]) / 2,
                                      rest[2] - rest[0], rest[3] - rest[1], 0},
                                     fit, aspect));
    }
    for (auto rest = std::span(given.matrices.data); !rest.empty();) {
        const auto& shape = given.matrices.shape;
        const auto numbers = rest.first(static_cast<std::size_t>(3 * shape[shape.rank() - 2]));
        Matrix matrix{0, 0, 0, 0, 0, 0, 0, 0, 1};
        std::copy(numbers.begin(), numbers.end(), matrix.begin());
        matrices.push_back(are_finite(matrix) ? matrix : Matrix{});
        rest = rest.subspan(numbers.size());
    }
    return matrices;
}

/// Adds up the pixels and fills that one element of the result blends.
class Blend {
public:
    Blend(const Elements& x, const WarpOptions& options, std::int64_t image, std::int64_t channel)
        : x_(x), options_(options), image_(image), channel_(channel) {}

    void add_fill() {
        add(1, [&](std::int64_t c) {
            const auto& fill = options_.fill;
            return fill.empty() ? 0 : fill[static_cast<std::size_t>(c) % fill.size()];
        });
    }

    void add_sample(double x, double y) {
        const auto width = static_cast<double>(x_.size(axis::w));
        const auto height = static_cast<double>(x_.size(axis::h));
        if (is_outside(x, y)) {
            add_fill();
            return;
        }
        x = std::clamp(options_.nearest ? std::floor(x) : x - 0.5, 0.0, width - 1);
        y = std::clamp(options_.nearest ? std::floor(y) : y - 0.5, 0.0, height - 1);
        for (const double row : {std::floor(y), std::floor(y) + 1}) {
            for (const double column : {std::floor(x), std::floor(x) + 1}) {
                add((1 - std::abs(x - column)) * (1 - std::abs(y - row)), [&](std::int64_t c) {
                    return x_[{image_, 0, std::llround(row), std::llround(column), c}];
                });
            }
        }
    }

    /// In place of any other sample. `steps` are the sides of the result's pixel.
    void resample(double x, double y, std::array<double, 2> steps, bool saturates) {
        if (is_outside(x, y)) {
            add_fill();
            return;
        }
        const auto alpha = x_.size(axis::c) - 1;
        const auto held = [&](double value) {
            return saturates ? std::clamp(value, 0.0, 255.0) : value;
        };
        const auto mean_of = [&](const auto& value_at) {
            return held(
                filtered(options_.antialias, y, steps[1], x_.size(axis::h), [&](std::int64_t row) {
                    return held(
                        filtered(options_.antialias, x, steps[0], x_.size(axis::w),
                                 [&](std::int64_t column) { return value_at(row, column); }));
                }));
        };
        const auto weight_at = [&](std::int64_t row, std::int64_t column) {
            return options_.alpha && channel_ != alpha ? x_[{image_, 0, row, column, alpha}] : 1;
        };
        weight_ = options_.alpha ? mean_of(weight_at) : 1;
        sum_ = mean_of([&](std::int64_t row, std::int64_t column) {
            const double weight = weight_at(row, column);
            return weight > 0 ? weight * x_[{image_, 0, row, column, channel_}] : 0;
        });
    }

    double mean() const { return weight_ > 0 ? sum_ / weight_ : 0; }

private:
    bool is_outside(double x, double y) const {
        return options_.border != Border::edge &&
               (x < 0 || y < 0 || x > static_cast<double>(x_.size(axis::w)) ||
                y > static_cast<double>(x_.size(axis::h)));
    }

    void add(double weight, const auto& in_channel) {
        const auto alpha = x_.size(axis::c) - 1;
        if (weight > 0 && options_.alpha && channel_ != alpha) {
            weight *= in_channel(alpha);
        }
        if (weight > 0) {
            sum_ += weight * in_channel(channel_);
            weight_ += weight;
        }
    }

    const Elements& x_;
    const WarpOptions& options_;
    std::int64_t image_;
    std::int64_t channel_;
    double sum_ = 0;
    double weight_ = 0;
};

} // namespace

Values warp(const Values& x, const WarpOptions& options, const Placements& placements,
            double nudge) {
    const Elements input(x);
    auto extent = extent_of(x.shape);
    const auto width = static_cast<double>(extent[axis::w]);
    const auto height = static_cast<double>(extent[axis::h]);
    const auto rows = static_cast<double>(extent[axis::h] = pick(options.size, 0, 1));
    const auto columns = static_cast<double>(extent[axis::w] = pick(options.size, 1, 1));
    auto matrices = matrices_of(placements, options.fit, columns / rows);
    const bool is_whole = matrices.empty();
    auto layout = x.shape.layout();
    if (is_whole) {
        matrices = {options.fit == Fit::letterbox
                        ? letterbox_of(width, height, columns, rows)
                        : matrix_of({width / 2, height / 2, width, height, 0}, options.fit,
                                    columns / rows)};
    } else {
        extent[axis::n] = std::ssize(matrices);
        layout = name_of(layout).ends_with("chw") ? Layout::nchw : Layout::nhwc;
    }
    // Whole numbers decide there, and a pixel's edge belongs to the pixel after it.
    nudge = is_whole && options.nearest &&
                    (options.fit == Fit::stretch || options.fit == Fit::letterbox)
                ? 1e-9
                : nudge;
    const auto dtype = options.out_dtype.value_or(x.dtype);
    const PoolOptions conversion{
        .clamp = options.clamp, .scale = options.scale, .offset = options.offset};
    return tabulated(shape_of(extent, layout), dtype, [&](const Extent& at) {
        const auto& m = matrices[is_whole ? 0 : static_cast<std::size_t>(at[axis::n])];
        Blend blend(input, options, is_whole ? at[axis::n] : 0, at[axis::c]);
        for (int sample = 0; sample < options.samples * options.samples; ++sample) {
            const auto [down, across] = std::div(sample, options.samples);
            const double u =
                (static_cast<double>(at[axis::w]) + (across + 0.5) / options.samples) / columns;
            const double v =
                (static_cast<double>(at[axis::h]) + (down + 0.5) / options.samples) / rows;
            if (options.antialias != Antialias::none) {
                blend.resample(m[0] * u + m[2] + nudge, m[4] * v + m[5] + nudge,
                               {m[0] / columns, m[4] / rows},
                               x.dtype == DType::u8 && !options.alpha);
            } else if (const double divisor = m[6] * u + m[7] * v + m[8]; divisor > 0) {
                blend.add_sample((m[0] * u + m[1] * v + m[2]) / divisor + nudge,
                                 (m[3] * u + m[4] * v + m[5]) / divisor + nudge);
            } else {
                blend.add_fill();
            }
        }
        return converted(blend.mean(), dtype, conversion, at[axis::c]);
    });
}

} // namespace test::reference
