// Each joint's position between pixels, from a heat map in MediaPipe's layout. Only those ten
// numbers are read back.

#include "app_context.hpp"
#include "app_textures.hpp"

#include <fragpool/fragpool.hpp>

#include <cmath>
#include <cstdio>

namespace {

constexpr int side = 48;
constexpr int joints = 5;
constexpr int lanes = 8; // Two RGBA texels to a pixel, so three lanes are spare.

/// Stands in for a model's output: a blob for each joint, and NaN wherever nothing belongs.
std::vector<float> heat_map() {
    std::vector<float> texels;
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            for (int joint = 0; joint < lanes; ++joint) {
                const double distance = std::hypot(x - (8 + 7.3 * joint), y - (40 - 6.2 * joint));
                const double heat = (0.9 - 0.15 * joint) * std::exp(-distance * distance / 18);
                texels.push_back(joint < joints ? static_cast<float>(heat) : NAN);
            }
        }
    }
    return texels;
}

} // namespace

int main() {
    using namespace fragpool;
    const AppContext context;
    const AppTexture model(GL_RGBA32F, 2 * side, side, GL_FLOAT, heat_map().data());

    // An app would test each Result. Here value() ends the program on an error.
    auto backend = Backend::attach().value();
    const Tensor heat =
        backend.borrow({model.name(), GL_RGBA32F, 2 * side, side}, {1, side, side, joints});
    const PeakOptions options{.window = 3, .top = 1, .threshold = 0.5F, .per_channel = true};
    const Keypoints found = backend.peaks_with_points(heat, options);

    const auto points = backend.download<float>(found.points).value();
    for (std::size_t joint = 0; joint < joints; ++joint) {
        const float x = points[2 * joint];
        const float y = points[2 * joint + 1];
        if (x < 0) {
            std::printf("joint %zu is not seen\n", joint);
        } else {
            std::printf("joint %zu at %.1f,%.1f\n", joint, x, y);
        }
    }
}
