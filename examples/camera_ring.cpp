// On a Linux board: each frame of a camera's ring becomes an NPU's input, and a copy with the
// detected boxes blurred goes to an encoder. Nothing is copied, and no EGL call is made here.
// `memfd`s stand in for the devices' buffers, and the CPU for the devices. The NPU's
// detections are made up.

#include "dma_memory.hpp"

#include <fragpool/fragpool.hpp>

#include <cstdio>
#include <cstring>

using namespace fragpool;

constexpr int width = 640;
constexpr int height = 480;
constexpr std::size_t stride = 704;
constexpr std::size_t side = 160; // Of the model's input.

DmaBuf nv12_in(const DmaMemory& memory) {
    const DmaBuf::Plane luma{memory.fd(), 0, stride};
    const DmaBuf::Plane chroma{memory.fd(), stride * height, stride};
    return {.fourcc = 0x3231564e, .width = width, .height = height, .planes = {luma, chroma}};
}

const ProgramOptions hide_boxes{
    .inputs = {"sharp", "blurred", "boxes"}, .outputs = {{"y", DType::u8}}, .body = R"(
    void kernel() {
        bool is_hidden = false;
        for (int k = 0; k < boxes_size.w; ++k) {
            vec4 box = boxes_texel(ivec4(0, 0, 0, k), 0);
            is_hidden = is_hidden || clamp(vec2(out_at), box.xy, box.zw) == vec2(out_at);
        }
        y_write(is_hidden ? blurred_texel(out_at, 0) : sharp_texel(out_at, 0));
    })"};

int main() {
    // An app would test each Result. Here value() ends the program on an error.
    auto gpu = Backend::headless().value();

    const auto nv12_buffer = [] { return DmaMemory(stride * height * 3 / 2); };
    std::array ring{nv12_buffer(), nv12_buffer(), nv12_buffer(), nv12_buffer()};
    DmaMemory encoder = nv12_buffer();
    DmaMemory npu_input(side * side * 3);
    DmaMemory npu_output(sizeof(float) * 2 * 4);

    if (const auto trial = gpu.borrow_dma_buf(nv12_in(encoder)); !trial) {
        std::printf("SKIPPED for lack of dma-buf imports: %s\n", trial.error().message.c_str());
        return 77;
    }

    // Each buffer is borrowed once.
    std::array<Tensor, 4> frames;
    for (std::size_t slot = 0; slot < ring.size(); ++slot) {
        frames[slot] = gpu.borrow_dma_buf(nv12_in(ring[slot]));
    }
    const Tensor input = gpu.borrow_dma_buf({npu_input.fd()}, {side, side, 3}, DType::i8);
    const Tensor boxes = gpu.borrow_dma_buf({npu_output.fd()}, {Layout::nc, {2, 4}}, DType::f32);
    const Tensor coded = gpu.borrow_dma_buf(nv12_in(encoder));

    auto first = gpu.record().value();
    const Tensor boxed = gpu.warp(
        frames[0], {.size = side, .fit = Fit::letterbox, .offset = -128, .out_dtype = DType::i8});
    auto prepare =
        first.finish({.inputs = {{"frame", frames[0]}}, .outputs = {{"input", boxed}}}).value();

    auto second = gpu.record().value();
    const Tensor blurred = gpu.avg_pool(gpu.convert(frames[0]), PoolOptions::filter(31));
    const Bindings layers{.named = {{"sharp", frames[0]}, {"blurred", blurred}, {"boxes", boxes}}};
    const Tensor hidden = gpu.run_program(hide_boxes, frames[0].shape(), layers).value()[0];
    auto redact =
        second.finish({.inputs = {{"frame", frames[0]}}, .outputs = {{"coded", hidden}}}).value();

    bool is_right = true;
    for (std::size_t turn = 0; turn < 6; ++turn) {
        const auto slot = turn % ring.size();
        const auto dark = static_cast<int>(60 + 5 * turn);
        ring[slot].access([&](std::span<std::uint8_t> bytes) { // The camera sees grey stripes.
            for (std::size_t i = 0; i < bytes.size(); ++i) {
                bytes[i] = static_cast<std::uint8_t>(
                    i < stride * height ? dark + (i % 2 == 0 ? 0 : 40) : 128);
            }
        });

        prepare.run_on({{"frame", frames[slot]}, {"input", input}}).value();
        npu_input.access(gpu.fence().value(), [&](std::span<const std::uint8_t> codes) {
            const int centre = static_cast<std::int8_t>(codes[(side * side + side) / 2 * 3]) + 128;
            is_right = is_right && std::abs(centre - (dark + 20 - 16) * 255 / 219) <= 1;
        });
        npu_output.access([](std::span<std::uint8_t> bytes) {
            constexpr std::array<float, 8> found{100, 80, 220, 240, 400, 380, 520, 420};
            std::memcpy(bytes.data(), found.data(), sizeof found);
        });

        redact.run_on({{"frame", frames[slot]}, {"coded", coded}}).value();
        encoder.access(gpu.fence().value(), [&](std::span<const std::uint8_t> luma) {
            const auto contrast = [&](std::size_t x, std::size_t y) {
                return std::abs(luma[y * stride + x + 1] - luma[y * stride + x]);
            };
            is_right = is_right && contrast(150, 150) <= 2 && contrast(450, 400) <= 2 &&
                       contrast(300, 300) >= 39;
        });
    }
    std::puts(is_right ? "right" : "wrong");
    return is_right ? 0 : 1;
}
