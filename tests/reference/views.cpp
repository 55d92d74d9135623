#include "reference/views.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace test::reference {

using namespace fragpool;

Elements::Elements(const Values& values)
    : values_(values), extent_(extent_of(values.shape)),
      steps_(row_major_steps(extent_, axes_of(values.shape.layout()))) {}

std::size_t Elements::index(const Extent& at) const {
    return static_cast<std::size_t>(
        std::inner_product(at.begin(), at.end(), steps_.begin(), std::int64_t{0}));
}

Values tabulated(const Shape& shape, DType dtype,
                 const std::function<double(const Extent&)>& element) {
    Values result{shape, dtype, {}};
    const auto axes = axes_of(shape.layout());
    const auto extent = extent_of(shape);
    Extent at{};
    for (auto left = shape.elements(); left > 0; --left) {
        result.data.push_back(element(at));
        for (auto a = axes.rbegin(); a != axes.rend() && ++at[*a] == extent[*a]; ++a) {
            at[*a] = 0;
        }
    }
    return result;
}

Values turned(const Values& x, int degrees) {
    if (degrees == 0) {
        return x;
    }
    const Elements before(x);
    auto extent = extent_of(x.shape);
    std::swap(extent[axis::h], extent[axis::w]);
    const auto quarter =
        tabulated(shape_of(extent, x.shape.layout()), x.dtype, [&](const Extent& at) {
            return before[{at[axis::n], 0, before.size(axis::h) - 1 - at[axis::w], at[axis::h],
                           at[axis::c]}];
        });
    return turned(quarter, degrees - 90);
}

Values mirrored(const Values& x) {
    const Elements before(x);
    return tabulated(x.shape, x.dtype, [&](Extent at) {
        at[axis::w] = before.size(axis::w) - 1 - at[axis::w];
        return before[at];
    });
}

Values with_channels(const Values& x, const std::vector<std::int64_t>& channels) {
    const Elements before(x);
    auto extent = extent_of(x.shape);
    extent[axis::c] = std::ssize(channels);
    return tabulated(shape_of(extent, x.shape.layout()), x.dtype, [&](Extent at) {
        at[axis::c] = channels[static_cast<std::size_t>(at[axis::c])];
        return before[at];
    });
}

Values in_layout(const Values& x, Layout layout) {
    const Elements before(x);
    return tabulated(shape_of(extent_of(x.shape), layout), x.dtype,
                     [&](const Extent& at) { return before[at]; });
}

namespace {

double red_share(YuvMatrix matrix) {
    return std::array{0.299, 0.2126, 0.2627}.at(static_cast<std::size_t>(matrix));
}

double blue_share(YuvMatrix matrix) {
    return std::array{0.114, 0.0722, 0.0593}.at(static_cast<std::size_t>(matrix));
}

} // namespace

Values rgb_of(YuvFormat format, const std::vector<Values>& planes, const YuvOptions& options) {
    const bool is_packed = planes.size() == 1;
    const auto& shape = planes[0].shape;
    const auto width = is_packed ? shape[1] * shape[2] / 2 : shape[1];
    const auto codes_at = [&](std::int64_t y, std::int64_t x) {
        const auto code = [&](std::size_t plane, std::int64_t index) {
            return planes[plane].data[static_cast<std::size_t>(index)];
        };
        const auto pixel = y * width + x;
        const auto pair = pixel / 2 * 4;
        const auto sample = y / 2 * ((width + 1) / 2) + x / 2;
        switch (format) {
        case YuvFormat::nv12:
            return std::array{code(0, pixel), code(1, 2 * sample), code(1, 2 * sample + 1)};
        case YuvFormat::nv21:
            return std::array{code(0, pixel), code(1, 2 * sample + 1), code(1, 2 * sample)};
        case YuvFormat::i420: return std::array{code(0, pixel), code(1, sample), code(2, sample)};
        case YuvFormat::yv12: return std::array{code(0, pixel), code(2, sample), code(1, sample)};
        case YuvFormat::yuyv:
            return std::array{code(0, 2 * pixel), code(0, pair + 1), code(0, pair + 3)};
        default: return std::array{code(0, 2 * pixel + 1), code(0, pair), code(0, pair + 2)};
        }
    };
    const double kr = red_share(options.matrix);
    const double kb = blue_share(options.matrix);

    const bool is_full = options.range == YuvRange::full;
    return tabulated({shape[0], width, 3}, DType::u8, [&](const Extent& at) {
        const auto [y, u, v] = codes_at(at[axis::h], at[axis::w]);
        const double luma = is_full ? y : (y - 16) * 255 / 219;
        const double gain = is_full ? 1 : 255.0 / 224;
        const double red = luma + 2 * (1 - kr) * (v - 128) * gain;
        const double blue = luma + 2 * (1 - kb) * (u - 128) * gain;
        const std::array rgb{red, (luma - kr * red - kb * blue) / (1 - kr - kb), blue};
        return std::clamp(rgb.at(static_cast<std::size_t>(at[axis::c])), 0.0, 255.0);
    });
}

std::vector<Values> planes_of(YuvFormat format, const Values& rgb, const YuvOptions& options) {
    const double kr = red_share(options.matrix);
    const double kb = blue_share(options.matrix);
    const bool is_full = options.range == YuvRange::full;
    const Elements pixels(rgb);
    const auto grey = [&](std::int64_t y, std::int64_t x) {
        return kr * pixels[{0, 0, y, x, 0}] + (1 - kr - kb) * pixels[{0, 0, y, x, 1}] +
               kb * pixels[{0, 0, y, x, 2}];
    };
    const auto luma = tabulated({rgb.shape[0], rgb.shape[1], 1}, DType::u8, [&](const Extent& at) {
        return grey(at[axis::h], at[axis::w]) * (is_full ? 1 : 219.0 / 255) + (is_full ? 0 : 16);
    });
    const bool is_v_first = format == YuvFormat::nv21 || format == YuvFormat::yv12;
    const auto chroma = tabulated(
        {(rgb.shape[0] + 1) / 2, (rgb.shape[1] + 1) / 2, 2}, DType::u8, [&](const Extent& at) {
            const bool is_v = (at[axis::c] == 0) == is_v_first;
            double sum = 0;
            int count = 0;
            for (auto y = 2 * at[axis::h]; y < std::min(2 * at[axis::h] + 2, rgb.shape[0]); ++y) {
                for (auto x = 2 * at[axis::w]; x < std::min(2 * at[axis::w] + 2, rgb.shape[1]);
                     ++x, ++count) {
                    sum += (pixels[{0, 0, y, x, is_v ? 0 : 2}] - grey(y, x)) /
                           (2 * (1 - (is_v ? kr : kb)));
                }
            }
            return std::min(255.0, 128 + sum / count * (is_full ? 1 : 224.0 / 255));
        });
    return format <= YuvFormat::nv21
               ? std::vector{luma, chroma}
               : std::vector{luma, with_channels(chroma, {0}), with_channels(chroma, {1})};
}

Values rounded(Values values) {
    for (auto& value : values.data) {
        value = std::round(value);
    }
    return values;
}

} // namespace test::reference
