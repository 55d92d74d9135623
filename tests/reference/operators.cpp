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

double accumulate(Reduction reduction, const Values& x, const Box& box,
                  const PoolOptions& options) {
    const bool powers = reduction == Reduction::rms || reduction == Reduction::lp;
    const double p = options.p.value_or(2);
    long double sum = 0;
    for (const auto& tap : box.taps) {
        const long double value = x.data[tap.element];
        sum += powers ? std::pow(std::abs(value), p) : value;
    }
    sum /= reduction == Reduction::avg || reduction == Reduction::rms ? divisor(box, options) : 1;
    return static_cast<double>(powers ? std::pow(sum, 1 / p) : sum);
}

double finish(double value, DType dtype, const Clamp& clamp) {
    if (is_float(dtype)) {
        return nearest(std::clamp<double>(value, clamp.lo, clamp.hi), dtype);
    }
    return std::clamp<double>(std::round(value), std::ceil(clamp.lo), std::floor(clamp.hi));
}

Values zeros(const Shape& shape, DType dtype) {
    return {shape, dtype, std::vector<double>(static_cast<std::size_t>(shape.elements()))};
}

} // namespace

DType pooled_dtype(Reduction reduction, DType input, const PoolOptions& options) {
    const bool keeps_dtype = is_float(input) || selects(reduction) || reduction == Reduction::avg;
    return options.out_dtype.value_or(keeps_dtype ? input : DType::f32);
}

Element pool_one(Reduction reduction, const Values& x, const Box& box, const PoolOptions& options) {
    const auto best = winner(reduction, x, box, options.ties);
    const double value =
        selects(reduction) ? x.data[best.element] : accumulate(reduction, x, box, options);
    return {finish(value, pooled_dtype(reduction, x.dtype, options), options.clamp), best.index};
}

Pooled pool(Reduction reduction, const Values& x, const PoolOptions& options) {
    const auto regions = geometry(x.shape, options).value();
    Pooled pooled{{regions.output, pooled_dtype(reduction, x.dtype, options), {}},
                  {regions.output, DType::i32, {}}};
    for (std::size_t o = 0; o < regions.boxes(); ++o) {
        const auto [value, index] = pool_one(reduction, x, regions.box(o), options);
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
