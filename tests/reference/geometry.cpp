#include "reference/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <string>

namespace test::reference {
namespace {

using namespace fragpool;
using Int = std::int64_t;

struct Line {
    std::vector<Int> real;
    Int start = 0;
    Int extent = 1;
    Int padded_count = 1;
};

Int pick(const Sizes& sizes, std::size_t spatial, Int fallback) {
    return sizes.empty() ? fallback : sizes[sizes.size() == 1 ? 0 : spatial];
}

Line run(Int first, Int end) {
    Line line{{}, first, end - first, end - first};
    for (Int i = first; i < end; ++i) {
        line.real.push_back(i);
    }
    return line;
}

std::vector<Line> adaptive(Int n, Int m) {
    std::vector<Line> lines;
    for (Int o = 0; o < m; ++o) {
        lines.push_back(run(o * n / m, ((o + 1) * n + m - 1) / m));
    }
    return lines;
}

std::vector<Line> sliding(Int n, const PoolOptions& options, std::size_t spatial) {
    const Int k = pick(options.window, spatial, 1);
    const Int s = pick(options.stride, spatial, k);
    const Int d = pick(options.dilation, spatial, 1);
    const Int e = (k - 1) * d + 1;
    Int a = pick(options.pad.before, spatial, 0);
    Int b = pick(options.pad.after, spatial, 0);
    // One cell at a time, until the last window that starts inside fits.
    for (bool after = options.pad.mode == Padding::Mode::same;
         options.pad.mode != Padding::Mode::given && (n - 1) / s * s + e > n + a + b;
         after = !after) {
        ++(after ? b : a);
    }

    const double steps = static_cast<double>(n + a + b - e) / static_cast<double>(s);
    const double bias = options.round == Rounding::round ? 0.5 : 0;
    const double rounded =
        options.round == Rounding::ceil ? std::ceil(steps) : std::floor(steps + bias);
    Int count = static_cast<Int>(rounded) + 1;
    count -= rounded > steps && (count - 1) * s - a >= n ? 1 : 0;

    std::vector<Line> lines;
    for (Int o = 0; o < count; ++o) {
        Line line{{}, o * s - a, e, 0};
        for (Int i = line.start; i < line.start + e; i += d) {
            line.padded_count += i < n + b ? 1 : 0;
            if (i >= 0 && i < n) {
                line.real.push_back(i);
            }
        }
        lines.push_back(line);
    }
    return lines;
}

std::vector<std::vector<Line>> lines_by_axis(const Shape& input, const PoolOptions& options) {
    std::vector<std::vector<Line>> axes;
    std::size_t spatial = 0;
    for (const char letter : name_of(input.layout())) {
        const Int n = input[axes.size()];
        const bool windowed = letter != 'n' && letter != 'c' && options.axes.empty();
        if (std::count(options.axes.begin(), options.axes.end(), std::ssize(axes)) > 0 ||
            (windowed && options.global)) {
            axes.push_back({run(0, n)});
        } else if (windowed && options.size.empty()) {
            axes.push_back(sliding(n, options, spatial++));
        } else {
            axes.push_back(adaptive(n, windowed ? pick(options.size, spatial++, n) : n));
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

Box make_box(const Shape& input, const std::vector<const Line*>& lines,
             const std::string& letters) {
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
        for (std::size_t i = 0; i < at.size(); ++i) {
            at[i] = lines[i]->real[static_cast<std::size_t>(at[i])];
            in_window = in_window * lines[i]->extent + at[i] - lines[i]->start;
        }
        box.taps.push_back({static_cast<std::size_t>(position(input, at, name_of(input.layout()))),
                            letters.empty() ? in_window : position(input, at, letters)});
    }
    return box;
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

std::optional<Geometry> geometry(const Shape& input, const PoolOptions& options) {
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
        return make_box(input, lines, letters);
    };
    return Geometry{output, box};
}

} // namespace test::reference
