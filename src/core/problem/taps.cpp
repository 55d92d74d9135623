#include "core/problem/taps.hpp"

#include "core/error.hpp"

#include <cmath>
#include <numeric>

namespace fragpool {
namespace {

/// The spatial axes are the last before `c`.
std::size_t place_of(Axis a, std::size_t count) {
    return count == 1 ? 0 : a + count - axis::c;
}

/// Relative to its greatest weight, so that a tiny sigma leaves that.
std::vector<double> gaussian(std::int64_t length, double sigma) {
    const double nearest = length % 2 == 0 ? 0.5 : 0;
    std::vector<double> weights;
    for (std::int64_t tap = 0; tap < length; ++tap) {
        const double away = static_cast<double>(2 * tap - (length - 1)) / 2;
        weights.push_back(std::exp((nearest * nearest - away * away) / (2 * sigma * sigma)));
    }
    return weights;
}

} // namespace

Result<void> check_taps(const Settings& settings, Layout layout, const Windows& windows) {
    constexpr std::int64_t most_taps = 255;
    const auto spatial = spatial_axes_of(layout);
    const auto name = spell(settings.taps.empty() ? "sigma" : "taps");
    const auto count = settings.taps.size() + settings.sigma.size();
    if (count > 1 && count != spatial.size()) {
        return invalid("{} is for {} axes, but layout {} has {} spatial ones", name, count,
                       name_of(layout), spatial.size());
    }
    for (const Axis a : spatial) {
        const auto length = windows[a]->taps;
        if (length > most_taps) {
            return fail(ErrorCode::too_large, "{} needs a {} of at most {} taps, not {}", name,
                        spell("window"), most_taps, length);
        }
        if (const auto& taps = settings.taps;
            !taps.empty() && std::ssize(taps[place_of(a, count)]) != length) {
            return invalid("{} has {} weights for axis {}, whose window has {} taps", name,
                           taps[place_of(a, count)].size(), axis::letter(a), length);
        }
    }
    return {};
}

std::vector<float> weights_on(Axis a, std::int64_t length, const Settings& settings,
                              bool averages) {
    std::vector<double> weights;
    if (settings.taps.empty()) {
        weights = gaussian(length, settings.sigma[place_of(a, settings.sigma.size())]);
    } else {
        const auto& given = settings.taps[place_of(a, settings.taps.size())];
        weights.assign(given.begin(), given.end());
    }
    const double sum = averages || settings.taps.empty()
                           ? std::accumulate(weights.begin(), weights.end(), 0.0)
                           : 1;
    std::vector<float> shares;
    shares.reserve(weights.size());
    for (const double weight : weights) {
        shares.push_back(static_cast<float>(weight / sum));
    }
    return shares;
}

std::vector<Range> fetches_of(std::int64_t taps, const std::optional<Pairs>& pairs) {
    const auto is_lone = [&](std::int64_t tap) {
        return !pairs || tap >= taps || std::abs(2 * tap + 1 - taps) < pairs->lone_taps;
    };
    std::vector<Range> fetches;
    for (std::int64_t tap = 0; tap < taps; tap = fetches.back().end) {
        fetches.push_back({tap, tap + (is_lone(tap) || is_lone(tap + 1) ? 1 : 2)});
    }
    return fetches;
}

Blend blend_for(std::span<const float> weights, const Range& taps) {
    const auto first = weights[static_cast<std::size_t>(taps.begin)];
    const auto second =
        taps.end > taps.begin + 1 ? weights[static_cast<std::size_t>(taps.begin) + 1] : 0;
    const auto share = second > 0 ? std::round(256 * second / (first + second)) / 256 : 0;
    return {static_cast<float>(taps.begin) + share, first, second};
}

} // namespace fragpool
