#include "support/trials.hpp"

#include "plan/operators/planner.hpp"
#include "reference/views.hpp"
#include "support/forcing.hpp"

#include <cmath>

namespace test {

using namespace fragpool;

namespace {

float any_real(Random& random, float low, float high) {
    return low + (high - low) * static_cast<float>(random.between(0, 999'983)) / 999'983;
}

void add_region(Random& random, Feature feature, Trial& trial) {
    auto& options = trial.options;
    const Sizes size = random.window(trial.shape.rank() - 2, 5).window;
    switch (feature) {
    case Feature::border:
        options = random.window(trial.shape.rank() - 2, random.among({4, 12}));
        options.border = static_cast<Border>(random.between(1, 5));
        options.fill = options.border == Border::constant
                           ? random.among<Reals>({{}, 300, {-1.5F, 2}})
                           : Reals{};
        return;
    case Feature::taps:
        add_region(random, Feature::border, trial);
        if (random.one_in(2)) {
            options.border = Border::none;
            options.fill = {};
        }
        if (random.one_in(3)) {
            options.sigma = random.among({1.5F, 4.0F});
        } else {
            add_taps(random, trial);
        }
        return;
    case Feature::disk:
        options = {.window = 2 * random.between(1, 9) + 1,
                   .stride = random.among({1, 1, 2, 3}),
                   .disk = true};
        options.pad = random.one_in(2)
                          ? Padding::same()
                          : Padding::uneven(random.between(0, 9), random.between(0, 9));
        return;
    case Feature::area: options = {.size = size, .sampling = Sampling::area}; return;
    case Feature::bilinear:
        options = {.size = size,
                   .sampling = static_cast<Sampling>(random.between(3, 4)),
                   .samples = random.among({0, 0, 1, 2, 11})};
        options.boxes = random.one_in(3) ? std::nullopt : std::optional(random.between(1, 9));
        return;
    case Feature::boxes:
        options = {.size = size,
                   .boxes = random.between(1, 9),
                   .sampling = static_cast<Sampling>(random.between(0, 2))};
        options.box_scale = random.among<Reals>({{}, 0.5F, {0.75F, 1.25F}});
        return;
    default: options = random.region(trial.shape, 6);
    }
}

void add_holes(Random& random, PoolOptions& options) {
    options.weighting = static_cast<Weighting>(random.between(0, 3));
    if (options.weighting == Weighting::none || random.one_in(3)) {
        options.skip = random.among({0.0, 0.0, -1.0, std::nan("")});
    }
}

void add_conversion(Random& random, PoolOptions& options) {
    if (random.one_in(4)) {
        options.scale = random.among<Reals>({-0.37F, {0.5F, 3}, {0.1F, 0.2F, 0.3F, 0.4F}});
        options.offset = random.among<Reals>({{}, 7.25F});
    }
    options.out_dtype =
        random.one_in(3) ? std::optional(static_cast<DType>(random.between(0, 5))) : std::nullopt;
    options.clamp = random.one_in(6) ? Clamp{1, 90} : Clamp{};
    options.empty = random.one_in(2) ? std::optional(random.among({9.5, -1e9})) : std::nullopt;
}

Reduction any_reduction(Random& random, Feature feature) {
    const auto first = feature == Feature::statistics ? Reduction::count : Reduction::avg;
    return static_cast<Reduction>(
        random.between(static_cast<int>(first), static_cast<int>(Reduction::percentile)));
}

/// For a feature that is no region, any region: about half of them plain.
Feature region_for(Random& random, Feature feature) {
    return feature < Feature::holes ? feature : static_cast<Feature>(random.between(0, 9));
}

void add_options_of_reduction(Random& random, Reduction reduction, PoolOptions& options) {
    if (reduction == Reduction::percentile) {
        options.percent = static_cast<double>(random.between(0, 100'000)) / 1000;
    }
    if (reduction == Reduction::max && random.one_in(2)) {
        options.indices = any_index_kind(random, options);
        options.ties = random.among({Ties::first, Ties::last});
    }
}

Trial any_candidate(Random& random, Feature feature) {
    Trial trial{any_reduction(random, feature)};
    trial.shape = any_shape(random, 7);
    trial.dtype = static_cast<DType>(random.between(0, static_cast<int>(DType::i32)));
    add_region(random, region_for(random, feature), trial);
    if (feature == Feature::holes || random.one_in(4)) {
        add_holes(random, trial.options);
    }
    add_conversion(random, trial.options);
    add_options_of_reduction(random, trial.reduction, trial.options);
    return trial;
}

} // namespace

void add_taps(Random& random, Trial& trial) {
    const auto& window = trial.options.window;
    for (const auto length : window) {
        std::vector<float> weights;
        while (std::ssize(weights) < length) {
            weights.push_back(
                static_cast<float>(random.between(trial.reduction == Reduction::sum ? -2 : 0, 3)) /
                8);
        }
        weights.at(static_cast<std::size_t>(random.between(0, length - 1))) = 0.25F;
        trial.options.taps.emplace_back(weights);
    }
}

Trial any_trial(Random& random, Feature feature, const plan::CostModel& model) {
    for (;;) {
        auto trial = any_candidate(random, feature);
        const PoolRequest request{trial.reduction, trial.options};
        if (check(request) && plan::make_plan(request, {{trial.shape, trial.dtype}}, model)) {
            return trial;
        }
    }
}

Values any_boxes(Random& random, const Trial& trial) {
    const auto extent = extent_of(trial.shape);
    const std::int64_t columns = extent[axis::n] > 1 || random.one_in(2) ? 5 : 4;
    Values boxes{{*trial.options.boxes, columns}, DType::f32, {}};
    for (std::int64_t box = 0; box < *trial.options.boxes; ++box) {
        if (columns == 5) {
            boxes.data.push_back(static_cast<double>(random.between(0, extent[axis::n] - 1)));
        }
        for (const auto& [from, to] : {std::pair{-0.3F, 0.6F}, {0.5F, 1.3F}}) {
            for (const Axis a : {axis::w, axis::h}) {
                boxes.data.push_back(any_real(random, from, to) * static_cast<float>(extent[a]));
            }
        }
        if (random.one_in(5)) {
            boxes.data.end()[-random.between(1, columns)] =
                random.among<double>({NAN, HUGE_VAL, -4e9, 0.5, -1, 70000});
        }
    }
    return boxes;
}

double largest_of(DType dtype) {
    return is_float(dtype) ? 2 : std::ldexp(1, 8 * static_cast<int>(size_of(dtype)));
}

Tolerance tolerance_of(const Trial& trial, const Values& x, DType result) {
    const auto& options = trial.options;
    const auto reduction = trial.reduction;
    const bool picks = reduction == Reduction::max || reduction == Reduction::min ||
                       reduction >= Reduction::median;
    const bool is_whole = reduction == Reduction::count ||
                          (reduction == Reduction::avg && !is_float(x.dtype) && !is_float(result));
    const bool has_fractions = options.sampling >= Sampling::area ||
                               options.weighting >= Weighting::weights ||
                               (!options.taps.empty() || !options.sigma.empty());
    if ((picks || is_whole) && !has_fractions && options.scale.empty()) {
        return {};
    }
    const double largest = largest_of(x.dtype);
    const double terms = reduction == Reduction::sum ? 25 : 1;
    const double position_error = options.boxes || options.sampling > Sampling::area ? 5 : 1;
    return {result == DType::f16 ? 1e-3 : 1e-4,
            (is_float(result) ? 0 : 1) + 3e-6 * largest * terms * position_error};
}

std::vector<Reduction> any_statistics(Random& random) {
    using enum Reduction;
    std::vector<Reduction> of;
    const auto odds = random.among({1, 2, 3});
    for (const auto statistic : {count, min, max, sum, avg, rms, var, std}) {
        if (random.one_in(odds) || (of.empty() && statistic == std)) {
            of.insert(of.begin() + random.between(0, ::std::ssize(of)), statistic);
        }
    }
    return of;
}

Values any_predictions(Random& random, const Shape& shape, bool is_awkward) {
    return reference::tabulated(shape, DType::f32, [&](const Extent& at) {
        if (is_awkward && random.one_in(30)) {
            return random.among<double>({NAN, HUGE_VAL, -HUGE_VAL, -5});
        }
        return at[axis::c] < 4
                   ? static_cast<double>(random.between(0, 12) + (at[axis::c] < 2 ? 0 : 8))
                   : static_cast<double>(random.between(-20, 200)) / 256;
    });
}

Values any_input(Random& random, const Trial& trial) {
    const auto& options = trial.options;
    // An infinity would hide the rest of a sum, and a fraction's edge could go either way.
    const bool may_be_awkward =
        options.sampling < Sampling::area && options.weighting != Weighting::alpha;
    auto x = may_be_awkward && random.one_in(3) ? random.awkward_values(trial.shape, trial.dtype)
                                                : random.values(trial.shape, trial.dtype);
    const double hole = options.skip.value_or(0.5);
    const bool is_held = is_float(x.dtype) ? options.skip.has_value() : hole == 0;
    for (auto& value : x.data) {
        value = is_held && !random.one_in(3) ? hole : value;
    }
    return x;
}

Values any_mask(Random& random, const Trial& trial, std::optional<DType> dtype) {
    auto extent = extent_of(trial.shape);
    extent[axis::c] = random.among<std::int64_t>({1, extent[axis::c]});
    auto mask = random.values(shape_of(extent, trial.shape.layout()),
                              dtype ? *dtype : static_cast<DType>(random.between(0, 6)));
    const auto odds = random.among({2, 8});
    for (auto& value : mask.data) {
        value =
            random.one_in(odds) ? (mask.dtype == DType::i32 ? std::fmod(value, 1000) : value) : 0;
    }
    return mask;
}

} // namespace test
