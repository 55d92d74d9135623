#include "reference/views.hpp"
#include "support/embedded.hpp"
#include "support/forcing.hpp"

using namespace fragpool;
using namespace test;

TEST_CASE("any chain of views is read as its copy would be, by a download and by a program") {
    auto both = backends();
    auto random = seeded(120);
    const ProgramOptions shifts{
        {"x"},
        {{"y"}},
        {},
        "void kernel() { y_write(x_texel(out_at + ivec4(1, 0, 0, 0), out_group).wxyz); }"};
    for (std::size_t trial = 0; trial < 40; ++trial) {
        CAPTURE(trial);
        auto& backend = both.at(trial % 2);
        const auto x = random.values(random.shape(2, 24), dtypes.at(trial % dtypes.size()));
        const auto view = upload_in_views(backend, random, x);
        check_equal(download(backend, view), x);
        const auto shifted = [&](const Tensor& input) {
            return download(
                backend,
                must(backend.run_program(shifts, x.shape, {.named = {{"x", input}}})).front());
        };
        check_equal(shifted(view), shifted(upload(backend, x)));
    }
}

TEST_CASE("writing any range of channels leaves its neighbours, even within a texel") {
    auto both = backends();
    auto random = seeded(121);
    for (const std::int64_t channels : {2, 3, 11}) {
        for (std::int64_t begin = 0; begin < std::min<std::int64_t>(channels, 6); ++begin) {
            for (auto end = begin + 1; end <= channels; end += channels > 4 ? 2 + begin % 2 : 1) {
                CAPTURE(channels, begin, end);
                auto& backend = both.at(static_cast<std::size_t>(end % 2));
                auto whole = random.values({2, 40, channels}, begin == 1 ? DType::u8 : DType::f32);
                const auto tensor = upload(backend, whole);
                const auto kept = must(backend.max_pool(tensor, {.window = 1}));
                const auto before = whole;
                const auto part = random.values({2, 40, end - begin}, whole.dtype);
                must(backend.refill(must(tensor.channel_range({begin, end})), part.dtype,
                                    part.bytes()));
                for (std::int64_t i = 0; i < std::ssize(part.data); ++i) {
                    const auto place = i / (end - begin) * channels + begin + i % (end - begin);
                    whole.data[static_cast<std::size_t>(place)] =
                        part.data[static_cast<std::size_t>(i)];
                }
                check_equal(download(backend, tensor), whole);
                check_equal(download(backend, kept), before);
            }
        }
    }
}

TEST_CASE("a kernel with an array writes a view whose draw covers other texels too") {
    auto backend = headless();
    set_cost_model(backend, {.max_unrolled = 1});
    auto random = seeded(119);
    const auto x = random.values({2, 5, 9, 1}, DType::f32);
    const auto around =
        must(must(backend.allocate({2, 8, 9, 8}, DType::f32)).crop({{2, 7}, {0, 9}}));
    const auto y = must(around.channel_range({4, 5}));
    must(backend.pool_with(Reduction::median, {upload(backend, x), y}, PoolOptions::filter(5)));
    check_pool(backend, y, Reduction::median, x, PoolOptions::filter(5));
}

TEST_CASE("a view takes no pass, and a layout is one to read and to write") {
    auto backend = headless();
    auto random = seeded(122);
    const auto x = random.values({2, 6, 8, 5}, DType::i16);
    const auto tensor = upload(backend, x);
    const auto before = backend.counters();
    const auto planar = must(tensor.in_layout(Layout::nchw));
    const auto view = must(must(must(planar.turn(90)).mirror()).channels({4, 0, 0}));
    CHECK(backend.counters().passes == before.passes);
    CHECK(backend.counters().textures_allocated == before.textures_allocated);
    must(backend.max_pool(view, {.window = 2}));
    CHECK(backend.counters().passes == before.passes + 1);

    using namespace reference;
    check_equal(download(backend, view),
                with_channels(mirrored(turned(in_layout(x, Layout::nchw), 90)), {4, 0, 0}));
    const auto other = random.values(planar.shape(), DType::i16);
    must(backend.refill(planar, other.dtype, other.bytes()));
    check_equal(download(backend, tensor), in_layout(other, Layout::nhwc));
    CHECK(must(must(backend.allocate({3, 4}, DType::u8)).channels({0, 0})).shape() ==
          Shape{3, 4, 2});
}

TEST_CASE("a pipeline takes its views of whatever is bound, and moves a crop within a turn") {
    auto backend = headless();
    auto random = seeded(123);
    const auto frame = must(backend.allocate({9, 12, 6}, DType::u8));
    auto recorder = must(backend.record());
    const auto part = must(must(frame.turn(270)).crop({{0, 4}, {0, 6}}));
    const auto pooled = must(backend.max_pool(must(part.channel_range({3, 6})), {.window = 2}));
    auto pipeline = must(recorder.finish({.inputs = {{"frame", frame}},
                                          .outputs = {{"y", must(pooled.in_layout(Layout::chw))}},
                                          .values = {{"corner", part, "origin"}}}));
    must(pipeline.set("corner", std::array{7, 2}));
    for (int turn = 0; turn < 6; ++turn) {
        const auto x = random.values(frame.shape(), DType::u8);
        must(pipeline.setup({.named = {{"frame", upload_in_views(backend, random, x)}}}));
        must(pipeline.run());
        using namespace reference;
        const auto seen = with_channels(cropped(turned(x, 270), {{7, 11}, {2, 8}}), {3, 4, 5});
        check_equal(download(backend, pipeline.named("y")),
                    in_layout(pool(Reduction::max, seen, {.window = 2}).values, Layout::chw));
    }
}

TEST_CASE("a view that cannot be is refused") {
    auto backend = headless();
    const auto x = must(backend.allocate({4, 4, 3}, DType::u8));
    constexpr auto invalid = ErrorCode::invalid_argument;
    refused(x.turn(45), invalid, "0, 90, 180 or 270");
    refused(must(backend.allocate({7}, DType::u8)).mirror(), invalid, "2D");
    refused(x.channels({0, 3}), invalid, "of the 3");
    refused(x.channels({0, 0, 0, 0, 0}), invalid, "one to four");
    refused(x.channel_range({2, 2}), invalid, "2:2");
    refused(x.in_layout(Layout::ncw), invalid, "same axes");
    refused(Tensor().turn(90), invalid, "empty handle");
    for (const auto& view : {must(x.mirror()), must(x.channels({2, 1, 0}))}) {
        refused(backend.refill(view, std::vector<std::uint8_t>(48)), ErrorCode::unsupported,
                "only be read");
        refused(view.texture(), ErrorCode::unsupported, "view");
    }
    refused(backend.pool_with(Reduction::max, {must(x.channels(0)), must(x.channels(1))},
                              {.window = 1}),
            invalid, "same texture");
}

TEST_CASE("any one channel of bytes is summed by itself") {
    auto backend = headless();
    const auto x = seeded(130).values({4, 8, GENERATE(4, 8)}, DType::u8);
    const PoolOptions options{.window = {2, 4}};
    for (std::int64_t channel = 0; channel < x.shape[2]; ++channel) {
        check_pool(backend,
                   backend.pool(Reduction::sum, upload(backend, x).channels(channel), options),
                   Reduction::sum, reference::with_channels(x, {channel}), options);
    }
}
