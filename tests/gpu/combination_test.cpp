#include "support/embedded.hpp"
#include "support/forcing.hpp"
#include "support/trials.hpp"

#include <cmath>

// Seeded pools with many options at once: regions, holes, statistics, conversions and views.

using namespace fragpool;
using namespace test;

namespace {

void check_trial(Backend& backend, Random& random, const Trial& trial) {
    const auto& options = trial.options;
    const auto x = any_input(random, trial);
    reference::Extras extras;
    Bindings bindings{upload_in_views(backend, random, x)};
    if (options.boxes) {
        bindings.boxes = upload_in_views(backend, random, extras.boxes = any_boxes(random, trial));
    }
    if (options.weighting == Weighting::mask || options.weighting == Weighting::weights) {
        bindings.mask = upload_in_views(backend, random, extras.mask = any_mask(random, trial));
    }
    const auto expected = reference::pool(trial.reduction, x, options, extras);
    Embedded values(backend, random, random.values(expected.values.shape, expected.values.dtype),
                    Embedded::Use::write);
    Embedded indices(backend, random, random.values(expected.values.shape, DType::i32),
                     Embedded::Use::write);
    bindings.output = values.tensor;
    bindings.indices = options.indices ? indices.tensor : Tensor();

    auto op = must(backend.create_pool(trial.reduction, options));
    run(op, bindings);
    INFO(op.explain().substr(0, 1500));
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
    check_feature(Feature::border, 24);
}

TEST_CASE("weighted taps agree with the reference") {
    check_feature(Feature::taps, 48);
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

TEST_CASE("inner cells that are spared the tests agree with the reference") {
    auto backend = headless();
    auto model = plan::cost_model_for(DeviceClass::desktop, default_options().dispatch);
    model.inner_windows = 1;
    set_cost_model(backend, model);
    auto random = seeded(51);
    for (int border = 0; border < 6; ++border) {
        CAPTURE(border);
        PoolOptions options{.window = {4, 4},
                            .stride = {1, 1 + border % 2},
                            .dilation = {1 + border % 3, 1},
                            .pad = Padding::uneven({2, 3}, {2, 1})};
        options.border = static_cast<Border>(border);
        auto op = must(backend.create_pool(Reduction::median, options));
        must(op.reshape({1, 14, 19, 2}, DType::u8));
        CHECK(op.explain().find("edges apart") != std::string::npos);
        check_trial(backend, random, {Reduction::median, options, {1, 14, 19, 2}, DType::u8});
        options.window = {1, 67};
        options.pad = Padding::same();
        check_trial(backend, random, {Reduction::avg, options, {1, 3, 150, 4}, DType::f32});
    }
}

TEST_CASE("the plans that a phone gets for spreads, ranks and masks agree with the reference") {
    auto backend = headless();
    set_cost_model(backend, plan::cost_model_for(DeviceClass::mobile, default_options().dispatch));
    auto random = seeded(50);
    const auto masked = [](PoolOptions options) {
        options.weighting = Weighting::mask;
        return options;
    };
    const Shape map{1, 45, 70, 1};
    const Shape picture{1, 45, 70, 4};
    const std::vector<Trial> trials{
        {Reduction::var, PoolOptions::filter(15), map, DType::u8},
        {Reduction::std, {.global = true}, picture, DType::f16},
        {Reduction::median, PoolOptions::filter(5), map, DType::u16},
        {Reduction::median, PoolOptions::filter(9), map, DType::u8},
        {Reduction::percentile, {.global = true, .percent = 90}, picture, DType::u8},
        {Reduction::percentile, {.size = 2, .boxes = 3, .skip = 0, .percent = 5}, map, DType::u16},
        {Reduction::avg, masked(PoolOptions::filter(21)), map, DType::u16},
        {Reduction::max, masked({.size = 3}), picture, DType::u8},
    };
    for (const auto& trial : trials) {
        CAPTURE(trial.reduction);
        check_trial(backend, random, trial);
    }
}
