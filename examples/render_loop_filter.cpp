// A filter inside an app's render loop: its scene is blurred from texture to texture.

#include "app_context.hpp"
#include "app_textures.hpp"

#include <fragpool/fragpool.hpp>

#include <cstdio>

int main() {
    using namespace fragpool;
    constexpr int side = 64;
    const AppContext context;
    const RenderTarget scene(side, side);
    const RenderTarget blurred(side, side);

    // An app would test each Result. Here value() ends the program on an error.
    auto backend = Backend::attach().value();
    const Tensor input = backend.borrow({scene.texture(), GL_RGBA8, side, side});
    const Tensor output = backend.borrow({blurred.texture(), GL_RGBA8, side, side});
    auto blur = backend.create_pool(Reduction::avg, PoolOptions::filter(5)).value();
    blur.reshape(input.shape(), input.dtype()).value();
    blur.setup({.input = input, .output = output}).value();

    // The renderer sets its state once. The filter neither minds it nor changes it.
    scene.bind();
    glEnable(GL_SCISSOR_TEST);
    glClearColor(1, 1, 1, 1);
    for (int frame = 0; frame < 30; ++frame) {
        glScissor(frame, 0, 1, side); // A white curtain closes from the left.
        glClear(GL_COLOR_BUFFER_BIT);
        blur.run().value();
    }

    for (int x = 27; x <= 32; ++x) {
        std::printf("%d%c", blurred.red_at(x, side / 2), x == 32 ? '\n' : ' ');
    }
}
