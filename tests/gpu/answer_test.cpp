#include "reference/answers.hpp"
#include "reference/views.hpp"
#include "support/embedded.hpp"
#include "support/forcing.hpp"
#include "support/trials.hpp"

#include <cmath>

using namespace fragpool;
using namespace test;

namespace {

/// In turn: short trees, long ones, and teams where the dispatch has them.
Backend& with_model(std::array<Backend, 2>& both, std::size_t trial) {
    auto model =
        std::array<plan::CostModel, 3>{
            {{.loop_batch = 2}, {.loop_batch = 1, .max_taps = 16}, {.loop_batch = 2}}}
            .at(trial % 3);
    model.dispatch = default_options().dispatch;
    const bool is_folded = trial % 6 == 1;
    model.has_teams =
        trial % 3 == 2 && model.dispatch == Dispatch::compute && both[0].info().f32_targets;
    auto& backend = both.at(is_folded ? 1 : 0);
    set_cost_model(backend, model);
    return backend;
}

/// An input, a region and its missing data, both as a pool has them and as these operators do.
struct Zones {
    Zones(Backend& backend, Random& random, DType dtype) {
        const Extent extent{random.between(1, 2), 1, random.between(5, 70), random.between(5, 90),
                            random.among({1, 1, 2, 3, 5})};
        const Trial trial{.options = {.boxes = 5},
                          .shape = shape_of(extent, random.among({Layout::nhwc, Layout::nchw}))};
        x = random.one_in(3) ? random.awkward_values(trial.shape, dtype)
                             : random.values(trial.shape, dtype);
        input = upload_in_views(backend, random, x);
        pool.global = random.one_in(3);
        pool.size = pool.global ? Sizes{} : Sizes{random.between(1, 3), random.between(1, 2)};
        if (!pool.global && random.one_in(2)) {
            pool.boxes = 5;
            pool.sampling = random.among({Sampling::cells, Sampling::rounded});
            boxes = upload_in_views(backend, random, extras.boxes = any_boxes(random, trial));
        }
        pool.skip = random.one_in(3) ? std::optional(0.0) : std::nullopt;
        if (random.one_in(3)) {
            pool.weighting = Weighting::mask;
            mask = upload_in_views(backend, random, extras.mask = any_mask(random, trial));
        }
    }

    template <class Options>
    Options given(Options options) const {
        options.global = pool.global;
        options.size = pool.size;
        options.boxes = boxes;
        options.sampling = pool.sampling;
        options.skip = pool.skip;
        options.mask = mask;
        return options;
    }

    Values x;
    PoolOptions pool;
    reference::Extras extras;
    Tensor input;
    Tensor boxes;
    Tensor mask;
};

Indexed detect_in(Backend& backend, const Tensor& x, const DetectOptions& options) {
    return must(backend.detect(must(x.channel_range({0, 4})),
                               must(x.channel_range({4, extent_of(x.shape())[axis::c]})), options));
}

std::uint64_t passes_of(Backend& backend, const std::function<Result<Tensor>()>& call) {
    auto recorder = must(backend.record());
    const auto text = must(recorder.finish({.outputs = {{"y", must(call())}}})).explain();
    return std::stoul(text.substr(text.rfind("totals: ") + 8));
}

} // namespace

TEST_CASE("summaries agree with the reference, in every region, with holes and through views") {
    auto both = backends();
    auto random = seeded(160);
    for (std::size_t trial = 0; trial < 30; ++trial) {
        auto& backend = with_model(both, trial);
        Zones zones(backend, random,
                    trial % 2 == 0 ? DType::u8 : dtypes.at(trial / 2 % dtypes.size()));
        auto options = zones.given(SummaryOptions{any_statistics(random)});
        if (zones.pool.global && random.one_in(2)) {
            options.global = zones.pool.global = false;
            options.window = zones.pool.window = {3, 5};
            options.stride = zones.pool.stride = 2;
            options.pad = zones.pool.pad = 2;
            options.border = zones.pool.border = random.among({Border::none, Border::reflect});
        }
        CAPTURE(trial, options.of);
        check_equal(download(backend, must(backend.summary(zones.input, options))),
                    reference::summary(zones.x, options.of, zones.pool, zones.extras),
                    {1e-5, is_float(zones.x.dtype) ? 1e-4 : 2e-5});
    }
}

TEST_CASE("histograms are exact, in every region, with holes and through views") {
    auto both = backends();
    auto random = seeded(161);
    for (std::size_t trial = 0; trial < 35; ++trial) {
        auto& backend = with_model(both, trial);
        Zones zones(backend, random, static_cast<DType>(trial % 7));
        const auto dtype = zones.x.dtype;
        auto options = zones.given(HistogramOptions{random.among({1, 7, 64, 100, 256, 300})});
        if (is_float(dtype) || dtype == DType::i32 || random.one_in(2)) {
            options.range = is_float(dtype)       ? Reals{-1, 1.5F}
                            : size_of(dtype) == 1 ? Reals{-49, 98}
                                                  : Reals{-16'000'001, 30'001};
        }
        const double low =
            options.range.empty() ? codes_of(dtype).lowest : double{options.range[0]};
        const double high =
            options.range.empty() ? codes_of(dtype).highest + 1 : double{options.range[1]};
        CAPTURE(trial, options.bins, low, high);
        check_equal(
            download(backend, must(backend.histogram(zones.input, options))),
            reference::histogram(zones.x, options.bins, low, high, zones.pool, zones.extras));
    }
}

TEST_CASE("a histogram's edges are NumPy's, whatever the range, and no counter overflows") {
    auto both = backends();
    auto& backend = with_model(both, GENERATE(0U, 2U));
    const auto counted = [&](const std::vector<float>& x, int bins, const Reals& range) {
        const auto input = must(backend.upload({std::ssize(x)}, x));
        return must(backend.download<std::int32_t>(
            must(backend.histogram(input, {.bins = bins, .range = range, .global = true}))));
    };
    CHECK(counted({0, 7, 14, 21, 28, 35, 42, 49, 50, -1, NAN}, 7, {0, 49}) ==
          std::vector{1, 1, 1, 1, 1, 1, 2});
    CHECK(counted({-3e38F, -1, 2e38F, HUGE_VALF}, 3, {-3e38F, 3e38F}) == std::vector{1, 1, 1});
    CHECK(counted({0, 1e-30F, 3e-30F}, 2, {0, 4e-30F}) == std::vector{2, 1});
    CHECK(counted(std::vector(70'000, 1.0F), 2, {0, 1}) == std::vector{0, 70'000});
}

TEST_CASE("a rank that histograms find is exact for every dtype, also in boxes") {
    auto both = backends();
    auto random = seeded(162);
    for (std::size_t trial = 0; trial < 24; ++trial) {
        CAPTURE(trial);
        auto& backend = with_model(both, trial / 2);
        const Trial shaped{.options = {.boxes = 4}, .shape = {1, 50, 70, 1}};
        const auto dtype = dtypes.at(trial / 4);
        const auto x = random.one_in(4) ? random.awkward_values(shaped.shape, dtype)
                                        : random.values(shaped.shape, dtype);
        PoolOptions options{.size = 1, .percent = random.among({0.0, 2.5, 50.0, 100.0})};
        options.skip = random.one_in(3) ? std::optional(std::nan("")) : std::nullopt;
        reference::Extras extras;
        Bindings bindings{upload(backend, x)};
        if (trial % 2 == 1) {
            options.boxes = 4;
            bindings.boxes = upload(backend, extras.boxes = any_boxes(random, shaped));
        }
        check_equal(
            download(backend,
                     must(backend.pool_with(Reduction::percentile, bindings, options)).values),
            reference::pool(Reduction::percentile, x, options, extras).values);
    }
}

TEST_CASE("a rank is exact where one bin has more elements than a counter holds") {
    auto both = backends();
    auto& backend = with_model(both, GENERATE(0U, 2U));
    const auto median_of = [&](const std::vector<float>& x) {
        const auto input = must(backend.upload({280, 250}, x));
        return must(backend.download<float>(
            must(backend.pool(Reduction::median, input, {.global = true}))))[0];
    };
    std::vector x(70'000, 3e38F); // In the last bin, beside NaN.
    std::fill_n(x.begin(), 4'000, -1.0F);
    CHECK(median_of(x) == 3e38F);
    x[12'345] = -NAN;
    CHECK(std::isnan(median_of(x)));
}

TEST_CASE("teams give what single fragments do, every time") {
    auto both = backends();
    auto random = seeded(163);
    auto& backend = with_model(both, 2);
    for (const auto reduction :
         {Reduction::avg, Reduction::max, Reduction::std, Reduction::median}) {
        for (const auto& [shape, dtype] :
             {std::pair{Shape{2, 150, 130, 2}, DType::u8}, {{1, 9000}, DType::f32}}) {
            const auto x = random.values(shape, dtype);
            PoolOptions options{.global = true};
            options.indices =
                reduction == Reduction::max ? std::optional(IndexKind::plane) : std::nullopt;
            auto op = must(backend.create_pool(reduction, options));
            run(op, {upload(backend, x)});
            check_pool(backend, op.output(), reduction, x, options);
            const auto first = download(backend, options.indices ? op.indices() : op.output());
            for (int again = 0;
                 again < (backend.info().device_class == DeviceClass::software ? 1 : 200);
                 ++again) {
                must(op.run());
                check_equal(download(backend, options.indices ? op.indices() : op.output()), first);
            }
        }
    }
    const auto mask = random.values({300, 400}, DType::u8);
    const auto input = upload(backend, mask);
    const auto expected = reference::histogram(mask, 256, 0, 256, {.global = true});
    for (int again = 0; again < (backend.info().device_class == DeviceClass::software ? 1 : 1000);
         ++again) {
        check_equal(download(backend, must(backend.histogram(input, {.global = true}))), expected);
    }
}

TEST_CASE("positions agree with the reference, however they are weighed") {
    auto both = backends();
    auto random = seeded(164);
    for (std::size_t trial = 0; trial < 24; ++trial) {
        CAPTURE(trial);
        auto& backend = with_model(both, trial);
        const auto options = std::array<LocateOptions, 4>{
            {{.threshold = random.among({-1.0F, 1.0F, 1e9F})},
             {.weigh = Weigh::value},
             {.softmax = random.among({0.01F, 30.0F, 1e6F})},
             {.labels = 5}}}.at(trial % 4);
        const auto dtype =
            options.labels ? static_cast<DType>(random.between(2, 6)) : dtypes.at(trial / 4);
        const Shape shape{random.between(1, 2), random.between(1, 40), random.between(1, 60),
                          options.labels ? 1 : random.among({1, 3, 6})};
        const auto x = options.labels || random.one_in(3) ? random.awkward_values(shape, dtype)
                                                          : random.values(shape, dtype);
        check_equal(
            download(backend, must(backend.locate(upload_in_views(backend, random, x), options))),
            reference::locate(x, options), {1e-5, 1e-4});
    }
}

TEST_CASE("detections agree with the reference, also among ties, NaN and reversed boxes") {
    auto both = backends();
    auto random = seeded(165);
    for (std::size_t trial = 0; trial < 18; ++trial) {
        CAPTURE(trial);
        auto& backend = with_model(both, trial);
        const Extent extent{random.between(1, 2), 1, 1, random.among({1, 9, 200, 1500}),
                            random.among({5, 7, 13})};
        const auto x = any_predictions(
            random, shape_of(extent, random.among({Layout::nwc, Layout::ncw})), trial % 2 == 0);
        const DetectOptions options{.top = random.among({1, 10, 300}),
                                    .threshold = random.among({-HUGE_VALF, -HUGE_VALF, 0.5F, 2.0F}),
                                    .iou = random.among({0.0F, 0.25F, 0.5F, 1.0F}),
                                    .candidates = random.among({1, 100, 512, 1024}),
                                    .centred = random.one_in(2),
                                    .agnostic = random.one_in(2)};
        const auto found = detect_in(backend, upload_in_views(backend, random, x), options);
        const auto expected = reference::detect(x, options);
        check_equal(download(backend, found.indices), expected.indices);
        check_equal(download(backend, found.values), expected.values);
    }
}

TEST_CASE("the results of locate and detect steer the next call, through a view") {
    auto backend = headless();
    const auto mask = reference::tabulated({20, 30}, DType::u8, [](const Extent& at) {
        return at[axis::h] >= 5 && at[axis::h] < 9 && at[axis::w] >= 11 && at[axis::w] < 17 ? 200
                                                                                            : 0;
    });
    const auto input = upload(backend, mask);
    const auto box = must(must(backend.locate(input)).channel_range({3, 7}));
    const auto inside = must(backend.summary(
        input, {.of = {Reduction::count, Reduction::min}, .size = 1, .boxes = box}));
    CHECK(download(backend, inside).data == std::vector<double>{24, 200});

    const auto predictions = must(backend.upload(
        {Layout::nwc, {1, 2, 5}}, std::vector<float>{0, 0, 2, 2, 0.1F, 11, 5, 17, 9, 0.9F}));
    const auto best =
        must(detect_in(backend, predictions, {.top = 3}).values.channel_range({0, 4}));
    CHECK(
        download(backend, must(backend.warp(input, {.size = 1, .boxes = best, .fill = 7}))).data ==
        std::vector<double>{200, 0, 7});
}

TEST_CASE("ranks and detections take few passes on any device") {
    auto backend = headless();
    auto model = plan::cost_model_for(
        GENERATE(DeviceClass::software, DeviceClass::desktop, DeviceClass::mobile),
        Dispatch::fragment);
    model.longest_draw = std::numeric_limits<double>::infinity(); // So that a pass is one draw.
    set_cost_model(backend, model);
    const auto make = [&](const Shape& shape, DType dtype) {
        return must(backend.allocate(shape, dtype));
    };
    const auto median_of = [&](const Tensor& x, const Tensor& boxes = {}) {
        return passes_of(backend, [&] {
            return backend.pool_with(Reduction::median, {.input = x, .boxes = boxes}, {.size = 1})
                .transform(&Indexed::values);
        });
    };
    CHECK(median_of(make({1080, 1920}, DType::u8)) <= 6);
    CHECK(median_of(make({120, 160}, DType::u16)) <= 12);
    CHECK(median_of(make({480, 640}, DType::f32), make({1000, 4}, DType::f32)) <= 40);
    const auto predictions = make({Layout::ncw, {1, 84, 8400}}, DType::f32);
    CHECK(passes_of(backend, [&] { return detect_in(backend, predictions, {}).values; }) <= 20);
}
