#include "support/call_counter.hpp"
#include "support/forcing.hpp"
#include "support/host.hpp"
#include "support/spy.hpp"

#include <algorithm>
#include <utility>

using namespace fragpool;
using namespace test;

namespace {

struct Recording {
    Tensor row(const std::vector<double>& values, DType dtype = DType::f32) {
        return upload(gpu, {{1, std::ssize(values)}, dtype, values});
    }

    std::vector<double> read(const Tensor& tensor) { return download(gpu, tensor).data; }

    std::uint64_t passes_of(Operator& pipeline) const {
        const auto before = gpu.counters().passes;
        must(pipeline.run());
        return gpu.counters().passes - before;
    }

    Operator filters(const Tensor& x, int count) {
        auto recorder = must(gpu.record());
        auto y = x;
        for (int i = 0; i < count; ++i) {
            y = must(gpu.max_pool(y, PoolOptions::filter(3)));
        }
        return must(recorder.finish({.outputs = {{"y", y}}}));
    }

    using Row = std::vector<double>;
    static constexpr auto invalid = ErrorCode::invalid_argument;
    static constexpr auto out_of_turn = ErrorCode::invalid_state;

    Host host{};
    Spy spy{};
    Backend gpu = must(Backend::attach(Spy::options()));
};

} // namespace

TEST_CASE_METHOD(Recording,
                 "a recording draws nothing until it runs, and then only what is needed") {
    const auto x = row({1, 5, 8, 2});
    const auto before = gpu.counters();
    auto recorder = must(gpu.record());
    const auto pairs = must(gpu.max_pool(x, {.window = {1, 2}}));
    const auto unwanted = must(gpu.pool(Reduction::median, pairs, {.global = true}));
    const auto mean = must(gpu.avg_pool(pairs, {.global = true}));
    CHECK(gpu.counters().textures_allocated == before.textures_allocated);
    auto frame = must(recorder.finish({.outputs = {{"mean", mean}}}));
    CHECK(gpu.counters().passes == before.passes);
    CHECK(read(mean) == Row{0});
    CHECK(passes_of(frame) == 2);
    CHECK(read(mean) == Row{6.5});
    must(gpu.refill(x, std::array{0.0F, 2.0F, 4.0F, 0.0F}));
    must(frame.run());
    CHECK(read(frame.named("mean")) == Row{3});
    CHECK(read(frame.output()) == Row{3});

    for (const auto& scratch : {pairs, unwanted, must(pairs.crop({{0, 1}, {0, 1}}))}) {
        refused(gpu.download_async(scratch), out_of_turn, "became scratch");
        refused(gpu.max_pool(scratch, {.window = 1}), out_of_turn, "became scratch");
        refused(scratch.texture(), out_of_turn, "became scratch");
    }
    refused(frame.reshape(x.shape(), x.dtype()), out_of_turn, "record it again");
    refused(recorder.finish({}), out_of_turn, "finished already");
}

TEST_CASE_METHOD(
    Recording, "what cannot be recorded says so, and a recording that ends badly leaves nothing") {
    const auto x = row({1, 2});
    auto prepared = must(gpu.create_pool(Reduction::max, {.global = true}));
    run(prepared, {x});
    const auto before = gpu.counters().bytes_in_use;
    {
        const auto abandoned = must(gpu.record());
        const auto y = must(gpu.map({{"x", x}}, "-x"));
        refused(gpu.download<float>(x), out_of_turn, "a download cannot be recorded");
        refused(gpu.refill(x, std::array{0.0F, 0.0F}), out_of_turn, "cannot be recorded");
        refused(prepared.run(), out_of_turn, "cannot be recorded");
        refused(prepared.setup({y}), out_of_turn, "cannot be recorded");
        refused(gpu.self_test(), out_of_turn, "cannot be recorded");
        refused(gpu.record(), out_of_turn, "cannot be recorded");
        refused(y.texture(), ErrorCode::unsupported, "being recorded");
        refused(gpu.pool_with(Reduction::max, {y, y}, {.window = 1}), invalid, "in place");
    }
    const auto refuses = [&](const std::function<PipelineOptions(const Tensor&)>& options,
                             const char* words) {
        auto recorder = must(gpu.record());
        const auto y = must(gpu.max_pool(x, {.window = 1, .scale = 2}));
        refused(recorder.finish(options(y)), invalid, words);
        refused(gpu.download<float>(y), out_of_turn, "became scratch");
    };
    using Options = PipelineOptions;
    refuses([](auto) { return Options{}; }, "has no effect");
    refuses([&](auto y) { return Options{{{"y", x}}, {{"y", y}}}; }, "given twice");
    refuses([](auto y) { return Options{{{"x", y}}}; }, "is a recorded result");
    refuses([](auto y) { return Options{.carry = {{y, y}}}; }, "from allocate or upload");
    refuses(
        [&](auto y) {
            return Options{.carry = {{y, prepared.output()}}};
        },
        "cannot be carried");
    refuses([](auto y) { return Options{{}, {{"y", y}}, {}, {{"k", y, "skip"}}}; }, "made without");
    refuses(
        [](auto y) {
            return Options{{}, {{"y", y}}, {}, {{"k", y, "origin"}}};
        },
        "needs a crop");
    CHECK(gpu.counters().bytes_in_use == before);
    CHECK(read(must(gpu.map({{"x", x}}, "-x"))) == Row{-1, -2});
}

TEST_CASE_METHOD(Recording,
                 "a whole frame is rebound, set, run and read with nothing made or compiled") {
    const auto x = row({1, 2, 3, 4, 5, 6}, DType::u8);
    const auto colours = upload(gpu, {{1, 1, 3}, DType::u8, {0, 0, 0}});
    auto recorder = must(gpu.record());
    const auto band = must(x.crop({{0, 1}, {0, 3}}));
    const auto inner = must(band.crop({{0, 1}, {1, 3}}));
    const auto most = must(gpu.max_pool(inner, {.global = true, .offset = 10}));
    const auto tinted = must(gpu.map({{"rgb", colours}, {"most", most}}, "rgb + gain * most",
                                     {{{"gain", UniformType::float1}}}));
    auto frame =
        must(recorder.finish({.inputs = {{"x", x}},
                              .outputs = {{"most", most}, {"tinted", tinted}, {"band", band}},
                              .values = {{"from", band, "origin"}, {"lift", most, "offset"}}}));
    refused(frame.run(), invalid, "'gain' is unset");
    refused(frame.set("from", std::array{0, 4}), invalid, "from 0 to 3");
    refused(frame.set("offset", 1), invalid, "no uniform or named value");
    refused(frame.setup({.named = {{"x", most}}}), invalid, "needs u8 of shape [1,6]");
    refused(frame.setup({.named = {{"z", x}}}), invalid, "no such input");

    const Values next{{1, 6, 1}, DType::u8, {10, 20, 30, 40, 50, 60}};
    const auto source = Host::texture(GL_R8, next);
    const auto target = Host::texture(GL_R8, 1, 1);
    const auto borrowed = std::array{must(gpu.borrow(source)), must(gpu.borrow(target))};
    std::pair<int, std::uint64_t> made;
    for (const int step : {0, 1, 2, 3}) {
        must(gpu.refill(colours, std::array<std::uint8_t, 3>{1, 2, 3}));
        must(frame.setup({.named = {{"x", borrowed[0]}, {"most", borrowed[1]}}}));
        must(frame.set("from", std::array{0, step}));
        must(frame.set("lift", step));
        must(frame.set("gain", 2.0F));
        const auto waits = spy.waits;
        must(frame.run());
        const auto readback =
            must(gpu.download_async({frame.named("tinted"), frame.named("band")}));
        CHECK(spy.waits == waits);
        const int expected = 30 + 11 * step;
        CHECK(Host::read(target)[0] == expected);
        CHECK(must(readback.read<std::uint8_t>(0))[2] == 2 * expected + 3);
        CHECK(must(readback.read<std::uint8_t>(1))[0] == 10 + 10 * step);
        refused(readback.read<std::uint8_t>(2), invalid, "has 2 tensors");
        const std::pair now{spy.allocated_objects, gpu.counters().programs_compiled};
        // Only the readback's fence is new.
        CHECK((step == 0 || now == std::pair{made.first + 1, made.second}));
        made = now;
    }
}

TEST_CASE_METHOD(Recording,
                 "a finish that runs out of memory at any point leaves the backend as it was") {
    const auto x = row({1, 2, 3});
    const auto last = row({10, 10, 10});
    const auto before = gpu.counters().bytes_in_use;
    for (int failing = 0;; ++failing) {
        must(gpu.trim());
        auto recorder = must(gpu.record());
        const auto most = must(gpu.max_pool(x, PoolOptions::filter(3)));
        const auto next = must(gpu.map({{"a", most}, {"b", last}}, "a + b"));
        const auto sum = must(gpu.pool(Reduction::sum, most, {.global = true}));
        spy.failing_allocation = spy.allocations + failing;
        auto frame = recorder.finish({.outputs = {{"sum", sum}}, .carry = {{next, last}}});
        const bool was_spared = spy.allocations <= std::exchange(spy.failing_allocation, -1);
        CHECK(read(last) == Row{10, 10, 10});
        if (!frame) {
            CHECK(gpu.counters().bytes_in_use == before);
        } else if (was_spared) {
            CHECK(failing > 3);
            must(frame->run());
            CHECK(read(last) == Row{12, 13, 13});
            return;
        }
    }
}

TEST_CASE_METHOD(Recording, "a carry hands a result on with no copy, and a refill resets it") {
    const auto x = row({1, 2});
    const auto total = row({100, 200});
    auto recorder = must(gpu.record());
    const auto sum = must(gpu.map({{"x", x}, {"total", total}}, "x + total"));
    auto frame = must(recorder.finish({.outputs = {{"sum", sum}}, .carry = {{sum, total}}}));
    for (const double runs : {1, 2, 3}) {
        CHECK(passes_of(frame) == 1);
        for (const auto& tensor : {sum, total, frame.named("sum")}) {
            CHECK(read(tensor) == Row{100 + runs, 200 + 2 * runs});
        }
    }
    const auto kept = must(gpu.max_pool(total, {.window = 1}));
    must(gpu.refill(total, std::array{0.0F, 0.0F}));
    must(frame.run());
    must(frame.run());
    CHECK(read(total) == Row{2, 4});
    CHECK(read(kept) == Row{103, 206});
}

TEST_CASE_METHOD(Recording, "an input can be carried, and carried again") {
    const auto x = row({0});
    const auto last = row({0});
    const auto older = row({0});
    auto recorder = must(gpu.record());
    const auto digits =
        must(gpu.map({{"a", older}, {"b", last}, {"c", x}}, "100.0 * a + 10.0 * b + c"));
    auto frame = must(
        recorder.finish({.outputs = {{"digits", digits}}, .carry = {{x, last}, {last, older}}}));
    for (const float value : {1.0F, 2.0F, 3.0F, 4.0F}) {
        must(gpu.refill(x, std::array{value}));
        must(frame.run());
    }
    CHECK(read(digits) == Row{234});
}

TEST_CASE_METHOD(Recording,
                 "writes to the app's tensors and uploads from its buffer keep their order") {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    const auto fill = [&](const std::array<float, 6>& values) {
        glBindBuffer(GL_ARRAY_BUFFER, buffer);
        glBufferData(GL_ARRAY_BUFFER, sizeof values, values.data(), GL_DYNAMIC_DRAW);
    };
    fill({});
    const auto canvas = row({9, 9, 9, 9});
    auto recorder = must(gpu.record());
    const auto before = must(gpu.map({{"x", canvas}}, "x + 0.5"));
    const auto planar = must(gpu.upload({Layout::chw, {3, 1, 2}}, DType::f32, Buffer{buffer}));
    const auto plain = must(gpu.upload({1, 6}, DType::f32, Buffer{buffer}));
    must(gpu.refill(must(canvas.crop({{0, 1}, {0, 1}})), Buffer{buffer, 4}));
    must(gpu.pool_with(Reduction::sum, {plain, must(canvas.crop({{0, 1}, {1, 3}}))},
                       {.window = {1, 3}}));
    const auto both = must(gpu.map({{"a", before}, {"b", canvas}}, "100.0 * a + b"));
    const auto sums = must(gpu.reshape(must(gpu.pool(Reduction::sum, planar, {.global = true})),
                                       {Layout::nc, {1, 3}}));
    auto frame = must(recorder.finish({.outputs = {{"both", both}, {"sums", sums}}}));
    CHECK(read(canvas) == Row{9, 9, 9, 9});
    fill({1, 2, 3, 4, 5, 6});
    must(frame.run());
    CHECK(read(both) == Row{952, 956, 965, 959});
    CHECK(read(sums) == Row{3, 7, 11});
    glDeleteBuffers(1, &buffer);
    refused(frame.run(), invalid, "is not a buffer");
}

TEST_CASE_METHOD(Recording, "three maps around a pool are one pass, on every class of device") {
    const auto device = GENERATE(DeviceClass::software, DeviceClass::desktop, DeviceClass::mobile);
    set_cost_model(gpu, plan::cost_model_for(device, default_options().dispatch));
    const auto x = must(gpu.allocate({1080, 1920, 4}, DType::u8));
    auto recorder = must(gpu.record());
    auto y = must(gpu.map({{"x", x}}, "255.0 - x"));
    y = must(gpu.max_pool(must(gpu.map({{"x", y}}, "0.5 * x")), {.window = 2}));
    y = must(
        gpu.max_pool(must(gpu.map({{"x", y}}, "x + 1.0")), {.window = 1, .out_dtype = DType::f16}));
    const auto explained = must(recorder.finish({.outputs = {{"y", y}}})).explain();
    for (const auto* words : {"pipeline, 1 pass", "its read: 0.5 * x", "its write: x + 1.0",
                              "its write: a conversion", " 0 bytes of scratch"}) {
        CAPTURE(words, explained);
        CHECK(explained.find(words) != std::string::npos);
    }
}

TEST_CASE_METHOD(Recording,
                 "a long chain holds no more than a short one, and a turned one compiles nothing") {
    const auto x = must(gpu.allocate({1080, 1920, 4}, DType::u8));
    const auto bytes_of = [&](int count) {
        const auto pipeline = filters(x, count);
        return gpu.counters().bytes_in_use;
    };
    CHECK(bytes_of(20) == bytes_of(3));
    const auto compiled = gpu.counters().programs_compiled;
    filters(must(gpu.allocate({1920, 1080, 4}, DType::u8)), 3);
    CHECK(gpu.counters().programs_compiled == compiled);
}

TEST_CASE_METHOD(Recording, "ten passes make a third of the GL calls of ten operators") {
    auto options = default_options();
    options.loader = load_recording;
    gpu = must(Backend::attach(options));
    set_cost_model(gpu, {.write = 1e9, .dispatch = options.dispatch}); // One pass each.
    const auto x = must(gpu.allocate({16, 16, 4}, DType::u8));
    auto alone = must(gpu.create_pool(Reduction::max, PoolOptions::filter(3)));
    run(alone, {x});
    auto pipeline = filters(x, 10);
    REQUIRE(passes_of(pipeline) == 10);
    const auto calls = calls_of([&] { must(pipeline.run()); });
    CHECK(3 * calls.size() <= 10 * calls_of([&] { must(alone.run()); }).size());
    const auto readback = calls_of([&] { must(gpu.download_async({x, x, pipeline.output()})); });
    CHECK(std::count(readback.begin(), readback.end(), "glFenceSync") == 1);
}

TEST_CASE("a warp fuses into a choice among channels, whose unread result is not written") {
    auto gpu = headless();
    auto model = plan::cost_model_for(
        GENERATE(DeviceClass::software, DeviceClass::desktop, DeviceClass::mobile),
        default_options().dispatch);
    model.fragment_penalty = model.parallel_texels = 1; // As for a whole frame, on NVIDIA.
    set_cost_model(gpu, model);
    const auto logits = upload(gpu, Random(5).values({5, 5, GENERATE(21, 150)}, DType::f32));
    const bool wants_values = GENERATE(false, true);
    const auto call = [&] {
        const auto large = must(gpu.warp(logits, {.size = {30, 40}}));
        const auto best = must(gpu.pool_with_indices(Reduction::max, large, {.axes = 2}));
        return wants_values ? best.values
                            : must(gpu.map({{"x", best.indices}}, "x", {.out_dtype = DType::u8}));
    };
    const auto expected = download(gpu, call());
    auto recorder = must(gpu.record());
    auto op = must(recorder.finish({.outputs = {{"y", call()}}}));
    must(op.run());
    check_equal(download(gpu, op.output()), expected);
    CHECK(op.explain().find("totals: 1 pass, 0 bytes of scratch") != std::string::npos);
}

TEST_CASE("indices that are read without their values are the same in a recording") {
    auto gpu = headless();
    auto random = seeded(29);
    for (std::size_t trial = 0; trial < 12; ++trial) {
        CAPTURE(trial);
        const auto x = upload(gpu, random.values({5, 6, 3}, dtypes.at(trial % dtypes.size())));
        auto options = std::array<PoolOptions, 4>{
            {{.window = 1},
             {.window = 2},
             {.global = true},
             {.axes = 2}}}.at(trial % 4);
        options.skip = trial < 4 ? std::nullopt : random.among({options.skip, std::optional(0.0)});
        options.scale = trial < 8 ? Reals() : Reals(2);
        const auto call = [&] {
            return must(gpu.pool_with_indices(Reduction::min, x, options)).indices;
        };
        const auto expected = download(gpu, call());
        auto recorder = must(gpu.record());
        auto op = must(recorder.finish({.outputs = {{"y", call()}}}));
        must(op.run());
        check_equal(download(gpu, op.output()), expected);
    }
}
