#include "reference/lines.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace test::reference {

using namespace fragpool;

namespace {

/// One reflection or one turn at a time, until it lies inside.
Int filling(Int i, Int n, Border border) {
    if (i >= 0 && i < n) {
        return i;
    }
    switch (border) {
    case Border::reflect: return n == 1 ? 0 : filling(i < 0 ? -i : 2 * n - 2 - i, n, border);
    case Border::symmetric: return filling(i < 0 ? -1 - i : 2 * n - 1 - i, n, border);
    case Border::wrap: return filling(i < 0 ? i + n : i - n, n, border);
    case Border::constant: return outside;
    default: return i < 0 ? 0 : n - 1;
    }
}

/// Empty if the taps have none.
std::vector<double> weights_of(const PoolOptions& options, std::size_t spatial, Int taps) {
    if (!options.taps.empty()) {
        const auto& list = options.taps[spatial % options.taps.size()];
        return {list.begin(), list.end()};
    }
    std::vector<double> weights;
    for (Int t = 0; t < taps && !options.sigma.empty(); ++t) {
        const double away = static_cast<double>(2 * t + 1 - taps) / 2 /
                            options.sigma[spatial % options.sigma.size()];
        weights.push_back(std::exp(-away * away / 2));
    }
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (auto& weight : weights) {
        weight /= sum;
    }
    return weights;
}

Line whole_pixels(Int n, Int first, Int end) {
    Line line{{}, first, end - first, end - first};
    for (Int i = std::max<Int>(first, 0); i < std::min(end, n); ++i) {
        line.real.push_back(i);
    }
    return line;
}

Line overlaps(Int n, double begin, double end) {
    auto line = whole_pixels(n, std::llround(std::floor(begin)), std::llround(std::ceil(end)));
    for (const auto pixel : line.real) {
        const auto left = static_cast<double>(pixel);
        line.shares.push_back(std::min(left + 1, end) - std::max(left, begin));
    }
    return line;
}

Line interpolated(Int n, double begin, double size, int samples) {
    const auto last = static_cast<double>(n - 1);
    std::map<Int, double> shares;
    for (int i = 0; i < samples; ++i) {
        const double at = begin + (i + 0.5) * size / samples;
        if (at >= -1 && at <= last + 1) {
            double left = 0;
            const double past = std::modf(std::clamp(at, 0.0, last), &left);
            shares[std::llround(left)] += (1 - past) / samples;
            shares[std::llround(left) + 1] += past / samples;
        }
    }
    Line line;
    for (const auto& [pixel, share] : shares) {
        if (share > 0) {
            line.real.push_back(pixel);
            line.shares.push_back(share);
        }
    }
    return line;
}

} // namespace

Int pick(const Sizes& sizes, std::size_t spatial, Int fallback) {
    return sizes.empty() ? fallback : sizes[sizes.size() == 1 ? 0 : spatial];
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

    const auto weights = weights_of(options, spatial, k);
    std::vector<Line> lines;
    for (Int o = 0; o < count; ++o) {
        Line line{{}, o * s - a, e, 0};
        for (Int i = line.start; i < line.start + e; i += d) {
            line.padded_count += i < n + b ? 1 : 0;
            if (i >= 0 && i < n) {
                line.real.push_back(i);
            } else if (options.border != Border::none && i < n + b) {
                line.real.push_back(filling(i, n, options.border));
            }
            if (!weights.empty() && line.shares.size() < line.real.size()) {
                line.shares.push_back(weights[static_cast<std::size_t>((i - line.start) / d)]);
            }
        }
        lines.push_back(line);
    }
    return lines;
}

std::vector<Line> bins(Int n, Int m, double low, double high, Sampling sampling, int samples) {
    const bool rounded = sampling == Sampling::rounded;
    const Int first = std::llround(rounded ? low : std::floor(low));
    const Int count =
        std::max<Int>(std::llround(rounded ? std::round(high) + 1 : std::ceil(high)) - first, 1);
    const double size = std::max(high - low, sampling == Sampling::bilinear_legacy ? 1.0 : 0.0);
    const auto parts = static_cast<double>(m);
    const auto edge = [&](Int o) { return low + static_cast<double>(o) * size / parts; };

    std::vector<Line> lines;
    for (Int o = 0; o < m; ++o) {
        if (rounded || sampling == Sampling::cells) {
            lines.push_back(
                whole_pixels(n, first + o * count / m, first + ((o + 1) * count + m - 1) / m));
        } else if (sampling == Sampling::area) {
            lines.push_back(overlaps(n, edge(o), edge(o + 1)));
        } else {
            lines.push_back(
                interpolated(n, edge(o) - (sampling == Sampling::bilinear ? 0.5 : 0), size / parts,
                             samples > 0 ? samples : static_cast<int>(std::ceil(size / parts))));
        }
    }
    return lines;
}

} // namespace test::reference
