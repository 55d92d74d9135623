#include "reference/operators.hpp"

#include <algorithm>
#include <cmath>

namespace test::reference {
namespace {

using namespace fragpool;

bool selects(Reduction reduction) {
    return reduction == Reduction::max || reduction == Reduction::min;
}

Tap winner(Reduction reduction, const Values& x, const Box& box, Ties ties) {
    const auto beats = [&](const Tap& a, const Tap& b) {
        const double ours = x.data[a.element];
        const double theirs = x.data[b.element];
        return (std::isnan(ours) && !std::isnan(theirs)) ||
               (reduction == Reduction::min ? ours < theirs : ours > theirs);
    };
    Tap best = box.taps.front();
    for (const auto& tap : box.taps) {
        best = (ties == Ties::first ? beats(tap, best) : !beats(best, tap)) ? tap : best;
    }
    return best;
}

double divisor(const Box& box, const PoolOptions& options) {
    return options.count_pad ? box.padded_count : static_cast<double>(box.taps.size());
}

bool ranks(Reduction reduction) {
    return reduction == Reduction::median || reduction == Reduction::percentile;
}

bool is_skipped(const Values& x, std::size_t element, const PoolOptions& options) {
    const double value = x.data[element];
    return options.skip &&
           (std::isnan(*options.skip)
                ? std::isnan(value)
                : value == (is_float(x.dtype) ? nearest(*options.skip, x.dtype) : *options.skip));
}

double weight_of(const Values& x, std::size_t element, const PoolOptions& options,
                 const Values& mask) {
    if (options.weighting == Weighting::none) {
        return 1;
    }
    const auto letters = name_of(x.shape.layout());
    const auto channels = letters.find('c');
    auto at = coordinates(element, x.shape.sizes());
    if (options.weighting == Weighting::alpha) {
        at[channels] = x.shape[channels] - 1;
        const auto alpha = static_cast<std::size_t>(position(x.shape, at, letters));
        return alpha == element ? 1 : is_skipped(x, alpha, options) ? 0 : x.data[alpha];
    }
    if (channels < at.size()) {
        at[channels] %= mask.shape[channels];
    }
    const double value = mask.data[static_cast<std::size_t>(position(mask.shape, at, letters))];
    return options.weighting == Weighting::weights ? value : value != 0 ? 1 : 0;
}

double ranked(const Values& x, const Box& box, double percent) {
    std::vector<double> values;
    for (const auto& tap : box.taps) {
        if (std::isnan(values.emplace_back(x.data[tap.element]))) {
            return NAN;
        }
    }
    std::sort(values.begin(), values.end());
    return values[static_cast<std::size_t>(std::llround(1000 * percent)) * (values.size() - 1) /
                  100'000];
}

double accumulate(Reduction reduction, const Values& x, const Box& box,
                  const PoolOptions& options) {
    const auto sum = [&](auto term) {
        long double total = 0;
        for (const auto& tap : box.taps) {
            total += tap.share * term(static_cast<long double>(x.data[tap.element]));
        }
        return total;
    };
    const auto mass = options.count_pad ? box.padded_count : sum([](long double) { return 1; });
    const auto plain = sum([](long double value) { return value; });
    const auto spread = [&](long double centre) {
        return static_cast<double>(
            sum([&](long double value) { return (value - centre) * (value - centre); }) / mass);
    };
    const long double p = options.p.value_or(2);
    switch (reduction) {
    case Reduction::avg:
        return static_cast<double>(options.sampling >= Sampling::bilinear ? plain : plain / mass);
    case Reduction::count: return static_cast<double>(mass);
    case Reduction::rms: return std::sqrt(spread(0));
    case Reduction::var: return spread(plain / mass);
    case Reduction::std: return std::sqrt(spread(plain / mass));
    case Reduction::lp:
        return static_cast<double>(
            std::pow(sum([&](long double value) { return std::pow(std::abs(value), p); }), 1 / p));
    default: return static_cast<double>(plain);
    }
}

double stored(double value, DType dtype) {
    if (is_float(dtype)) {
        return nearest(value, dtype);
    }
    const double codes = std::ldexp(1, 8 * static_cast<int>(size_of(dtype)));
    const double lowest = dtype == DType::u8 || dtype == DType::u16 ? 0 : -codes / 2;
    return std::isnan(value) ? 0 : std::clamp(std::round(value), lowest, lowest + codes - 1);
}

/// The box's elements and fills as a tensor of their own, and the box in that.
std::pair<Values, Box> with_fill(const Values& x, Box box, const PoolOptions& options,
                                 std::int64_t channel) {
    const auto& fill = options.fill;
    const double given = fill.empty() ? 0 : fill[static_cast<std::size_t>(channel) % fill.size()];
    Values gathered{{std::ssize(box.taps)}, x.dtype, {}};
    for (auto& tap : box.taps) {
        gathered.data.push_back(tap.is_fill ? stored(given, x.dtype) : x.data[tap.element]);
        tap = {gathered.data.size() - 1, tap.index, tap.share};
    }
    return {gathered, box};
}

Values zeros(const Shape& shape, DType dtype) {
    return {shape, dtype, std::vector<double>(static_cast<std::size_t>(shape.elements()))};
}

} // namespace

double converted(double value, DType dtype, const PoolOptions& options, std::int64_t channel) {
    const auto of_channel = [&](const Reals& reals, float fallback) {
        return reals.empty() ? fallback : reals[static_cast<std::size_t>(channel) % reals.size()];
    };
    value = value * of_channel(options.scale, 1) + of_channel(options.offset, 0);
    const auto [lo, hi] = options.clamp;
    return stored(is_float(dtype) ? std::clamp<double>(value, lo, hi)
                                  : std::clamp<double>(value, std::ceil(lo), std::floor(hi)),
                  dtype);
}

Box admitted(Box box, const Values& x, const PoolOptions& options, const Values& mask) {
    for (auto& tap : box.taps) {
        const double weight =
            is_skipped(x, tap.element, options) ? 0 : weight_of(x, tap.element, options, mask);
        tap.share = weight > 0 ? tap.share * weight : 0;
    }
    std::erase_if(box.taps, [](const Tap& tap) { return tap.share == 0; });
    return box;
}

DType pooled_dtype(Reduction reduction, DType input, const PoolOptions& options) {
    const bool keeps_dtype =
        is_float(input) || selects(reduction) || ranks(reduction) || reduction == Reduction::avg;
    return options.out_dtype.value_or(keeps_dtype && reduction != Reduction::count ? input
                                                                                   : DType::f32);
}

std::int64_t channel_of(const Shape& shape, std::size_t element) {
    return position(shape, coordinates(element, shape.sizes()), "c");
}

Element pool_one(Reduction reduction, const Values& x, const Box& box, const PoolOptions& options,
                 const Extras& extras, std::int64_t channel) {
    if (std::any_of(box.taps.begin(), box.taps.end(), [](const Tap& tap) { return tap.is_fill; })) {
        const auto [gathered, own] = with_fill(x, box, options, channel);
        return pool_one(reduction, gathered, own, options, extras, channel);
    }
    const auto dtype = pooled_dtype(reduction, x.dtype, options);
    const auto taken = admitted(box, x, options, extras.mask);
    const bool is_empty = options.sampling >= Sampling::bilinear ? box.is_void : taken.taps.empty();
    if (is_empty && reduction != Reduction::count) {
        return {stored(options.empty.value_or(options.skip.value_or(0)), dtype), -1};
    }
    if (selects(reduction)) {
        const auto best = winner(reduction, x, taken, options.ties);
        return {converted(x.data[best.element], dtype, options, channel), best.index};
    }
    const double value = ranks(reduction) ? ranked(x, taken, options.percent.value_or(50))
                                          : accumulate(reduction, x, taken, options);
    return {converted(value, dtype, options, channel), -1};
}

Pooled pool(Reduction reduction, const Values& x, const PoolOptions& options,
            const Extras& extras) {
    const auto regions = geometry(x.shape, options, extras.boxes).value();
    Pooled pooled{{regions.output, pooled_dtype(reduction, x.dtype, options), {}},
                  {regions.output, DType::i32, {}}};
    for (std::size_t o = 0; o < regions.boxes(); ++o) {
        const auto [value, index] =
            pool_one(reduction, x, regions.box(o), options, extras, channel_of(regions.output, o));
        pooled.values.data.push_back(value);
        pooled.indices.data.push_back(static_cast<double>(index));
    }
    return pooled;
}

Values gradient(Reduction reduction, const Values& x, const Values& dy,
                const PoolOptions& options) {
    auto dx =
        zeros(x.shape, options.out_dtype.value_or(x.dtype == DType::f16 ? x.dtype : DType::f32));
    const auto regions = geometry(x.shape, options).value();
    for (std::size_t o = 0; o < regions.boxes(); ++o) {
        const auto box = regions.box(o);
        if (selects(reduction)) {
            dx.data[winner(reduction, x, box, options.ties).element] += dy.data[o];
            continue;
        }
        for (const auto& tap : box.taps) {
            dx.data[tap.element] += dy.data[o] / divisor(box, options);
        }
    }
    for (auto& value : dx.data) {
        value = nearest(value, dx.dtype);
    }
    return dx;
}

Values unpool(const Pooled& pooled, const Shape& input, const PoolOptions& options) {
    auto result = zeros(input, pooled.values.dtype);
    const auto regions = geometry(input, options).value();
    for (std::size_t o = 0; o < regions.boxes(); ++o) {
        const auto box = regions.box(o);
        for (const auto& tap : box.taps) {
            if (static_cast<double>(tap.index) == pooled.indices.data[o]) {
                result.data[tap.element] = pooled.values.data[o];
            }
        }
    }
    return result;
}

} // namespace test::reference
