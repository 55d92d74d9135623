// The texture unit's blends: the probe, and each grade against the reference on the hardest
// pictures.

#include "core/problem/taps.hpp"
#include "plan/blends.hpp"
#include "reference/views.hpp"
#include "reference/warp.hpp"
#include "support/embedded.hpp"
#include "support/faults.hpp"
#include "support/forcing.hpp"
#include "support/host.hpp"

using namespace fragpool;
using namespace test;

namespace {

/// How many of the two grades the backend has.
int grade_of(const Backend& backend) {
    const auto quirks = backend.quirks();
    return static_cast<int>(std::count_if(quirks.begin(), quirks.end(), [](const Quirk& quirk) {
        return quirk.name.find("blend") != std::string_view::npos && !quirk.in_force;
    }));
}

/// With the driver's own blends where they have that grade, and else with an imitation.
Backend backend_of_grade(Spy& spy, int grade) {
    if (grade_of(headless()) < grade) {
        spy.rewrite = blending_as(8, grade == 1 ? "round(y * 2048.0) / 2048.0" : "y");
    }
    auto options = Spy::options();
    options.quirks = {{"coarse-blends", grade < 1}, {"inexact-blends", grade < 2}};
    return headless(options);
}

/// Black and white, or else any codes.
Values any_picture(Random& random, const Shape& shape) {
    auto picture = random.values(shape, DType::u8);
    if (!random.one_in(3)) {
        std::for_each(picture.data.begin(), picture.data.end(),
                      [](double& code) { code = code < 128 ? 0 : 255; });
    }
    return picture;
}

Shape any_frame(Random& random) {
    return {random.between(33, 70), random.between(33, 90), random.between(1, 4)};
}

/// Of any class of GPU. With free passes, a small picture may get the plans of a large one.
plan::CostModel any_costs(Random& random) {
    const auto device =
        random.among({DeviceClass::mobile, DeviceClass::desktop, DeviceClass::software});
    auto model = plan::cost_model_for(device, default_options().dispatch);
    if (random.one_in(2)) {
        model.pass = model.fetches_in_a_start = 0;
        model.parallel_texels = 1;
    }
    return model;
}

struct Recorded {
    Values result;
    bool blends;
};

Recorded record(Backend& backend, const std::function<Tensor()>& calls) {
    auto recorder = must(backend.record());
    auto pipeline = must(recorder.finish({.outputs = {{"y", calls()}}}));
    must(pipeline.run());
    return {download(backend, pipeline.output()),
            pipeline.explain_glsl().find("blend_x(") != std::string::npos};
}

void check_within_a_code(const Values& got, const Values& expected) {
    check_equal(got, expected, {0, 1});
    double errors = 0;
    for (std::size_t i = 0; i < got.data.size(); ++i) {
        errors += got.data[i] - expected.data[i];
    }
    CHECK(std::abs(errors) < 0.1 * static_cast<double>(got.data.size()));
}

} // namespace

TEST_CASE("the probe grades a driver by its answers") {
    const auto grade_with = [](int bits, const std::string& result) {
        Spy spy;
        spy.rewrite = blending_as(bits, result);
        return grade_of(headless(Spy::options()));
    };
    CHECK(grade_with(8, "y") == 2);
    CHECK(grade_with(8, "round(y * 65535.0) / 65535.0") == 2);
    CHECK(grade_with(8, "uintBitsToFloat(floatBitsToUint(y) + 0x1000u & ~0x1fffu)") == 1);
    CHECK(grade_with(16, "y") == 1);
    CHECK(grade_with(7, "y") == 0);
    CHECK(grade_with(16, "round(y * 255.0) / 255.0") == 0);

    Spy spy;
    spy.rewrite = blending_as(8, "y");
    faults::crop_draws(spy, 1, 1);
    CHECK(grade_of(headless(Spy::options())) == 0);
}

TEST_CASE("a stored or a forced grade needs no probe") {
    Spy spy;
    spy.rewrite = blending_as(16, "y");
    std::map<std::string, std::vector<std::byte>> blobs;
    auto options = Spy::options();
    options.programs = {.load = [&](std::string_view key) { return blobs[std::string(key)]; },
                        .store =
                            [&](std::string_view key, std::span<const std::byte> blob) {
                                blobs[std::string(key)].assign(blob.begin(), blob.end());
                            }};
    CHECK(grade_of(headless(options)) == 1);
    CHECK(spy.reads == 1);
    CHECK(grade_of(headless(options)) == 1);
    options.programs = {};
    options.quirks = {{"coarse-blends", false}, {"inexact-blends", false}};
    CHECK(grade_of(headless(options)) == 2);
    CHECK(spy.reads == 1);
}

TEST_CASE("sums and averages of bytes are exact under every grade") {
    const int grade = GENERATE(0, 1, 2);
    Spy spy;
    auto backend = backend_of_grade(spy, grade);
    auto random = seeded(420);
    int blended = 0;
    for (int trial = 0; trial < (grade == 2 ? 40 : 4); ++trial) {
        set_cost_model(backend, any_costs(random));
        const auto x =
            any_picture(random, trial == 0 ? Shape{4, most_to_blend, 4} : any_frame(random));
        const auto reduction = random.among({Reduction::avg, Reduction::avg, Reduction::sum});
        const Sizes window{random.among({1, 2, 3, 4}), random.among({2, 3, 4, 8, 31})};
        const auto options =
            random.one_in(2) ? PoolOptions{.window = window}
                             : PoolOptions::filter(
                                   window, {.border = random.among({Border::none, Border::edge})});
        CAPTURE(grade, trial);
        const auto input = trial == 0 ? upload(backend, x) : upload_in_views(backend, random, x);
        const auto [result, blends] =
            record(backend, [&] { return backend.pool(reduction, input, options); });
        check_equal(result, reference::pool(reduction, x, options).values);
        blended += blends ? 1 : 0;
    }
    CHECK((grade == 2 ? blended > 20 : blended == 0));
}

TEST_CASE("blurs and warps of bytes stay within a code under every grade, and flat stays flat") {
    const int grade = GENERATE(0, 1, 2);
    Spy spy;
    auto backend = backend_of_grade(spy, grade);
    auto random = seeded(421);
    int blended = 0;
    for (int trial = 0; trial < (grade > 0 ? 48 : 6); ++trial) {
        CAPTURE(grade, trial);
        set_cost_model(backend, any_costs(random));
        auto x = any_picture(random, any_frame(random));
        const bool is_flat = trial % 5 == 4;
        std::fill_n(x.data.begin(), is_flat ? x.data.size() : 0, random.between(0, 255));
        const auto input = upload_in_views(backend, random, x);
        const auto blur =
            PoolOptions::filter(random.among({3, 6, 9, 13, 31}),
                                {.border = random.among({Border::none, Border::edge, Border::edge}),
                                 .sigma = static_cast<float>(random.between(30, 500)) / 100});
        const WarpOptions warp{.size = {random.between(30, 200), random.between(30, 200)},
                               .fit = random.among({Fit::stretch, Fit::contain}),
                               .samples = random.among({1, 1, 2}),
                               .border = Border::edge};
        const bool blurs = trial % 2 == 0;
        const auto [result, blends] = record(backend, [&] {
            return blurs ? backend.avg_pool(input, blur) : backend.warp(input, warp);
        });
        const auto expected =
            blurs ? reference::pool(Reduction::avg, x, blur).values : reference::warp(x, warp);
        is_flat ? check_equal(result, expected) : check_within_a_code(result, expected);
        blended += blends ? 1 : 0;
    }
    CHECK((grade > 0 ? blended > 10 : blended == 0));
}

TEST_CASE("a Gaussian that is summed in chunks rounds none of them to bytes") {
    Spy spy;
    auto backend = backend_of_grade(spy, 2);
    // Passes are free and the GPU is never full, so each sum is split. The window is cut in both
    // axes at once, or in each by itself.
    const double fetches_in_a_start = GENERATE(1e9, 0.0);
    plan::CostModel model{.parallel_texels = 1e9, .fetches_in_a_start = fetches_in_a_start};
    model.dispatch = default_options().dispatch;
    set_cost_model(backend, model);
    const Values flat{{37, 44, 2}, DType::u8, std::vector<double>(std::size_t{37} * 44 * 2, 11)};
    const auto x = upload(backend, flat);
    auto op = must(backend.create_pool(Reduction::avg,
                                       PoolOptions::filter(fetches_in_a_start > 0 ? 13 : 31,
                                                           {.border = Border::edge, .sigma = 4})));
    must(op.reshape(x.shape(), x.dtype()));
    must(op.run_on({{"input", x}}));
    CHECK(op.explain().find("chunks") != std::string::npos);
    check_equal(download(backend, op.output()), flat);
}

TEST_CASE("no picture can put a Gaussian with bytes between its axes two codes off") {
    const auto blended = [](std::vector<float> weights, int lone_taps) {
        for (const auto& taps : fetches_of(std::ssize(weights), Pairs{lone_taps})) {
            const auto [offset, first, second] = blend_for(weights, taps);
            const auto share = offset - static_cast<float>(taps.begin);
            weights[static_cast<std::size_t>(taps.end - 1)] = (first + second) * share;
            weights[static_cast<std::size_t>(taps.begin)] = (first + second) * (1 - share);
        }
        return weights;
    };
    double worst = 0;
    for (int taps = 9; taps <= 31; taps += 2) {
        for (int hundredths = 19; hundredths < 900; hundredths += 4) {
            const auto weights =
                weights_on(axis::w, taps, {.sigma = static_cast<float>(hundredths) / 100}, true);
            const auto first = blended(weights, plan::lone_taps_of(taps, true));
            const auto second = blended(weights, plan::lone_taps_of(taps, false));
            double errors = 0;
            for (std::size_t i = 0; i < weights.size() * weights.size(); ++i) {
                const auto [y, x] = std::pair(i / weights.size(), i % weights.size());
                errors += std::abs(double{first[y]} * second[x] - double{weights[y]} * weights[x]);
            }
            worst = std::max(worst, 255 * errors / 2);
        }
    }
    // The bytes cost half a code, and each axis's blends three 1024ths.
    CHECK(worst < 0.5 - 6.0 / 1024);
    CHECK(worst > 0.25);
}

TEST_CASE("fusion changes no blended result") {
    Spy spy;
    auto backend = backend_of_grade(spy, GENERATE(1, 2));
    auto random = seeded(422);
    const auto x = upload(backend, any_picture(random, {41, 57, 3}));
    const auto calls = [&] {
        const Tensor wider =
            backend.max_pool(x, {.window = 2, .stride = 1, .pad = Padding::same()});
        const Tensor soft =
            backend.avg_pool(backend.max_pool(wider, {.window = 3, .stride = 1}),
                             PoolOptions::filter(9, {.border = Border::edge, .sigma = 2}));
        const Tensor large = backend.warp(soft, {.size = {100, 131}});
        return backend.map({{"a", large}, {"b", backend.warp(x, {.size = {100, 131}})}},
                           "0.5 * (a + b)");
    };
    check_equal(record(backend, calls).result, download(backend, calls()));
}

TEST_CASE("a blend leaves the app's texture and sampler as they were") {
    const Host host;
    auto options = default_options();
    options.quirks = {{"coarse-blends", false}, {"inexact-blends", false}};
    auto backend = must(Backend::attach(options));
    const auto texture = Host::texture(GL_R8, {{2, 2, 1}, DType::u8, {0, 40, 80, 120}});
    const auto parameters = Host::parameters_of(texture);
    Host::make_awkward();
    const auto before = Host::snapshot();
    CHECK(download(backend, backend.avg_pool(backend.borrow(texture), {.window = 2})).data ==
          std::vector<double>{60});
    CHECK(Host::snapshot() == before);
    CHECK(Host::parameters_of(texture) == parameters);
}
