// A camera frame cropped, resized and normalised for a network, in one operator.

#include "app_context.hpp"
#include "app_textures.hpp"

#include <fragpool/fragpool.hpp>

#include <cstdio>

int main() {
    using namespace fragpool;
    const AppContext context;
    const Camera camera(1280, 720);

    // An app would test each Result. Here value() ends the program on an error.
    auto backend = Backend::attach().value();
    // (code / 255 - mean) / deviation, with ImageNet's figures.
    const PoolOptions options{.size = 224,
                              .out_dtype = DType::f32,
                              .sampling = Sampling::area,
                              .scale = {1 / 58.395F, 1 / 57.12F, 1 / 57.375F},
                              .offset = {-2.118F, -2.036F, -1.804F}};
    auto prepare = backend.create_pool(Reduction::avg, options).value();
    prepare.reshape({600, 600, 3}, DType::u8).value();

    for (const int left : {0, 340, 680}) { // The face moves, and nothing is compiled again.
        const auto frame = backend.borrow_external({camera.texture(), 1280, 720, 3}).value();
        prepare.setup({.input = frame.crop({{60, 660}, {left, left + 600}}).value()}).value();
        prepare.run().value();

        // A network would read prepare.output().texture().
        const auto input = backend.download<float>(prepare.output()).value();
        std::printf("first pixel: %.1f %.1f %.1f\n", input[0], input[1], input[2]);
    }
}
