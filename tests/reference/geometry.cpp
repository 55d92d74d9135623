#include "reference/geometry.hpp"

#include "reference/lines.hpp"

#include <algorithm>
#include <cmath>
#include <string>

namespace test::reference {
namespace {

using namespace fragpool;

std::vector<std::vector<Line>> lines_by_axis(const Shape& input, const PoolOptions& options) {
    std::vector<std::vector<Line>> axes;
    std::size_t spatial = 0;
    for (const char letter : name_of(input.layout())) {
        const Int n = input[axes.size()];
        const bool windowed = letter != 'n' && letter != 'c' && options.axes.empty();
        if (std::count(options.axes.begin(), options.axes.end(), std::ssize(axes)) > 0 ||
            (windowed && options.global)) {
            axes.push_back(bins(n, 1, 0, static_cast<double>(n)));
        } else if (windowed && options.size.empty()) {
            axes.push_back(sliding(n, options, spatial++));
        } else {
            axes.push_back(bins(n, windowed ? pick(options.size, spatial++, n) : n, 0,
                                static_cast<double>(n),
                                windowed ? options.sampling : Sampling::cells, options.samples));
        }
    }
    return axes;
}

std::string counted_letters(const Shape& input, const PoolOptions& options) {
    std::string letters;
    for (std::size_t i = 0; i < input.rank(); ++i) {
        if (std::count(options.axes.begin(), options.axes.end(), static_cast<Int>(i)) > 0) {
            letters += name_of(input.layout())[i];
        }
    }
    const std::vector<std::string> by_kind{"dhw", "dhwc", "ndhwc", "ncdhw", ""};
    const auto kind = static_cast<std::size_t>(options.indices.value_or(IndexKind::plane));
    return letters.empty() ? by_kind[kind] : letters;
}

Box make_box(const Shape& input, const std::vector<const Line*>& lines, const std::string& letters,
             bool disk) {
    Box box{{}, 1};
    std::vector<Int> counts;
    for (const auto* line : lines) {
        counts.push_back(std::ssize(line->real));
        box.padded_count *= static_cast<double>(line->padded_count);
    }
    const Shape taps(counts);
    for (std::size_t t = 0; t < static_cast<std::size_t>(taps.elements()); ++t) {
        auto at = coordinates(t, taps.sizes());
        Int in_window = 0;
        Int radius = 0;
        Int distance_squared = 0;
        double share = 1;
        for (std::size_t i = 0; i < at.size(); ++i) {
            const auto& line = *lines[i];
            share *= line.shares.empty() ? 1 : line.shares[static_cast<std::size_t>(at[i])];
            at[i] = line.real[static_cast<std::size_t>(at[i])];
            in_window = in_window * line.extent + at[i] - line.start;
            radius = std::max(radius, line.extent / 2);
            const Int from_centre = disk ? at[i] - line.start - line.extent / 2 : 0;
            distance_squared += from_centre * from_centre;
        }
        if (!disk || distance_squared <= radius * radius) {
            box.taps.push_back(
                {static_cast<std::size_t>(position(input, at, name_of(input.layout()))),
                 letters.empty() ? in_window : position(input, at, letters), share,
                 std::count(at.begin(), at.end(), outside) > 0});
        }
    }
    return box;
}

/// The bin at `(y, x)` of one row of boxes, in one channel.
Box bin_of_box(const Shape& input, const PoolOptions& options, std::span<const double> row, Int y,
               Int x, Int channel) {
    const auto letters = name_of(input.layout());
    const double image = row.size() == 5 ? row[0] : 0;
    const bool widens =
        options.sampling == Sampling::rounded || options.sampling == Sampling::bilinear_legacy;
    if (!(image >= 0 && image < static_cast<double>(letters[0] == 'n' ? input[0] : 1)) ||
        image != std::floor(image)) {
        return {{}, 0, true};
    }
    std::vector<Line> lines;
    for (const char letter : letters) {
        if (letter == 'n' || letter == 'c') {
            lines.push_back({{letter == 'n' ? static_cast<Int>(image) : channel}});
            continue;
        }
        const std::size_t spatial = letter == 'h' ? 0 : 1;
        const auto& scale = options.box_scale;
        const auto scaled = [&](std::size_t i) {
            return static_cast<float>(row.last(4)[i]) *
                   (scale.empty() ? 1 : scale[spatial % scale.size()]);
        };
        const float low = scaled(1 - spatial);
        const float high = scaled(3 - spatial);
        if (!(std::abs(low) <= 32767 && std::abs(high) <= 32767) || (high <= low && !widens)) {
            return {{}, 0, true};
        }
        lines.push_back(bins(input[lines.size()], pick(options.size, spatial, 1), low, high,
                             options.sampling,
                             options.samples)[static_cast<std::size_t>(letter == 'h' ? y : x)]);
    }
    std::vector<const Line*> pointers(lines.size());
    std::transform(lines.begin(), lines.end(), pointers.begin(),
                   [](const Line& line) { return &line; });
    return make_box(input, pointers, "hw", false);
}

Geometry geometry_of_boxes(const Shape& input, const PoolOptions& options, const Values& boxes) {
    const auto letters = name_of(input.layout());
    const Int channels = letters.find('c') < input.rank() ? input[letters.find('c')] : 1;
    const Int h = pick(options.size, 0, 1);
    const Int w = pick(options.size, 1, 1);
    const auto output = letters.ends_with("chw")
                            ? Shape(Layout::nchw, {boxes.shape[0], channels, h, w})
                            : Shape(Layout::nhwc, {boxes.shape[0], h, w, channels});
    const auto box = [=](std::size_t o) {
        const auto at = coordinates(o, output.sizes());
        const auto columns = static_cast<std::size_t>(boxes.shape[1]);
        return bin_of_box(
            input, options,
            std::span(boxes.data).subspan(static_cast<std::size_t>(at[0]) * columns, columns),
            position(output, at, "h"), position(output, at, "w"), position(output, at, "c"));
    };
    return {output, box};
}

} // namespace

std::vector<Int> coordinates(std::size_t element, const Sizes& sizes) {
    std::vector<Int> at(sizes.size());
    auto rest = static_cast<Int>(element);
    for (auto i = sizes.size(); i-- > 0; rest /= sizes[i]) {
        at[i] = rest % sizes[i];
    }
    return at;
}

Int position(const Shape& shape, const std::vector<Int>& at, std::string_view letters) {
    Int result = 0;
    for (const char letter : letters) {
        if (const auto axis = name_of(shape.layout()).find(letter); axis != std::string::npos) {
            result = result * shape[axis] + at[axis];
        }
    }
    return result;
}

bool fits(const Shape& input, const PoolOptions& options) {
    const auto axes = lines_by_axis(input, options);
    return std::none_of(axes.begin(), axes.end(), [](const auto& lines) {
        const auto hollow = [](const Line& line) { return line.real.empty(); };
        return lines.empty() || std::any_of(lines.begin(), lines.end(), hollow);
    });
}

std::optional<Geometry> geometry(const Shape& input, const PoolOptions& options,
                                 const Values& boxes) {
    if (options.boxes) {
        return geometry_of_boxes(input, options, boxes);
    }
    if (!fits(input, options)) {
        return std::nullopt;
    }
    const auto axes = lines_by_axis(input, options);
    std::vector<Int> sizes;
    sizes.reserve(axes.size());
    for (const auto& lines : axes) {
        sizes.push_back(std::ssize(lines));
    }
    const Shape output{input.layout(), sizes};
    const auto box = [=, letters = counted_letters(input, options)](std::size_t o) {
        std::vector<const Line*> lines;
        for (const auto coordinate : coordinates(o, output.sizes())) {
            lines.push_back(&axes[lines.size()][static_cast<std::size_t>(coordinate)]);
        }
        return make_box(input, lines, letters, options.disk);
    };
    return Geometry{output, box};
}

} // namespace test::reference
