#include "plan/planner.hpp"
#include "support/forcing.hpp"

#include <cmath>

// Seeded pools with many options at once: regions, holes, statistics, conversions and crops.

using namespace fragpool;
using namespace test;

namespace {

enum class Feature { border, disk, area, bilinear, boxes, holes, statistics };

struct Trial {
    Reduction reduction{};
    PoolOptions options{};
    Shape shape{};
    DType dtype{};
};

float any_real(Random& random, float low, float high) {
    return low + (high - low) * static_cast<float>(random.between(0, 999'983)) / 999'983;
}

void add_region(Random& random, Feature feature, Trial& trial) {
    auto& options = trial.options;
    const Sizes size = random.window(trial.shape.rank() - 2, 5).window;
    switch (feature) {
    case Feature::border:
        options = random.window(trial.shape.rank() - 2, random.among({4, 12}));
        options.border = static_cast<Border>(random.between(1, 4));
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

/// Draws until the library accepts one.
Trial any_trial(Random& random, Feature feature, const plan::CostModel& model) {
    for (;;) {
        Trial trial{
            static_cast<Reduction>(random.between(feature == Feature::statistics ? 6 : 0, 10))};
        trial.shape = any_shape(random, 7);
        trial.dtype = static_cast<DType>(random.between(0, 6));
        const bool has_any_region = feature == Feature::holes || feature == Feature::statistics;
        add_region(random, has_any_region ? static_cast<Feature>(random.between(0, 8)) : feature,
                   trial);
        auto& options = trial.options;
        if (feature == Feature::holes || random.one_in(4)) {
            add_holes(random, options);
        }
        add_conversion(random, options);
        if (trial.reduction == Reduction::percentile) {
            options.percent = static_cast<double>(random.between(0, 100'000)) / 1000;
        }
        if (trial.reduction == Reduction::max && random.one_in(2)) {
            options.indices = any_index_kind(random, options);
            options.ties = random.among({Ties::first, Ties::last});
        }
        const plan::PoolRequest request{trial.reduction, options};
        if (plan::check(request) && plan::make_plan(request, trial.shape, trial.dtype, model)) {
            return trial;
        }
    }
}

/// Mostly on the image, some over its edges, and some with any bits at all.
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

Values any_mask(Random& random, const Trial& trial) {
    auto extent = extent_of(trial.shape);
    extent[axis::c] = random.among<std::int64_t>({1, extent[axis::c]});
    auto mask = random.values(shape_of(extent, trial.shape.layout()),
                              static_cast<DType>(random.between(0, 6)));
    const auto odds = random.among({2, 8});
    for (auto& value : mask.data) {
        value =
            random.one_in(odds) ? (mask.dtype == DType::i32 ? std::fmod(value, 1000) : value) : 0;
    }
    return mask;
}

/// Fractions, weights and scales are `f32` arithmetic, whose error goes with the largest element.
Tolerance tolerance_of(const Trial& trial, const Values& x, DType result) {
    const auto& options = trial.options;
    const auto reduction = trial.reduction;
    const bool picks = reduction == Reduction::max || reduction == Reduction::min ||
                       reduction >= Reduction::median;
    const bool is_whole = reduction == Reduction::count ||
                          (reduction == Reduction::avg && !is_float(x.dtype) && !is_float(result));
    const bool has_fractions =
        options.sampling >= Sampling::area || options.weighting >= Weighting::weights;
    if ((picks || is_whole) && !has_fractions && options.scale.empty()) {
        return {};
    }
    const double largest =
        is_float(x.dtype) ? 2 : std::ldexp(1, 8 * static_cast<int>(size_of(x.dtype)));
    const double terms = reduction == Reduction::sum ? 25 : 1;
    const double position_error = options.boxes || options.sampling > Sampling::area ? 5 : 1;
    return {result == DType::f16 ? 1e-3 : 1e-4,
            (is_float(result) ? 0 : 1) + 3e-6 * largest * terms * position_error};
}

/// A tensor that is now and then a crop of a larger one, whose other elements must stay.
class Embedded {
public:
    Embedded(Backend& backend, Random& random, const Values& part) : whole_(part) {
        if (!random.one_in(3)) {
            tensor = around_ = upload(backend, part);
            return;
        }
        auto extent = extent_of(part.shape);
        for (const Axis a : spatial_axes_of(part.shape.layout())) {
            const auto begin = random.between(0, 3);
            ranges_.push_back({begin, begin + extent[a]});
            extent[a] += begin + random.between(0, 3);
        }
        whole_ = random.values(shape_of(extent, part.shape.layout()), part.dtype);
        around_ = upload(backend, whole_);
        tensor = must(around_.crop(ranges_));
        must(backend.refill(tensor, part.dtype, part.bytes()));
    }

    void check(Backend& backend, const Values& expected, Tolerance tolerance = {}) {
        auto next = expected.data.begin();
        for (const auto element : elements_in(whole_.shape, ranges_)) {
            whole_.data[element] = *next++;
        }
        check_equal(download(backend, around_), whole_, tolerance);
    }

    Tensor tensor;

private:
    Values whole_;
    Tensor around_;
    std::vector<Range> ranges_;
};

void check_trial(Backend& backend, Random& random, const Trial& trial) {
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
    reference::Extras extras;
    Bindings bindings{Embedded(backend, random, x).tensor};
    if (options.boxes) {
        bindings.boxes = upload(backend, extras.boxes = any_boxes(random, trial));
    }
    if (options.weighting == Weighting::mask || options.weighting == Weighting::weights) {
        bindings.mask = Embedded(backend, random, extras.mask = any_mask(random, trial)).tensor;
    }
    const auto expected = reference::pool(trial.reduction, x, options, extras);
    Embedded values(backend, random, random.values(expected.values.shape, expected.values.dtype));
    Embedded indices(backend, random, random.values(expected.values.shape, DType::i32));
    bindings.output = values.tensor;
    bindings.indices = options.indices ? indices.tensor : Tensor();

    auto op = must(backend.create_pool(trial.reduction, options));
    run(op, bindings);
    INFO(op.explain().substr(0, std::min<std::size_t>(op.explain().find("GLSL"), 1500)));
    values.check(backend, expected.values, tolerance_of(trial, x, expected.values.dtype));
    if (options.indices) {
        indices.check(backend, expected.indices);
    }
}

void check_feature(Feature feature, std::size_t trials) {
    const std::array<plan::CostModel, 4> models{{
        {.write = 1e9, .loop_batch = 2, .max_unrolled = 8},
        {.write = 0, .loop_batch = 1, .short_axis = 4},
        {.write = 1e9, .loop_batch = 2, .max_taps = 16},
        {.fragment_penalty = 1e6, .loop_batch = 1, .short_axis = 8},
    }};
    auto both = backends();
    auto random = seeded(40 + static_cast<std::uint64_t>(feature));
    for (std::size_t number = 0; number < trials; ++number) {
        auto& backend = both.at(number % 5 == 4 ? 1 : 0);
        const auto scope = must(backend.scope());
        const auto& model = models.at(number % models.size());
        set_cost_model(backend, model);
        const auto trial = any_trial(random, feature, model);
        CAPTURE(number, trial.options.sampling, trial.options.weighting,
                trial.options.skip.value_or(0.5));
        check_trial(backend, random, trial);
    }
}

} // namespace

TEST_CASE("borders agree with the reference") {
    check_feature(Feature::border, 16);
}

TEST_CASE("disks agree with the reference") {
    check_feature(Feature::disk, 12);
}

TEST_CASE("area sampling agrees with the reference") {
    check_feature(Feature::area, 12);
}

TEST_CASE("bilinear sampling agrees with the reference") {
    check_feature(Feature::bilinear, 16);
}

TEST_CASE("boxes agree with the reference") {
    check_feature(Feature::boxes, 24);
}

TEST_CASE("data with holes agrees with the reference, in every region") {
    check_feature(Feature::holes, 40);
}

TEST_CASE("statistics agree with the reference, in every region") {
    check_feature(Feature::statistics, 32);
}
