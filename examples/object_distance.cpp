// The distance to each detected object, from a depth map with holes.

#include <fragpool/fragpool.hpp>

#include <cstdio>

namespace {

constexpr int width = 640;
constexpr int height = 480;

/// Stands in for a sensor, in millimetres: a wall, a person, a window, and 0 where it saw nothing.
std::vector<std::uint16_t> depth_map() {
    std::vector<std::uint16_t> depths;
    for (int i = 0; i < width * height; ++i) {
        const int x = i % width;
        const bool is_hole = x >= 500 || i % 5 < 3;
        depths.push_back(is_hole ? 0 : x >= 100 && x < 220 ? 1500 : 4200);
    }
    return depths;
}

} // namespace

int main() {
    using namespace fragpool;

    // An app would test each Result. Here value() ends the program on an error.
    auto backend = Backend::headless().value();
    const Tensor depth = backend.upload({height, width}, depth_map());
    // A detector's output, as fractions of the image. It could be a borrowed texture.
    const std::vector<float> detections{0.1F, 0.2F, 0.4F, 0.9F, 0.5F, 0.1F,
                                        0.7F, 0.5F, 0.8F, 0,    1,    1};
    const Tensor boxes = backend.upload({3, 4}, detections);

    // The median ignores the wall around the person, and skipping ignores the holes.
    const PoolOptions options{.size = 1,
                              .out_dtype = DType::f32,
                              .box_scale = {height, width},
                              .scale = 0.001F,
                              .skip = 0,
                              .empty = -1};
    const auto found =
        backend.pool_with(Reduction::median, {.input = depth, .boxes = boxes}, options);
    for (const float metres : backend.download<float>(found->values).value()) {
        metres < 0 ? std::printf("unknown\n") : std::printf("%.1f m\n", metres);
    }
}
