#include "scene.hpp"
#include "support/gpu.hpp"
#include "support/host.hpp"

#include <iterator>
#include <sstream>

// The code of the tutorial and of the operators' pages.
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
