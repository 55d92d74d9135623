#include "support/forcing.hpp"

using namespace fragpool;
using namespace test;

namespace {

PoolOptions weighted(std::int64_t window, const Reals& sigma, const std::vector<Reals>& taps = {}) {
    auto options = PoolOptions::filter(window);
    options.sigma = sigma;
    options.taps = taps;
    return options;
}

} // namespace

TEST_CASE("whole taps give an exact sum, and a Sobel of a mask is one pass") {
    auto backend = headless();
    set_cost_model(backend,
                   plan::cost_model_for(GENERATE(DeviceClass::desktop, DeviceClass::mobile),
                                        Dispatch::fragment));
    auto random = seeded(140);
    const auto x = random.values({30, 40}, DType::u8);
    const auto input = upload(backend, x);
    const auto sobel = weighted(3, {}, {{1, 2, 1}, {-1, 0, 1}});
    auto op = must(backend.create_pool(Reduction::sum, sobel));
    run(op, {input});
    check_equal(download(backend, op.output()), reference::pool(Reduction::sum, x, sobel).values);
    must(op.reshape({1080, 1920}, DType::u8));
    CHECK(op.explain().find("totals: 1 pass,") != std::string::npos);
}

TEST_CASE("new weights or a new sigma compile nothing") {
    auto backend = headless();
    auto random = seeded(141);
    const auto x = random.values({12, 70, 3}, DType::f32);
    const auto input = upload(backend, x);
    auto by_sigma = must(backend.create_pool(Reduction::avg, weighted(5, 1)));
    auto by_taps = must(backend.create_pool(Reduction::avg, weighted(5, {}, {{1, 1, 1, 1, 1}})));
    run(by_sigma, {input});
    run(by_taps, {input});
    const auto before = backend.counters().programs_compiled;
    must(by_sigma.set("sigma", 2.5F));
    must(by_taps.set_list("taps", std::array{1.0F, 4.0F, 6.0F, 0.0F, 1.0F}));
    refused(by_taps.set_list("taps", std::array{1.0F, 2.0F}), ErrorCode::invalid_argument,
            "2 real numbers");
    refused(by_taps.set_list("taps", std::array<float, 5>{}), ErrorCode::invalid_argument, "all 0");
    refused(by_sigma.set("sigma", std::array{1.0F, 2.0F, 3.0F}), ErrorCode::invalid_argument,
            "one number");
    must(by_sigma.run());
    must(by_taps.run());
    const auto once = must(backend.avg_pool(input, weighted(5, 0.7F)));
    CHECK(backend.counters().programs_compiled == before);
    check_pool(backend, by_sigma.output(), Reduction::avg, x, weighted(5, 2.5F));
    check_pool(backend, by_taps.output(), Reduction::avg, x, weighted(5, {}, {{1, 4, 6, 0, 1}}));
    check_pool(backend, once, Reduction::avg, x, weighted(5, 0.7F));
}

TEST_CASE("a tiny sigma leaves the middle taps, and those of weight 0 leave even a NaN out") {
    auto backend = headless();
    auto random = seeded(142);
    const auto x = random.awkward_values({9, 11, 2}, DType::f32);
    const auto input = upload(backend, x);
    check_equal(download(backend, must(backend.avg_pool(input, weighted(7, 1e-30F)))), x);
    check_pool(backend, must(backend.avg_pool(input, weighted(4, 1e-30F))), Reduction::avg, x,
               weighted(4, {}, {{0, 1, 1, 0}}));
}

TEST_CASE("scratch of 16 bits keeps a blur of bytes within one code, at the extremes too") {
    auto backend = headless();
    auto random = seeded(143);
    auto x = random.values({1, 40, 70, 3}, GENERATE(DType::u8, DType::i8));
    reference::Extras extras{.mask = random.values({1, 40, 70, 1}, DType::u8)};
    // The brightest under the heaviest weights above, and the faintest weights below.
    std::fill_n(x.data.begin(), x.data.size() / 2, codes_of(x.dtype).highest);
    std::fill_n(extras.mask.data.begin(), 1400, 255);
    std::generate_n(extras.mask.data.begin() + 1400, 1400, [&] { return random.one_in(50); });
    auto by_mask = PoolOptions::filter(31);
    by_mask.weighting = Weighting::weights;
    for (const auto& options : {by_mask, weighted(31, 5)}) {
        auto op = must(backend.create_pool(Reduction::avg, options));
        run(op, {.input = upload(backend, x),
                 .mask = options.sigma.empty() ? upload(backend, extras.mask) : Tensor()});
        CHECK(op.explain().find("scratch f16") != std::string::npos);
        check_equal(download(backend, op.output()),
                    reference::pool(Reduction::avg, x, options, extras).values, {0, 1});
    }
}

TEST_CASE("the variance of bytes loses nothing far from zero") {
    auto backend = headless();
    auto random = seeded(144);
    auto x = random.values({40, 45, 1}, DType::u8);
    std::generate(x.data.begin(), x.data.end(), [&] { return random.one_in(300) ? 254 : 255; });
    for (const auto window : {5, 31, 33}) {
        const auto options = PoolOptions::filter(window);
        check_pool(backend, must(backend.pool(Reduction::var, upload(backend, x), options)),
                   Reduction::var, x, options);
    }
}

TEST_CASE("the variance of bytes loses nothing to a first chunk that holds only an outlier") {
    auto backend = headless();
    auto random = seeded(146);
    const auto x = reference::tabulated({300, 300}, DType::u8, [&](const Extent& at) {
        const auto from_corner = std::max(at[axis::h], at[axis::w]);
        return from_corner == 0 ? 0 : from_corner < 32 ? 7 : random.one_in(300) ? 254 : 255;
    });
    const PoolOptions options{.global = true, .skip = 7};
    check_pool(backend, must(backend.pool(Reduction::var, upload(backend, x), options)),
               Reduction::var, x, options);
}

TEST_CASE("a sliding rank is exact for every length of row, and up to 256 taps") {
    auto backend = headless();
    auto random = seeded(145);
    const std::vector<Sizes> windows{{2, 2}, {1, 9},  {3, 4},  {5, 5},  {6, 1},
                                     {7, 7}, {2, 19}, {5, 10}, {16, 16}};
    for (std::size_t i = 0; i < 2 * windows.size(); ++i) {
        CAPTURE(i);
        auto options = PoolOptions::filter(windows[i / 2]);
        const auto reduction = i % 2 == 0 ? Reduction::median : Reduction::percentile;
        options.percent =
            i % 2 == 0 ? std::nullopt : std::optional(random.among({0.0, 30.0, 87.5}));
        options.skip = i % 3 == 0 ? std::optional(0.0) : std::nullopt;
        const auto dtype = i % 4 == 0 ? DType::u8 : dtypes.at(i % dtypes.size());
        const Shape shape{17, 21, random.among({1, 1, 3})};
        const auto x =
            i % 3 == 0 ? random.awkward_values(shape, dtype) : random.values(shape, dtype);
        check_equal(download(backend, must(backend.pool(reduction, upload(backend, x), options))),
                    reference::pool(reduction, x, options).values);
    }
}
