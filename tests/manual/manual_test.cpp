#include "scene.hpp"
#include "support/gpu.hpp"
#include "support/host.hpp"

#include <cstdio>
#include <iterator>
#include <sstream>

// The code of the README, of the tutorial, of the platforms' page and of the operators' pages.
namespace manual {
#include "manual.inc"
} // namespace manual

using namespace fragpool;
using namespace test;

TEST_CASE("each call in the manual gives what its comment says") {
    using namespace manual;
    const std::vector<std::pair<std::string, Result<Tensor> (*)(Backend&)>> calls{
#include "manual_results.inc"
    };
    REQUIRE(calls.size() >= 9);
    auto gpu = headless();
    for (const auto& [said, call] : calls) {
        std::istringstream numbers(said);
        CHECK(download(gpu, must(call(gpu))).data ==
              std::vector(std::istream_iterator<double>(numbers), {}));
    }
}

TEST_CASE("the tutorial's app pools a camera's frame, and finds what moves in it") {
    const Host host;
    auto gpu = must(Backend::attach(default_options()));
    const GreyFrame dark(gpu, 1280, 720, [](int, int) { return 16; });
    const GreyFrame lit(gpu, 1280, 720, [](int x, int y) { return x < 32 && y < 48 ? 235 : 16; });
    const auto upright = [&](const GreyFrame& frame) {
        return manual::upright_frame(gpu, frame.planes()[0].texture()->name,
                                     frame.planes()[1].texture()->name);
    };

    auto mosaic = manual::prepare_mosaic(gpu);
    const auto texture = manual::draw_mosaic(mosaic, upright(lit));
    const auto drawn = must(gpu.borrow({texture, GL_RGBA8, 45, 80}));
    const auto corner = must(drawn.crop({{1, 3}, {41, 43}})->channels(0));
    CHECK(download(gpu, corner).data == std::vector<double>{0, 255, 0, 0});

    auto op = manual::prepare_watch(gpu, upright(dark));
    std::optional<Readback> pending;
    std::vector<std::vector<float>> answers;
    for (const auto* frame : {&dark, &lit, &lit, &lit}) {
        answers.push_back(manual::watch(gpu, op, upright(*frame), pending));
        must(pending->read<float>()); // A frame's time passes.
    }
    const std::vector<float> still{0, -1, -1, 0, 0, 0, 0};
    CHECK(answers == std::vector{{}, still, {6, 43, 0.5, 42, 0, 45, 2}, still});
}

TEST_CASE("the README's frame keeps the person sharp, and blurs the rest with no halo") {
    const Host host;
    auto gpu = must(Backend::attach(default_options()));
    // The person is the left half, in white. Behind them are stripes of black and grey.
    const GreyFrame frame(gpu, 256, 32, [](int x, int) { return x < 128 ? 235 : x % 2 * 86 + 16; });
    const auto model = [&](const Tensor& input) -> Tensor {
        return gpu.map({{"x", input}}, "step(0.9, x.g)", {.channels = 1});
    };
    const Tensor picture = manual::blur_background(gpu, must(frame.planes()[0].texture()),
                                                   must(frame.planes()[1].texture()), model);
    const auto row = download(gpu, must(picture.crop({{9, 10}, {0, 256}})->channels(1))).data;
    for (std::size_t x = 0; x < row.size(); ++x) {
        CHECK(row[x] == Approx(x < 128 ? 255 : 50).margin(x < 128 ? 0 : 5));
    }
}

TEST_CASE("each platform's frame goes to a model and back") {
    const Host host;
    auto gpu = must(Backend::attach(default_options()));
    const auto record = [&](const Tensor& frame, DType dtype) {
        auto first = must(gpu.record());
        const Tensor input =
            gpu.warp(frame.channel_range({0, 3}), {.size = 256, .out_dtype = dtype});
        auto before =
            must(first.finish({.inputs = {{"frame", frame}}, .outputs = {{"input", input}}}));
        const Tensor output = gpu.allocate({256, 256, 1}, dtype);
        auto second = must(gpu.record());
        const Tensor picture = gpu.map({{"x", frame}, {"gain", gpu.warp(output, {.size = 8})}},
                                       "x * gain", {.out_dtype = DType::u8});
        auto after = must(second.finish(
            {.inputs = {{"frame", frame}, {"output", output}}, .outputs = {{"picture", picture}}}));
        return std::pair{std::move(before), std::move(after)};
    };
    // The model gives a half wherever its input is not black.
    const auto infer = [&](const Tensor& input, const Tensor& output) {
        must(gpu.pool_with(Reduction::max, {.input = input, .output = output},
                           {.axes = 2, .clamp = {0, 0.5F}}));
    };
    const auto last_green = [&](const Tensor& picture) {
        return download(gpu, must(picture.channels(1))).data.back();
    };
    const GreyFrame grey(gpu, 8, 8, [](int, int) { return 188; });
    const AppBuffer first(std::size_t{256} * 256 * 12);
    const AppBuffer last(std::size_t{256} * 256 * 8);

    SECTION("Android") {
        const Camera camera(8, 8);
        const ExternalTexture external{camera.texture(), 8, 8};
        auto pipelines = record(gpu.borrow_external(external), DType::f32);
        const Tensor input = gpu.borrow(Buffer{first.name()}, {256, 256, 3}, DType::f32);
        const Tensor output = gpu.borrow(Buffer{last.name()}, {256, 256, 1}, DType::f32);
        const struct { std::function<void()> invoke; } model{[&] { infer(input, output); }};
        const auto drawn = must(manual::on_camera_frame(gpu, pipelines.first, pipelines.second,
                                                        external, input, output, model));
        CHECK(last_green(gpu.borrow(drawn)) == 64);
    }
    SECTION("a board") {
        auto pipelines = record(grey.rgb(), DType::f32);
        const Tensor input = gpu.allocate({256, 256, 3}, DType::f32);
        const Tensor output = gpu.allocate({256, 256, 1}, DType::f32);
        const GreyFrame encoded(gpu, 8, 8, [](int, int) { return 16; });
        const struct {
            std::function<int(int)> start_after;
        } npu{[&](int sync_file) { return infer(input, output), sync_file; }};
        must(manual::on_board_frame(gpu, pipelines.first, pipelines.second, grey.rgb(), input,
                                    output, encoded.rgb(), npu));
        CHECK(last_green(encoded.rgb()) == 100);
    }
    SECTION("a runtime") {
        auto [before, after] = record(grey.rgb(), DType::f16);
        must(manual::bind_to_runtime(gpu, before, after, {first.name()}, {last.name()}));
        must(before.run());
        infer(gpu.borrow(Buffer{first.name()}, {256, 256, 3}, DType::f16, "shwn"),
              gpu.borrow(Buffer{last.name()}, {256, 256, 1}, DType::f16, "shwn"));
        must(after.run());
        CHECK(last_green(after.named("picture")) == 100);
    }
}
