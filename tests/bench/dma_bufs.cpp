// From a camera's dma-buf to an NPU's and an encoder's. `./run imports` has a driver for them.

#include "cases.hpp"
#include "reference/views.hpp"
#include "reference/warp.hpp"
#include "support/shared_memory.hpp"

#include <cstring>

namespace bench {
namespace {

using namespace fragpool;
using test::Random;
using Tensors = Calls::Tensors;
namespace reference = test::reference;

constexpr std::size_t luma_bytes = std::size_t{1920} * 1080;

Tensor borrowed(const Result<Tensor>& tensor) {
    if (!tensor) {
        throw std::runtime_error("missing: " + tensor.error().message);
    }
    return tensor;
}

Tensor nv12_in(Backend& gpu, const test::SharedMemory& memory) {
    return borrowed(gpu.borrow_dma_buf(
        {0x3231564e, 1920, 1080, {{{memory.fd, 0, 1920}, {memory.fd, luma_bytes, 1920}}}}));
}

/// With no layout, the result goes to a texture of the library's.
MakeCalls letterbox_as(DType dtype, std::optional<Layout> layout) {
    return [=](Random& random) -> Calls {
        const auto luma = random.values({1080, 1920, 1}, DType::u8);
        const auto chroma = random.values({540, 960, 2}, DType::u8);
        const auto camera = std::make_shared<test::SharedMemory>(2 * luma_bytes);
        std::memcpy(camera->bytes.data(), luma.bytes().data(), luma.data.size());
        std::memcpy(&camera->bytes[luma_bytes], chroma.bytes().data(), chroma.data.size());
        const WarpOptions options{.size = 640,
                                  .fit = Fit::letterbox,
                                  .fill = 114,
                                  .offset = dtype == DType::i8 ? -128.0F : 0.0F,
                                  .out_dtype = dtype};
        const auto rgb = reference::rounded(reference::rgb_of(YuvFormat::nv12, {luma, chroma}, {}));
        Calls calls{
            {luma},
            [=](Backend& gpu, const Tensors&) { return gpu.warp(nv12_in(gpu, *camera), options); },
            reference::warp(rgb, options),
            1};
        if (layout) {
            calls.output = [=](Backend& gpu) {
                const test::SharedMemory npu(luma_bytes);
                const auto shape =
                    layout == Layout::hwc ? Shape{640, 640, 3} : Shape{*layout, {3, 640, 640}};
                return borrowed(gpu.borrow_dma_buf({npu.fd}, shape, dtype)).in_layout(Layout::hwc);
            };
        }
        return calls;
    };
}

/// The result is read back as RGB, where a code of chroma is two of blue.
Calls encoded(Random& random) {
    const auto x = random.values({1080, 1920, 3}, DType::u8);
    auto planes = reference::planes_of(YuvFormat::nv12, x, {});
    std::transform(planes.begin(), planes.end(), planes.begin(), reference::rounded);
    return {{x},
            [](Backend& gpu, const Tensors& inputs) { return gpu.convert(inputs[0]); },
            reference::rgb_of(YuvFormat::nv12, planes, {}),
            4,
            [](Backend& gpu) { return nv12_in(gpu, test::SharedMemory(2 * luma_bytes)); }};
}

} // namespace

std::vector<Case> dma_buf_cases() {
    return {recorded("dma-buf letterbox, a texture", letterbox_as(DType::u8, {})),
            recorded("dma-buf letterbox, u8", letterbox_as(DType::u8, Layout::hwc)),
            recorded("dma-buf letterbox, i8", letterbox_as(DType::i8, Layout::hwc)),
            recorded("dma-buf letterbox, nchw", letterbox_as(DType::u8, Layout::chw)),
            recorded("dma-buf RGB to NV12", encoded)};
}

} // namespace bench
