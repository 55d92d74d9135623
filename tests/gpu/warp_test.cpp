#include "reference/views.hpp"
#include "reference/warp.hpp"
#include "support/embedded.hpp"
#include "support/forcing.hpp"
#include "support/warps.hpp"

#include <cmath>

using namespace fragpool;
using namespace test;

namespace {

WarpOptions any_warp(Random& random, const Values& x, bool has_matrices) {
    const auto channels = extent_of(x.shape)[axis::c];
    WarpOptions options{.size = {random.between(1, 12), random.between(1, 12)}};
    options.fit = has_matrices ? Fit::stretch : static_cast<Fit>(random.between(0, 2));
    options.nearest = x.dtype == DType::i32 || random.one_in(4);
    options.samples = options.nearest ? 1 : random.among({1, 1, 2, 3, 8});
    options.border = random.one_in(3) ? Border::edge : Border::none;
    if (options.border != Border::edge) {
        options.fill = channels == 4 ? Reals{1, 2, 3, 4} : random.among<Reals>({{}, 114});
    }
    options.alpha = !options.nearest && (channels == 2 || channels == 4) &&
                    (x.dtype == DType::u8 || x.dtype == DType::u16);
    if (random.one_in(2)) {
        options.out_dtype = static_cast<DType>(random.between(0, 5));
        options.scale = random.among<Reals>({{}, -0.37F});
        options.offset = random.among<Reals>({{}, 7.25F});
    }
    options.clamp = random.one_in(6) ? Clamp{1, 90} : Clamp{};
    return options;
}

Tensor upload_rect(Backend& backend, const Rect& rect) {
    return must(backend.upload({1, 5}, std::bit_cast<std::array<float, 5>>(rect)));
}

/// Each pixel has its own centre, so a linear sample has its position.
Values positions(std::int64_t height, std::int64_t width) {
    return reference::tabulated({height, width, 2}, DType::f32, [](const Extent& at) {
        return static_cast<double>(at[at[axis::c] == 0 ? axis::w : axis::h]) + 0.5;
    });
}

} // namespace

TEST_CASE("warps agree with the reference, with every option and through views") {
    auto both = backends();
    auto random = seeded(130);
    for (std::size_t trial = 0; trial < 70; ++trial) {
        auto& backend = both.at(trial % 4 == 3 ? 1 : 0);
        auto model = forcings.at(trial % 8 == 0 ? 4 : 1).model;
        model.dispatch = default_options().dispatch;
        set_cost_model(backend, model);
        const bool is_whole = random.one_in(3);
        const Extent extent{is_whole ? random.between(1, 3) : 1, 1, random.between(1, 20),
                            random.between(1, 20), random.among({1, 2, 3, 4, 4, 9})};
        const auto x = random.values(shape_of(extent, random.among({Layout::nhwc, Layout::nchw})),
                                     static_cast<DType>(trial % 7));
        const auto placements =
            is_whole
                ? reference::Placements{}
                : any_placements(random, random.among({"rects", "boxes", "matrices", "matrices"}));
        auto options = any_warp(random, x, !placements.matrices.data.empty());
        const auto tensor_of = [&](const Values& list) {
            return list.data.empty() ? Tensor() : upload_in_views(backend, random, list);
        };
        options.rects = tensor_of(placements.rects);
        options.boxes = tensor_of(placements.boxes);
        options.matrices = tensor_of(placements.matrices);
        CAPTURE(trial, is_whole, options.fit, options.nearest, options.samples, options.alpha);
        check_warp(download(backend, must(backend.warp(tensor_of(x), options))), x, options,
                   placements);
    }
}

TEST_CASE("a pixel of weight 0 is left out, so a warp to the same size changes nothing") {
    auto backend = headless();
    auto random = seeded(131);
    const auto x = random.awkward_values({1, 7, 11, 3}, DType::f32);
    const auto input = upload(backend, x);
    for (const auto& rects : {Tensor(), upload_rect(backend, {5.5, 3.5, 11, 7})}) {
        check_equal(download(backend, must(backend.warp(input, {.size = {7, 11}, .rects = rects}))),
                    x);
    }
}

TEST_CASE("the nearest pixel of a stretched image is found by whole numbers, however long it is") {
    auto backend = headless();
    const bool is_tall = GENERATE(false, true);
    const auto x = reference::tabulated(
        is_tall ? Shape{70'000, 1} : Shape{1, 70'000}, DType::i32,
        [](const Extent& at) { return 2e9 + static_cast<double>(at[axis::h] + at[axis::w]); });
    const WarpOptions options{.size = is_tall ? Sizes{52'500, 1} : Sizes{1, 52'500},
                              .nearest = true};
    check_warp(download(backend, must(backend.warp(upload(backend, x), options))), x, options);
}

TEST_CASE("the sine and the cosine of a rect's angle are good to 1e-6") {
    auto backend = headless();
    // One sample lies 1,000 pixels from the centre, which is chosen so that it lands on 4,4.
    std::vector<float> rects;
    for (float angle = -40; angle < 3000; angle += std::abs(angle) / 20 + 0.1F) {
        const double exact = angle;
        rects.insert(rects.end(), {static_cast<float>(4 - 1000 * std::cos(exact)),
                                   static_cast<float>(4 - 1000 * std::sin(exact)), 4000, 1, angle});
    }
    const auto count = std::ssize(rects) / 5;
    const auto crops =
        must(backend.warp(upload(backend, positions(8, 8)),
                          {.size = {1, 2}, .rects = must(backend.upload({count, 5}, rects))}));
    const auto landed = download(backend, must(crops.crop({{0, 1}, {1, 2}})));
    check_equal(landed, {landed.shape, DType::f32, std::vector(landed.data.size(), 4.0)},
                {0, 1e-3});
}

TEST_CASE("a warp's matrices lead to the input and back") {
    auto backend = headless();
    const auto x = positions(30, 40);
    const auto fit = GENERATE(Fit::stretch, Fit::contain, Fit::cover);
    const auto rect = GENERATE(std::optional<Rect>(), std::optional(Rect{21, 14, -12, 9, 0.6F}));
    const WarpOptions options{
        .size = {16, 10}, .rects = rect ? upload_rect(backend, *rect) : Tensor(), .fit = fit};
    const auto crop = must(backend.warp(upload(backend, x), options));
    const auto [matrix, inverse, back] = must(warp_matrices(x.shape, options.size, fit, rect));

    const auto seen = download(backend, crop);
    const auto [at_x, at_y] = matrix(3.5F / 10, 9.5F / 16);
    CHECK(std::abs(reference::Elements(seen)[{0, 0, 9, 3, 0}] - at_x) < 1e-4);
    CHECK(std::abs(reference::Elements(seen)[{0, 0, 9, 3, 1}] - at_y) < 1e-4);
    const auto [u, v] = inverse(at_x, at_y);
    CHECK(std::hypot(u - 3.5F / 10, v - 9.5F / 16) < 1e-6);

    const auto laid = must(backend.warp(
        crop, {.size = {30, 40}, .matrices = must(backend.upload({1, 2, 3}, back.numbers))}));
    const std::vector<Range> middle{{12, 16}, {19, 23}};
    check_equal(download(backend, must(laid.crop(middle))),
                reference::in_layout(cropped(x, middle), Layout::nhwc), {0, 1e-4});
    refused(warp_matrices(x.shape, 8, fit, Rect{1, 1, 0, 1}), ErrorCode::invalid_argument,
            "side of 0");
}

TEST_CASE("a recorded warp is one pass, and a new rect or fill compiles nothing") {
    auto backend = headless();
    auto random = seeded(132);
    const auto x = random.values({20, 30, 3}, DType::u8);
    const auto input = upload(backend, x);
    WarpOptions options{
        .size = 9, .rects = upload_rect(backend, {}), .fill = 1, .out_dtype = DType::f32};
    auto recorder = must(backend.record());
    const auto crops = must(backend.warp(input, options));
    auto pipeline =
        must(recorder.finish({.outputs = {{"crops", crops}}, .values = {{"bars", crops, "fill"}}}));
    const reference::Placements placements{.rects = {{1, 5}, DType::f32, {4, 5, 17, 13, 1}}};

    const auto before = backend.counters();
    must(backend.refill(options.rects, DType::f32, placements.rects.bytes()));
    must(pipeline.set("bars", std::array{7.0F, 8.0F, 9.0F}));
    must(pipeline.run());
    CHECK(backend.counters().programs_compiled == before.programs_compiled);
    CHECK(backend.counters().passes == before.passes + 1);
    options.fill = {7, 8, 9};
    check_warp(download(backend, crops), x, options, placements);
}

TEST_CASE("x_sample reads as a warp does at the edge, and gives 0 where there is nothing") {
    auto backend = headless();
    auto random = seeded(133);
    const auto x = random.values({2, 6, 9, 7}, DType::u8);
    const auto input = upload_in_views(backend, random, x);
    const auto sampled = [&](const std::string& arguments) {
        const ProgramOptions program{{"x"},
                                     {{"y", DType::f32}},
                                     {},
                                     "void kernel() { y_write(x_sample(" + arguments + ")); }"};
        return download(
            backend,
            must(backend.run_program(program, {2, 13, 5, 7}, {.named = {{"x", input}}})).front());
    };
    const auto got = sampled(
        "(vec2(out_at.xy) + 0.5) * vec2(x_size.xy) / vec2(out_size.xy), out_at.w, out_group");
    check_warp(got, x, {.size = {13, 5}, .out_dtype = DType::f32});
    for (const auto* nowhere : {"vec2(1), 2, 0", "vec2(1), 0, -1",
                                "vec2(intBitsToFloat(0x7fc00000 + out_group), 1), 0, 0"}) {
        CHECK(sampled(nowhere).data == std::vector(got.data.size(), 0.0));
    }
}

TEST_CASE("a warp that cannot be is refused") {
    auto backend = headless();
    const auto make = [&](const Shape& shape, DType dtype = DType::f32) {
        return must(backend.allocate(shape, dtype));
    };
    const auto x = make({5, 7, 3});
    constexpr auto invalid = ErrorCode::invalid_argument;
    refused(backend.warp(x, {}), invalid, "needs .size");
    refused(backend.warp(make({7}), {.size = 2}), invalid, "2D");
    refused(backend.warp(make({5, 7}, DType::i32), {.size = 2}), invalid, ".nearest");
    refused(backend.warp(make({2, 5, 7, 3}), {.size = 2, .rects = make({1, 5})}), invalid,
            "batch of one");
    refused(backend.warp(x, {.size = 2, .rects = make({1, 5}, DType::f16)}), invalid,
            "f32 of shape [K,5]");
    refused(backend.warp(x, {.size = 2, .matrices = make({3})}), invalid, "[K,2,3]");
    refused(backend.warp(x, {.size = 2, .rects = make({1, 5}), .boxes = make({1, 4})}), invalid,
            "conflicts");
    refused(backend.warp(x, {.size = 2, .alpha = true}), invalid, "2 or 4");
    refused(backend.warp(x, {.size = {1, 1 << 22}}), ErrorCode::too_large, "at most");
    CHECK(must(backend.warp(x, {.size = 2, .rects = make({Layout::nc, {0, 5}})})).shape() ==
          Shape{0, 2, 2, 3});
}
