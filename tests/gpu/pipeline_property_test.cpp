#include "core/tensor/dtype.hpp"
#include "support/forcing.hpp"

#include <cmath>
#include <numeric>

// Seeded chains of calls, made one by one and as a recording.

using namespace fragpool;
using namespace test;

namespace {

/// So -0 is not 0. Any NaN is as good as another.
void check_same_bits(const Values& got, const Values& expected) {
    check_equal(got, expected);
    const auto has_same_sign = [](double a, double b) {
        return std::isnan(a) || std::signbit(a) == std::signbit(b);
    };
    CHECK(std::equal(got.data.begin(), got.data.end(), expected.data.begin(), has_same_sign));
}

/// Makes one call on the latest tensors. It is refused now and then, and does the same each time.
class Caller {
public:
    Caller(Backend& backend, Random random, std::vector<Tensor> start)
        : tensors(std::move(start)), backend_(backend), random_(random) {}

    void make_calls(std::size_t count) {
        for (const auto end = tensors.size() + count; tensors.size() < end;) {
            if (const auto result = any_call()) {
                tensors.push_back(*result);
            }
        }
    }

    std::vector<Tensor> tensors;

private:
    Tensor earlier() {
        return tensors.at(static_cast<std::size_t>(random_.between(0, std::ssize(tensors) - 1)));
    }

    std::optional<DType> any_dtype() {
        return random_.one_in(2) ? std::nullopt
                                 : std::optional(static_cast<DType>(random_.between(0, 6)));
    }

    Result<Tensor> any_map(const Tensor& x) {
        const auto* expression =
            random_.among({"x * gain + 0.3", "x.wzyx - 7.5", "abs(x) / 3.0 + y", "max(x, y) * gain",
                           "x_texel(out_at - ivec4(1, 0, 0, 0), out_group)",
                           "x_sample(vec2(out_at.xy) * 0.75, 0, out_group)",
                           "dot(x, vec4(0.25)) + float(out_at.y)"});
        const auto y = random_.one_in(2) ? x : earlier();
        const auto gain = random_.among({0.7F, -1.3F});
        std::vector<NamedTensor> inputs{{"x", x}};
        if (std::string_view(expression).find(" y") != std::string_view::npos) {
            inputs.push_back({"y", y});
        }
        auto dtype = any_dtype();
        // Where both are i32, an input would be an ivec4, which these expressions are not written
        // for.
        if ((x.dtype() == DType::i32 || y.dtype() == DType::i32) &&
            dtype.value_or(x.dtype()) == DType::i32) {
            dtype = DType::f32;
        }
        return backend_.map(
            inputs, expression,
            {{{"gain", UniformType::float1, gain}}, dtype, random_.among({0, 0, 0, 1})});
    }

    /// Roundings that a compiler would merge, if it could see from one map to the next.
    Result<Tensor> maps_in_a_row(Result<Tensor> x) {
        for (const auto* expression :
             {random_.among({"x * 0.7", "x / 3.0 + 0.1"}), random_.among({"x.zyxw", "x", "-x"}),
              random_.among({"floor(x * 10.0)", "x * 30.0 - 1.0"})}) {
            x = x.and_then([&](const Tensor& input) {
                return backend_.map({{"x", input}}, expression, {.out_dtype = DType::f32});
            });
        }
        return x;
    }

    Result<Tensor> any_pool(const Tensor& x) {
        const auto reduction = random_.among({Reduction::max, Reduction::avg, Reduction::avg,
                                              Reduction::sum, Reduction::std, Reduction::median});
        auto options = random_.among<PoolOptions>({{.window = 2},
                                                   PoolOptions::filter(3),
                                                   PoolOptions::filter(9),
                                                   {.window = 1, .clamp = {-1, 90}, .scale = 0.37F},
                                                   {.window = 1},
                                                   {.window = 5, .stride = 1, .pad = 2, .sigma = 1},
                                                   {.size = 5, .sampling = Sampling::area},
                                                   {.window = 2, .stride = 1, .skip = 0},
                                                   {.global = true}});
        options.out_dtype = any_dtype();
        Bindings bindings{x};
        bindings.mask = random_.one_in(5) ? earlier() : Tensor();
        return backend_.pool_with(reduction, bindings, options).transform(&Indexed::values);
    }

    Result<Tensor> any_other(const Tensor& x) {
        const auto& shape = x.shape();
        const PoolOptions halving{.window = 2};
        switch (shape.rank() == 4 ? random_.between(0, 5) : 0) {
        case 0: return backend_.reshape(x, {1, 1, shape.elements(), 1});
        case 1: return backend_.reshape(x, {1, shape[0] * shape[1], shape[2], shape[3]});
        case 2: return x.crop({{shape[1] / 4, shape[1]}, {0, shape[2] - 1}});
        case 3: return backend_.peaks(x, {.window = 3, .top = 4}).transform(&Indexed::values);
        case 4:
            return backend_.pool_with_indices(Reduction::max, x, halving)
                .and_then([&](const Indexed& found) {
                    return backend_.unpool(found.values, found.indices,
                                           {.window = 2, .size = {shape[1], shape[2]}});
                });
        default:
            return backend_.max_pool(x, halving).and_then([&](const Tensor& dy) {
                return backend_.gradient(Reduction::avg, x, dy, halving);
            });
        }
    }

    Result<Tensor> any_camera_call(const Tensor& x) {
        switch (random_.between(0, 8)) {
        case 5: return backend_.summary(x, {.of = {Reduction::max, Reduction::avg}, .size = 3});
        case 6: return backend_.histogram(x, {.bins = 6, .range = {-2, 90}, .size = 2});
        case 7: return backend_.locate(x);
        case 8:
            return backend_.reshape(x, {Layout::nwc, {1, x.shape().elements() / 4, 4}})
                .and_then([&](const Tensor& list) {
                    return backend_.detect(list, list, {.top = 5, .candidates = 20})
                        .transform(&Indexed::values);
                });
        case 0: return x.turn(random_.among({90, 180, 270}));
        case 1: return random_.one_in(2) ? x.channels({2, 0}) : x.channel_range({1, 6});
        case 2:
            return backend_.warp(x, {.size = {9, 14}, .nearest = true, .out_dtype = any_dtype()});
        default:
            return backend_.warp(x, {.size = {12, 22},
                                     .fit = Fit::contain,
                                     .samples = random_.among({1, 1, 2}),
                                     .fill = 5,
                                     .scale = 0.5F,
                                     .out_dtype = any_dtype()});
        }
    }

    Result<Tensor> any_call() {
        const auto x = random_.one_in(6) ? earlier() : tensors.back();
        const auto kind = random_.between(0, 14);
        return kind < 2    ? maps_in_a_row(x)
               : kind < 5  ? any_map(x)
               : kind < 8  ? any_pool(x)
               : kind < 10 ? any_other(x)
                           : any_camera_call(x);
    }

    Backend& backend_;
    Random random_;
};

/// The calls give the same bytes one by one as in a recording. Gives what `explain` says of that.
std::string check_recorded(Backend& backend, const std::function<Tensor()>& calls) {
    const auto expected = download(backend, calls());
    auto recorder = must(backend.record());
    auto pipeline = must(recorder.finish({.outputs = {{"y", calls()}}}));
    must(pipeline.run());
    check_same_bits(download(backend, pipeline.output()), expected);
    return pipeline.explain();
}

} // namespace

TEST_CASE("a random pipeline gives the bits of the same calls made one by one") {
    auto both = backends();
    auto random = seeded(91);
    // Where a pass is dear, all that can be is fused.
    const std::array<plan::CostModel, 3> models{
        {{.write = 9, .pass = 1e9, .loop_batch = 1},
         {.write = 9, .loop_batch = 1},
         {.pass = 1e9, .fragment_penalty = 1e3, .loop_batch = 1, .short_axis = 4}}};
    int fused_reads = 0;
    int fused_writes = 0;
    for (std::size_t trial = 0; trial < 32; ++trial) {
        auto& backend = both.at(trial % 4 == 3 ? 1 : 0);
        auto model = models.at(trial % models.size());
        model.dispatch = default_options().dispatch;
        set_cost_model(backend, model);
        const Shape shape{random.between(1, 2), 12, 22, random.among({1, 1, 3, 4, 6})};
        const auto x = upload(backend, random.values(shape, dtypes.at(trial % dtypes.size())));
        const Random choices(static_cast<std::uint64_t>(random.between(0, 1'000'000)));
        constexpr std::size_t calls = 5;

        Caller one_by_one(backend, choices, {x});
        one_by_one.make_calls(calls);

        auto recorder = must(backend.record());
        Caller recorded(backend, choices, {x});
        recorded.make_calls(calls);
        const auto other = static_cast<std::size_t>(random.between(0, calls));
        auto pipeline = must(recorder.finish(
            {.outputs = {{"last", recorded.tensors.back()}, {"other", recorded.tensors[other]}}}));
        must(pipeline.run());

        CAPTURE(trial);
        const auto explained = pipeline.explain();
        INFO(explained);
        fused_reads += explained.find("its read") != std::string::npos ? 1 : 0;
        fused_writes += explained.find("its write") != std::string::npos ? 1 : 0;
        check_same_bits(download(backend, pipeline.named("last")),
                        download(backend, one_by_one.tensors.back()));
        check_same_bits(download(backend, pipeline.named("other")),
                        download(backend, one_by_one.tensors[other]));
    }
    CHECK(fused_reads > 0);
    CHECK(fused_writes > 0);
}

TEST_CASE("maps in a row round as they do one by one") {
    auto backend = headless();
    std::vector<float> numbers(1024);
    std::iota(numbers.begin(), numbers.end(), 0.0F);
    const auto input = must(backend.upload({16, 16, 4}, numbers));
    const auto mapped = [&] {
        auto x = input;
        for (const auto* expression : {"x * 0.7", "x.zyxw", "floor(x * 10.0)"}) {
            x = must(backend.map({{"x", x}}, expression));
        }
        return x;
    };
    CHECK(check_recorded(backend, mapped).find("1 pass") != std::string::npos);
}

TEST_CASE("a fused map skips its rounding only where it can give nothing but codes") {
    using enum DType;
    struct Row {
        DType from;
        const char* expression;
        DType to;
        double (*value)(double x);
        bool is_rounded;
    };
    const auto row = GENERATE(
        values<Row>({{u8, "255.0 - x", u8, [](double x) { return 255 - x; }, false},
                     {u8, "x.rgba - 128. // centred", i8, [](double x) { return x - 128; }, false},
                     {i8, "127.0 - x", u8, [](double x) { return 127 - x; }, false},
                     {u8, "0.0 - x", i16, [](double x) { return -x; }, false},
                     {u8, "x + x + 1.0", u16, [](double x) { return 2 * x + 1; }, false},
                     {u8, "254.0 - x", u8, [](double x) { return 254 - x; }, true},
                     {u8, "256.0 - x", u8, [](double x) { return 256 - x; }, true},
                     {i8, "0.0 - x", i8, [](double x) { return -x; }, true},
                     {i8, "x / 64.0", i8, [](double x) { return x / 64; }, true},
                     {u8, "x + 0.5", u16, [](double x) { return x + 0.5; }, true},
                     {u8, "x + 5.0e-1", u16, [](double x) { return x + 0.5; }, true},
                     {u8, "x + -1.0", u16, [](double x) { return x - 1; }, true},
                     {u8, "x * 2.0", u8, [](double x) { return 2 * x; }, true},
                     {u8, "x + 16777216.0 - 16777216.0", u8, nullptr, true},
                     {f32, "x", u8, [](double x) { return x; }, true}}));
    CAPTURE(row.expression);
    auto backend = headless();
    Values input{{8, 8, 4}, row.from, std::vector<double>(256)};
    std::iota(input.data.begin(), input.data.end(),
              row.from == f32 ? -3.25 : codes_of(row.from).lowest);
    const auto x = upload(backend, input);
    auto recorder = must(backend.record());
    const Tensor codes = backend.map({{"x", x}}, row.expression, {.out_dtype = row.to});
    const Tensor seen = backend.map({{"x", codes}}, "x", {.out_dtype = f32});
    auto pipeline = must(recorder.finish({.outputs = {{"y", seen}}}));
    must(pipeline.run());

    const auto explained = pipeline.explain_glsl();
    CHECK(explained.find("1 pass") != std::string::npos);
    CHECK((explained.find("round_unsigned") != std::string::npos) == row.is_rounded);
    if (row.value != nullptr) {
        Values expected{input.shape, f32, {}};
        for (const double number : input.data) {
            expected.data.push_back(nearest_in(row.to, row.value(number)) + 0.0);
        }
        check_same_bits(download(backend, pipeline.output()), expected);
    }
}

TEST_CASE("a warp before a reduction gives the bits that it gives by itself") {
    auto backend = headless();
    auto random = seeded(92);
    set_cost_model(backend, {.write = 9, .pass = 1e9, .dispatch = default_options().dispatch});
    const auto x = upload(backend, random.values({23, 31, 4}, DType::f32));
    const auto region =
        GENERATE(PoolOptions{.global = true}, PoolOptions{.window = 2}, PoolOptions{.size = 3});
    const auto reduction = GENERATE(Reduction::sum, Reduction::max);
    check_recorded(backend, [&] {
        return must(backend.pool(reduction, must(backend.warp(x, {.size = {14, 18}})), region));
    });
}
