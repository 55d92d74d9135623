// Each stated limit at both its ends, and costs that must follow the job.

#include "core/request/option_table.hpp"
#include "reference/answers.hpp"
#include "reference/views.hpp"
#include "support/forcing.hpp"
#include "support/trials.hpp"
#include "support/warps.hpp"

#include <functional>
#include <map>

using namespace fragpool;
using namespace test;

namespace {

struct Limits {
    /// Of a list with the boxes' four channels first.
    void check_detect(const Values& x, const DetectOptions& options) {
        const auto list = upload(backend, x);
        const auto found = must(backend.detect(must(list.channel_range({0, 4})),
                                               must(list.channel_range({4, x.shape[2]})), options));
        const auto expected = reference::detect(x, options);
        check_equal(download(backend, found.indices), expected.indices);
        check_equal(download(backend, found.values), expected.values);
    }

    Tensor checked_pool(Reduction reduction, const Values& x, const PoolOptions& options) {
        auto y = must(backend.pool(reduction, upload(backend, x), options));
        const auto expected = reference::pool(reduction, x, options).values;
        check_equal(download(backend, y), expected,
                    tolerance_of({reduction, options}, x, y.dtype()));
        return y;
    }

    Backend backend = headless();
    Random random = seeded(210);
    Values bytes = random.values({1, 70, 90, 1}, DType::u8);
    Tensor input = upload(backend, bytes);
};

using Checks = std::map<std::string_view, std::function<void(int)>>;

/// Calls the check of each option whose row has a small whole limit, with both its ends.
template <class Options>
void check_ends(const Checks& checks) {
    std::size_t checked = 0;
    for_each_option<Options>([&](auto field, auto /*in_c*/, const Option& option) {
        using Field = std::remove_cvref_t<decltype(Options{}.*field)>;
        if (one_of<Field, int, OptionalWhole<int>> && option.bounds.most <= 4096) {
            for (const auto end : {option.bounds.least, option.bounds.most}) {
                CAPTURE(option.name, end);
                checks.at(option.name)(static_cast<int>(end));
            }
            ++checked;
        }
    });
    CHECK(checked == checks.size());
}

/// So many things side by side, each seen by several anchors whose scores lie together.
Values crowd(std::int64_t things, std::int64_t anchors_of_each) {
    const auto anchors = things * anchors_of_each;
    return reference::tabulated({Layout::nwc, {1, anchors, 5}}, DType::f32, [&](const Extent& at) {
        const auto rank = at[axis::w] * 7919 % anchors;
        const auto left = 20 * (rank / anchors_of_each);
        return static_cast<double>(
            std::array<std::int64_t, 5>{left, 0, left + 10, 10, anchors - rank}.at(
                static_cast<std::size_t>(at[axis::c])));
    });
}

} // namespace

TEST_CASE_METHOD(Limits, "each whole option is right at both ends of its range", "[heavy]") {
    const auto predictions = any_predictions(random, {Layout::nwc, {1, 4200, 6}}, false);
    check_ends<PoolOptions>(
        {{"samples", [&](int samples) {
              checked_pool(Reduction::avg, bytes,
                           {.size = 3, .sampling = Sampling::bilinear, .samples = samples});
          }}});
    check_ends<WarpOptions>({{"samples", [&](int samples) {
                                  const WarpOptions options{.size = 5, .samples = samples};
                                  check_warp(download(backend, must(backend.warp(input, options))),
                                             bytes, options);
                              }}});
    check_ends<HistogramOptions>(
        {{"bins", [&](int bins) {
              check_equal(
                  download(backend, must(backend.histogram(input, {.bins = bins, .global = true}))),
                  reference::histogram(bytes, bins, 0, 256, {.global = true}));
          }}});
    check_ends<LocateOptions>(
        {{"labels", [&](int labels) {
              check_equal(download(backend, must(backend.locate(input, {.labels = labels}))),
                          reference::locate(bytes, {.labels = labels}), {1e-5, 1e-4});
          }}});
    check_ends<PeakOptions>(
        {{"top", [&](int top) {
              const PeakOptions options{.window = 1, .top = top};
              check_equal(download(backend, must(backend.peaks(input, options)).indices),
                          reference::peaks(bytes, options).indices);
          }}});
    check_ends<DetectOptions>(
        {{"top", [&](int top) { check_detect(predictions, {.top = top, .iou = 0.75F}); }},
         {"candidates",
          [&](int candidates) { check_detect(predictions, {.candidates = candidates}); }}});
    check_ends<MapOptions>(
        {{"channels", [&](int channels) {
              check_equal(
                  download(backend, must(backend.map({{"x", input}}, "x", {.channels = channels}))),
                  reference::with_channels(
                      bytes, std::vector<std::int64_t>(static_cast<std::size_t>(channels))));
          }}});
    check_ends<SummaryOptions>({});
    check_ends<UnpoolOptions>({});
}

TEST_CASE_METHOD(Limits, "disks, taps and sliding ranks are right at their least and their largest",
                 "[heavy]") {
    for (const bool is_largest : {false, true}) {
        const std::int64_t length = is_largest ? 255 : 1;
        checked_pool(Reduction::max, bytes,
                     {.window = length, .stride = 40, .pad = length / 2, .disk = true});
        checked_pool(Reduction::avg, bytes,
                     {.window = {1, length}, .stride = 9, .pad = Padding::same(), .sigma = 40});
        checked_pool(Reduction::median, bytes, {.window = is_largest ? 16 : 1, .stride = 9});
    }
}

TEST_CASE_METHOD(Limits, "detect cuts no candidate, and says which rows it cannot know",
                 "[heavy]") {
    check_detect(crowd(80, 9), {});
    check_detect(crowd(64, 64), {});
    const auto too_many = crowd(50, 100);
    CHECK(reference::detect(too_many, {}).indices.data.at(41) == -2);
    check_detect(too_many, {});
    check_detect(too_many, {.top = 41});
    check_detect(too_many, {.threshold = 904});
    check_detect(too_many, {.threshold = 903});
}

TEST_CASE_METHOD(Limits, "centred boxes of bytes are refused") {
    const auto list = must(backend.allocate({Layout::nwc, {1, 3, 4}}, DType::i8));
    refused(backend.detect(list, list, {.centred = true}), ErrorCode::invalid_argument, "convert");
}

TEST_CASE_METHOD(Limits, "a histogram of i32 is exact at each edge, or refused") {
    const auto range = GENERATE(Reals{0, 0x1p31F}, Reals{-0x1p31F, 0x1p31F},
                                Reals{33554432, 33554436}, Reals{-7, 2e9F});
    const int bins = GENERATE(3, 1023);
    const double low = range[0];
    const double high = range[1];
    Values x{{std::int64_t{3} * (bins + 1)}, DType::i32, {}};
    for (int edge = 0; edge <= bins; ++edge) {
        for (const int away : {-1, 0, 1}) {
            x.data.push_back(std::clamp(std::ceil(low + (high - low) * edge / bins) + away, -0x1p31,
                                        0x1p31 - 1));
        }
    }
    const auto ids = upload(backend, x);
    check_equal(download(backend, must(backend.histogram(
                                      ids, {.bins = bins, .range = range, .global = true}))),
                reference::histogram(x, bins, low, high, {.global = true}));
    refused(backend.histogram(ids, {.range = {0, 1e10F}, .global = true}),
            ErrorCode::invalid_argument, "would not be exact");
}

TEST_CASE_METHOD(Limits,
                 "a border may be longer than its tensor, and costs its length and not its area") {
    const auto border = static_cast<Border>(GENERATE(1, 2, 3, 4, 5));
    auto options = PoolOptions::filter({71, 91});
    options.border = border;
    options.fill = border == Border::constant ? Reals{200} : Reals{};
    const auto strip = random.values({1, GENERATE(1, 4), 3, 2}, DType::u8);
    checked_pool(Reduction::avg, strip, options);
    options.stride = 2;
    options.sigma = 30;
    checked_pool(Reduction::sum, strip, options);

    options = PoolOptions::filter(20'001);
    options.border = border;
    auto op = must(backend.create_pool(Reduction::max, options));
    must(op.reshape({30, 30}, DType::u8));
    // A few tensors of the window's length by the input's side, and none of its square.
    CHECK(backend.counters().bytes_in_use < std::size_t{5} * 20'001 * 30);
}

TEST_CASE_METHOD(Limits,
                 "pads that would fill the memory, and endless chains of views, are refused") {
    const auto three = must(backend.allocate({3}, DType::f32));
    constexpr std::int64_t pad = 1 << 29;
    for (const auto& options : {PoolOptions{.window = 1, .pad = pad, .border = Border::constant},
                                PoolOptions{.window = 2 * pad, .pad = pad, .border = Border::wrap},
                                PoolOptions{.window = pad + 1, .stride = 1, .pad = pad}}) {
        refused(backend.max_pool(three, options), ErrorCode::too_large, "lengthens it");
    }
    auto view = input;
    for (int i = 0; i < 1024; ++i) {
        view = must(view.flip());
    }
    refused(view.mirror(), ErrorCode::too_large, "1023 others");
    auto recorder = must(backend.record());
    auto pipeline = must(recorder.finish({.inputs = {{"x", input}}, .outputs = {{"y", view}}}));
    must(pipeline.run());
    check_equal(download(backend, pipeline.output()), bytes);
}

TEST_CASE_METHOD(Limits, "a small scale is refused where the result would default to integers") {
    refused(backend.avg_pool(input, {.window = 2, .scale = 1 / 255.0F}),
            ErrorCode::invalid_argument, ".out_dtype");
    refused(backend.warp(input, {.size = 2, .scale = -0.06F}), ErrorCode::invalid_argument,
            ".out_dtype");
    checked_pool(Reduction::avg, bytes, {.window = 2, .scale = 1 / 16.0F});
    checked_pool(Reduction::avg, bytes, {.window = 2, .out_dtype = DType::u8, .scale = 0.01F});
    checked_pool(Reduction::sum, bytes, {.window = 2, .scale = 0.01F});
}

TEST_CASE_METHOD(Limits, "a refusal names only what was given") {
    const auto refusal = backend.max_pool(input, {.window = 100});
    refused(refusal, ErrorCode::invalid_argument, ".window 100 on axis h");
}
