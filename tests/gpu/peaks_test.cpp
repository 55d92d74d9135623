#include "support/forcing.hpp"

using namespace fragpool;
using namespace test;

namespace {

void check_peaks(Backend& backend, const Values& x, const PeakOptions& options) {
    auto op = must(backend.create_peaks(options));
    run(op, {upload(backend, x)});
    const auto expected = reference::peaks(x, options);
    check_equal(download(backend, op.indices()), expected.indices);
    check_equal(download(backend, op.output()), expected.values);
    if (options.points) {
        check_equal(download(backend, op.points()), expected.points, {.absolute = 1e-4});
    }
}

} // namespace

TEST_CASE("peaks agree with the reference") {
    auto both = backends();
    auto random = seeded(4);
    for (std::size_t trial = 0; trial < 28; ++trial) {
        CAPTURE(trial);
        auto& backend = both.at(trial % 2);
        const auto scope = must(backend.scope());
        auto model = forcings.at(1 + trial / 2 % 4).model;
        model.dispatch = default_options().dispatch;
        model.has_teams =
            trial % 4 == 0 && model.dispatch == Dispatch::compute && backend.info().f32_targets;
        set_cost_model(backend, model);
        const auto shape = any_shape(random, 7);
        const auto dtype = dtypes.at(trial % 7 % 6);
        PeakOptions options{.window = random.between(1, 4),
                            .top = random.among({1, 1, 2, 3, 20, 300}),
                            .per_channel = random.one_in(2),
                            .plateau = random.among({Plateau::all, Plateau::first}),
                            .points = shape.rank() == 4};
        options.threshold = random.among({options.threshold, 0.0F});
        check_peaks(backend, random.values(shape, dtype), options);
        check_peaks(backend, random.awkward_values(shape, dtype), options);
    }
}

TEST_CASE("no peak is lost where they crowd, tie or number thousands") {
    auto backend = headless();
    auto x = seeded(30).values({150, 160}, DType::f32);
    check_peaks(backend, x, {.window = 1, .top = 4096});
    for (std::size_t i = 0; i < x.data.size(); ++i) {
        x.data[i] += i % 160 < 12 && i / 160 < 12 ? 8 : 0;
        x.data[i] = nearest(x.data[i], DType::f32);
    }
    check_peaks(backend, x, {.window = 1, .top = 100});
    x.data.assign(x.data.size(), 1);
    check_peaks(backend, x, {.window = 1, .top = 700});
}

TEST_CASE("a saturated blob gives one peak, between its pixels") {
    auto backend = headless();
    const auto x =
        must(backend.upload({1, 8}, std::vector<std::uint8_t>{0, 255, 255, 0, 0, 0, 180, 0}));
    const auto found =
        must(backend.peaks_with_points(x, {.window = 3, .top = 2, .plateau = Plateau::first}));
    CHECK(must(backend.download<float>(found.values)) == std::vector<float>{255, 180});
    check_equal(download(backend, found.points),
                {{Layout::nwc, {1, 2, 2}}, DType::f32, {1.5, 0, 6, 0}}, {.absolute = 1e-6});
}

TEST_CASE("peaks refuse what they cannot give") {
    auto backend = headless();
    constexpr auto bad = ErrorCode::invalid_argument;
    const auto signal = must(backend.allocate({9}, DType::f32));
    refused(backend.create_peaks({.window = 3, .top = 4097}), bad, ".top 4097");
    refused(backend.create_peaks({.window = 3, .plateau = Plateau{2}}), bad, ".plateau");
    refused(backend.peaks_with_points(signal, {.window = 3}), bad, ".points needs a 2D");
    refused(backend.peaks(signal, {.window = 3, .points = true}), bad, "peaks_with_points");
}

TEST_CASE("teams sort lists that are mostly empty") {
    auto backend = headless();
    SKIP_UNLESS(backend.info().compute && backend.info().f32_targets, "compute dispatch");
    set_cost_model(backend, plan::cost_model_for(DeviceClass::desktop, Dispatch::compute));
    auto x = seeded(6).values({40, 50}, DType::f32);
    for (const std::size_t listed : {0U, 1U, 2U, 3U, 64U, 65U}) {
        CAPTURE(listed);
        for (std::size_t i = 0; i < x.data.size(); ++i) {
            x.data[i] = i % 29 == 0 && i / 29 < listed ? static_cast<double>(1 + i % 7) : 0;
        }
        check_peaks(backend, x, {.window = 1, .top = 100, .threshold = 0});
    }
}

TEST_CASE("teams sort lists that are longer than their shared memory", "[heavy]") {
    auto backend = headless();
    SKIP_UNLESS(backend.info().compute && backend.info().f32_targets, "compute dispatch");
    set_cost_model(backend, plan::cost_model_for(DeviceClass::desktop, Dispatch::compute));
    auto random = seeded(5);
    const auto top = GENERATE(100, 512, 513);
    check_peaks(backend, random.values({2, 150, 160, 2}, GENERATE(DType::u8, DType::f32)),
                {.window = 1, .top = top});
}
