// A conservative depth pyramid for occlusion culling, written level by level into the app's
// texture.

#include "app_context.hpp"

#include <fragpool/fragpool.hpp>

#include <GLES3/gl3.h>

#include <cstdio>

namespace {

constexpr int width = 21;
constexpr int height = 11;
constexpr int levels = 5;

fragpool::Texture make_texture(GLenum format, int level_count) {
    fragpool::Texture texture{0, format, width, height};
    glGenTextures(1, &texture.name);
    glBindTexture(GL_TEXTURE_2D, texture.name);
    glTexStorage2D(GL_TEXTURE_2D, level_count, format, width, height);
    return texture;
}

/// Stands in for a scene: a near wall, with a gap in the last pixel that halving would drop.
fragpool::Texture render_depth() {
    std::vector<std::uint16_t> depths(std::size_t{width} * height, 1000);
    depths.back() = 60000;
    const auto texture = make_texture(GL_DEPTH_COMPONENT16, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 2);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT,
                    depths.data());
    return texture;
}

} // namespace

int main() {
    using namespace fragpool;
    const AppContext context;
    const auto depth = render_depth();
    const auto pyramid = make_texture(GL_R16UI, levels); // Any ES 3.0 driver can render to it.

    // An app would test each Result, and prepare the operators once.
    auto backend = Backend::attach().value();
    Tensor finer = backend.borrow(depth);
    for (int level = 0; level < levels; ++level) {
        const Tensor coarser = backend.borrow_level(pyramid, level);
        // Adaptive bins cover every texel, so an odd size loses none.
        const PoolOptions options{.size = {coarser.shape()[0], coarser.shape()[1]},
                                  .out_dtype = DType::u16,
                                  .scale = level == 0 ? 65535.0F : 1.0F};
        backend.pool_with(Reduction::max, {.input = finer, .output = coarser}, options).value();
        finer = coarser;
    }
    std::printf("farthest: %d\n", backend.download<std::uint16_t>(finer)->front());
}
