// Keypoints from a heat map in MediaPipe's layout. Only the best few are read back.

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
                const double distance = std::hypot(x - (8 + 7 * joint), y - (40 - 6 * joint));
                const double heat = (0.9 - 0.15 * joint) * std::exp(-distance / 3);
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
    const auto heat =
        backend.borrow({model.name(), GL_RGBA32F, 2 * side, side}, {1, side, side, joints}).value();
    const auto peaks = backend.peaks(heat, {.window = 3, .top = 8, .threshold = 0.5F}).value();

    const auto scores = backend.download<float>(peaks.values).value();
    const auto indices = backend.download<std::int32_t>(peaks.indices).value();
    for (std::size_t i = 0; i < indices.size() && indices[i] >= 0; ++i) {
        const int pixel = indices[i] / joints;
        std::printf("joint %d at %d,%d: %.2f\n", indices[i] % joints, pixel % side, pixel / side,
                    scores[i]);
    }
}
