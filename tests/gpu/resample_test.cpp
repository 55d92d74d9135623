// A warp's `antialias` and `Fit::letterbox`, at the sizes that the pairwise test does not reach.

#include "reference/views.hpp"
#include "support/embedded.hpp"
#include "support/forcing.hpp"
#include "support/gpu.hpp"
#include "support/random.hpp"
#include "support/warps.hpp"

using namespace fragpool;
using namespace test;

TEST_CASE("a resize by any ratio counts every pixel") {
    auto gpu = headless();
    auto random = seeded(420);
    for (const auto kind : {Antialias::linear, Antialias::cubic}) {
        for (const auto& shape : {Shape{2, 300'000, 1}, Shape{70'000, 2, 3}, Shape{700, 900, 2}}) {
            const auto x = random.values(shape, DType::f32);
            const WarpOptions options{.size = {2, 3}, .antialias = kind};
            CAPTURE(shape[0], shape[1]);
            check_equal(download(gpu, gpu.warp(upload(gpu, x), options)),
                        reference::warp(x, options), {1e-4, 2e-6});
        }
    }
}

TEST_CASE("a resize to the same size changes nothing, and spreads no NaN") {
    auto gpu = headless();
    const auto x = seeded(421).awkward_values({9, 11, 3}, DType::f32);
    for (const auto kind : {Antialias::linear, Antialias::cubic}) {
        check_equal(download(gpu, gpu.warp(upload(gpu, x), {.size = {9, 11}, .antialias = kind})),
                    x, {3e-7, 0});
    }
}

TEST_CASE("a resize into some channels of a dense buffer has each of them right") {
    auto gpu = headless();
    const auto scope = must(gpu.scope());
    auto random = seeded(422);
    const WarpOptions options{
        .size = {4, 9}, .out_dtype = DType::f32, .antialias = Antialias::cubic};
    for (int trial = 0; trial < 8; ++trial) {
        const auto x = random.values({1, 12, 14, 3}, DType::u8);
        auto recorder = must(gpu.record());
        const Tensor y = gpu.warp(upload(gpu, x), options);
        auto op = must(recorder.finish({.outputs = {{"y", y}}}));
        Embedded place(gpu, random, random.values(y.shape(), y.dtype()), "channels",
                       Embedded::Use::write, "dense");
        must(op.run_on({{"y", place.tensor}}));
        check_warp(place.written(gpu), x, options);
    }
}

TEST_CASE("a letterbox has whole pixels, with ties to even, and its matrices know them") {
    auto gpu = headless();
    // 5 rows become 2.5, and so 2, below one row of the 3 that are left.
    const auto x = reference::tabulated({5, 10, 1}, DType::u8, [](const Extent&) { return 200; });
    for (const auto& way :
         {WarpOptions{}, {.nearest = true}, {.samples = 3}, {.antialias = Antialias::cubic}}) {
        auto options = way;
        options.size = 5;
        options.fit = Fit::letterbox;
        options.fill = 114;
        check_equal(download(gpu, gpu.warp(upload(gpu, x), options)),
                    reference::tabulated({5, 5, 1}, DType::u8, [](const Extent& at) {
                        return at[axis::h] == 1 || at[axis::h] == 2 ? 200 : 114;
                    }));
    }
    const auto matrices = must(warp_matrices(x.shape, 5, Fit::letterbox));
    CHECK(matrices.matrix.numbers == std::array<float, 6>{10, 0, 0, 0, 12.5F, -2.5F});
    CHECK(std::abs(matrices.inverse(10, 5)[1] - 0.6F) < 1e-6F);
}

TEST_CASE("antialias and a letterbox refuse what they do not take") {
    auto gpu = headless();
    const Tensor x = gpu.allocate({8, 8, 3}, DType::u8);
    const Tensor rects = gpu.allocate({1, 5}, DType::f32);
    constexpr auto invalid = ErrorCode::invalid_argument;
    constexpr auto linear = Antialias::linear;
    refused(gpu.warp(x, {.size = 4, .rects = rects, .antialias = linear}), invalid,
            ".rects conflicts with .antialias");
    refused(gpu.warp(x, {.size = 4, .nearest = true, .antialias = linear}), invalid,
            ".nearest conflicts");
    refused(gpu.warp(x, {.size = 4, .samples = 2, .antialias = linear}), invalid,
            ".samples 2 conflicts");
    refused(gpu.warp(x, {.size = 4, .rects = rects, .fit = Fit::letterbox}), invalid,
            ".rects conflicts with .fit Fit::letterbox");
    refused(warp_matrices(x.shape(), 4, Fit::letterbox, Rect{4, 4, 2, 2}), invalid,
            "conflicts with a rect");
}

TEST_CASE("the bars of a nearest letterbox repeat the image's edge, and not its outer samples") {
    auto backend = headless();
    const Values image{{3, 3}, DType::u8, {1, 2, 3, 4, 5, 6, 7, 8, 9}};
    const WarpOptions options{
        .size = {3, 1}, .fit = Fit::letterbox, .nearest = true, .border = Border::edge};
    CHECK(download(backend, backend.warp(upload(backend, image), options)).data ==
          std::vector<double>{2, 5, 8});
}
