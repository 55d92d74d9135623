#include "plan/operators/planner.hpp"
#include "support/catch.hpp"

#include <cmath>

using namespace fragpool;
using namespace test;

TEST_CASE("options that conflict or pass a limit are refused by name") {
    using enum Reduction;
    struct Refusal {
        Reduction reduction;
        PoolOptions options;
        const char* words;
        Shape shape{1, 8, 8, 3};
    };

    const std::vector<Refusal> refusals{
        {max, {.global = true, .border = Border::edge}, "edge needs .window"},
        {max,
         {.window = 3, .indices = IndexKind::plane, .border = Border::wrap},
         "plane conflicts with .border"},
        {max,
         {.window = 2, .round = Rounding::ceil, .border = Border::wrap},
         "ceil conflicts with .border"},
        {avg, {.window = 3, .disk = true}, ".disk conflicts with avg: it is only for max min"},
        {max, {.window = {3, 5}, .disk = true}, "odd square"},
        {max, {.window = 257, .disk = true}, "at most 255"},
        {max, {.window = 3, .dilation = 2, .disk = true}, ".dilation 2 conflicts with .disk"},
        {max, {.window = 3, .pad = 2, .disk = true}, "beyond the radius"},
        {max, {.window = 3, .disk = true}, ".disk needs a 2D", {9}},
        {max, {.global = true, .boxes = 1}, ".boxes 1 needs .size"},
        {max, {.size = 1, .boxes = -1}, ".boxes -1"},
        {max, {.size = 1, .boxes = 1}, "at most 32767", {1, 32768}},
        {max, {.size = 1, .boxes = 1 << 30}, "4096 batches", {32000, 32000}},
        {max, {.size = 1, .indices = IndexKind::image, .boxes = 1}, "IndexKind::plane"},
        {max, {.size = 1, .box_scale = 2}, ".box_scale 2 needs .boxes"},
        {max, {.size = 1, .sampling = Sampling::rounded}, "rounded needs .boxes"},
        {sum, {.size = 1, .sampling = Sampling::bilinear}, "bilinear needs avg"},
        {avg, {.size = 1, .samples = 2}, ".samples 2 needs"},
        {avg, {.size = 1, .sampling = Sampling::bilinear, .skip = 0}, "conflicts with .skip"},
        {avg, {.size = 1, .scale = {1, 2}}, ".scale 1,2"},
        {avg, {.size = 1, .offset = INFINITY}, ".offset inf"},
        {max, {.size = 1, .out_dtype = DType::i32}, "needs an i32 input"},
        {sum, {.size = 1, .weighting = Weighting::weights}, "weights needs avg, rms, var or std"},
        {avg, {.size = 1, .weighting = Weighting::alpha}, "2 or 4 channels"},
        {avg,
         {.window = 2, .count_pad = true, .weighting = Weighting::mask},
         ".count_pad conflicts"},
        {median, {.window = {16, 17}, .pad = 8}, "over 256 taps"},
        {max, {.window = 2, .fill = 1}, ".fill 1 needs .border"},
        {avg, {.window = 2, .border = Border::constant, .skip = 0}, "constant"},
        {avg, {.window = 2, .taps = {{1, 2, 1}}}, "3 weights for axis h"},
        {avg, {.window = 2, .taps = {{1, -1}}}, "not negative"},
        {sum, {.window = 2, .sigma = {1, 2, 3}}, "for 3 axes"},
        {sum, {.window = 256, .pad = 200, .sigma = 1}, "at most 255"},
        {median, {.size = 1, .indices = IndexKind::plane}, "plane conflicts with median"},
        {median, {.size = 1, .percent = 5}, ".percent 5 conflicts with median"},
        {percentile, {.size = 1}, "percentile needs .percent"},
    };
    for (const auto& [reduction, options, words, shape] : refusals) {
        const PoolRequest request{reduction, options};
        const auto checked = check(request);
        const auto plan =
            checked ? plan::make_plan(request, {{shape, DType::u8}}, {}) : checked.error();
        CAPTURE(words);
        REQUIRE_FALSE(plan.has_value());
        CAPTURE(plan.error().message);
        CHECK(plan.error().message.find(words) != std::string::npos);
    }
    for (const auto& options : {PoolOptions{.window = 2, .border = Border::edge},
                                {.size = 1, .boxes = 1},
                                {.size = 1, .sampling = Sampling::area},
                                {.size = 1, .scale = 2},
                                {.size = 1, .skip = 0}}) {
        refused(check(GradientRequest{avg, options}), ErrorCode::invalid_argument,
                "conflicts with a gradient");
    }
}

TEST_CASE("an answer that cannot be given is refused by name") {
    using enum Reduction;
    const auto refuses = [](const Request& request, const TensorType& input, const char* words) {
        refused(check(request).and_then([&] { return plan::make_plan(request, {input}, {}); }),
                ErrorCode::invalid_argument, words);
    };
    const TensorType floats{{6, 6, 2}, DType::f32};
    refuses(SummaryOptions{.global = true}, floats, "needs .of");
    refuses(SummaryOptions{.of = {min, min}, .global = true}, floats, "min twice");
    refuses(SummaryOptions{.of = {median}, .global = true}, floats, "not 'median'");
    refuses(SummaryOptions{.of = {avg}, .size = 2, .sampling = Sampling::area}, floats,
            "conflicts with summary");
    refuses(HistogramOptions{}, floats, "needs a region");
    refuses(HistogramOptions{.global = true}, floats, "needs a .range");
    refuses(HistogramOptions{.range = {1, 1}, .global = true}, floats, "the lower one first");
    refuses(LocateOptions{.labels = 3}, floats, "one channel of integers");
    refuses(LocateOptions{.threshold = -1, .weigh = Weigh::value}, floats, "not negative");
    refuses(DetectOptions{}, floats, "boxes [N,A,4]");
}

TEST_CASE("a scale is refused on an i32 result, which is a copy of bits") {
    const PoolRequest request{Reduction::max, {.size = 1, .scale = 2}};
    refused(plan::make_plan(request, {{{4, 4}, DType::i32}}, {}), ErrorCode::invalid_argument,
            ".scale conflicts with an i32 result");
}
