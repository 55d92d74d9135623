#pragma once

#include "app_context.hpp"
#include "app_textures.hpp"

#include <fragpool/fragpool.hpp>

#include <cstdio>

// What the examples in this folder have in place of a camera, a model and a screen.

/// A grey NV12 frame in two textures.
class GreyFrame {
public:
    /// `luma(x, y)` is 16 for black and 235 for white.
    GreyFrame(fragpool::Backend& gpu, int width, int height, auto luma)
        : y_(GL_R8, width, height, GL_UNSIGNED_BYTE, plane(width, height, luma).data()),
          uv_(GL_RG8, width / 2, height / 2, GL_UNSIGNED_BYTE,
              plane(width, height / 2, [](int, int) { return 128; }).data()),
          planes_{gpu.borrow({y_.name(), GL_R8, width, height}).value(),
                  gpu.borrow({uv_.name(), GL_RG8, width / 2, height / 2}).value()} {}

    const std::vector<fragpool::Tensor>& planes() const { return planes_; }
    fragpool::Tensor rgb() const {
        return fragpool::Tensor::yuv(fragpool::YuvFormat::nv12, planes_).value();
    }

private:
    static std::vector<std::uint8_t> plane(int width, int height, auto code) {
        std::vector<std::uint8_t> codes(static_cast<std::size_t>(width * height));
        for (int i = 0; auto& each : codes) {
            each = static_cast<std::uint8_t>(code(i % width, i / width));
            ++i;
        }
        return codes;
    }

    AppTexture y_;
    AppTexture uv_;
    std::vector<fragpool::Tensor> planes_;
};

/// A model that always gives the same result. A real one would run on the GPU, between its buffers.
struct Model {
    Model(std::size_t inputs, const std::vector<float>& result)
        : input(inputs * sizeof(float)), output(result.size() * sizeof(float), result.data()) {}
    void run() const {}

    AppBuffer input;
    AppBuffer output;
};

/// A demo has `next_frame`, which only queues work, and `is_right`.
template <class Demo>
int run_demo() {
    const AppContext context;
    // An app would test each Result. Here value() ends the program on an error.
    auto gpu = fragpool::Backend::attach().value();
    Demo demo(gpu);
    const bool is_right = demo.is_right();
    std::puts(is_right ? "right" : "WRONG");
    return is_right ? 0 : 1;
}
