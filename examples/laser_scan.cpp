// A robot's whole frame: a depth map with holes becomes a laser scan and a map of obstacles.

#include <fragpool/fragpool.hpp>

#include <cmath>
#include <cstdio>

namespace {

using namespace fragpool;

constexpr int width = 640;
constexpr int height = 480;
constexpr std::uint16_t wall = 4000;
constexpr std::uint16_t crate = 900;

/// Stands in for a sensor, in millimetres: a wall, a crate, one false speck, and holes, which are
/// 0.
std::vector<std::uint16_t> depth_map() {
    std::vector<std::uint16_t> depths;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const bool is_near =
                (x >= 200 && x < 300 && y >= 250 && y < 350) || (x == 51 && y == 50);
            depths.push_back((x + 2 * y) % 5 == 0 ? 0 : is_near ? crate : wall);
        }
    }
    return depths;
}

/// The crate is seen only by a band that reaches it. It is filled in and grown by ten pixels, and
/// the speck is gone.
bool is_right(const Readback& results, int frame, int first_row) {
    const auto scan = results.read<std::uint16_t>(0).value();
    const auto risk = results.read<float>(1).value();
    const auto has_risk = [&](std::size_t x, std::size_t y, double expected) {
        return std::abs(risk[y * width + x] - expected) < 1e-6;
    };
    const double settled = 1 - std::pow(0.5, frame + 1);
    return scan[250] == (first_row + 20 > 250 ? crate : wall) && scan[400] == wall &&
           has_risk(250, 300, settled) && has_risk(192, 300, settled) && has_risk(188, 300, 0) &&
           has_risk(51, 50, 0);
}

} // namespace

int main() {
    // An app would test each Result. Here value() ends the program on an error.
    auto gpu = Backend::headless().value();
    const Tensor depth = gpu.allocate({height, width}, DType::u16);
    const Tensor risk = gpu.allocate({height, width}, DType::f32);

    auto recorder = gpu.record().value();
    const Tensor band = depth.crop({{0, 20}, {0, width}});
    const Tensor scan = gpu.min_pool(band, {.window = {20, 1}, .skip = 0});
    Tensor mask = gpu.map({{"z", depth}}, "z.x > 0.0 && z.x < 1500.0", {.out_dtype = DType::u8});
    for (const auto step : {Reduction::max, Reduction::min, Reduction::min, Reduction::max}) {
        mask = gpu.pool(step, mask, PoolOptions::filter(3)); // Closes, then opens.
    }
    mask = gpu.max_pool(mask, PoolOptions::filter(21, {.disk = true}));
    const Tensor next = gpu.map({{"was", risk}, {"now", mask}}, "mix(was, now, 0.5)");
    const PipelineOptions ends{
        .outputs = {{"scan", scan}}, .carry = {{next, risk}}, .values = {{"rows", band, "origin"}}};
    auto pipeline = recorder.finish(ends).value();

    bool all_right = true;
    for (int frame = 0; frame < 3; ++frame) {
        const int first_row = 200 + 25 * frame; // The robot pitches.
        gpu.refill(depth, depth_map()).value();
        pipeline.set("rows", std::array{first_row, 0}).value();
        pipeline.run().value();
        all_right &= is_right(gpu.download_async({scan, risk}).value(), frame, first_row);
    }
    std::printf("scans and obstacles: %s\n", all_right ? "right" : "WRONG");
    return all_right ? 0 : 1;
}
