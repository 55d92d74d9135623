// An inference runtime's quantised average pool, in the runtime's own buffer and with no copy.

#include "app_context.hpp"
#include "app_textures.hpp"

#include <fragpool/fragpool.hpp>

#include <cstdio>

namespace {

using namespace fragpool;

struct Quantisation {
    float scale;
    float zero_point;
};

PoolOptions quantised_2x2(Quantisation in, Quantisation out) {
    const float ratio = in.scale / out.scale;
    return {.window = 2,
            .out_dtype = DType::i8,
            .scale = ratio,
            .offset = out.zero_point - ratio * in.zero_point};
}

/// The steps that a runtime takes with any of its layers. A real one would test each Result.
class AveragePool {
public:
    /// When the model is loaded.
    AveragePool(Backend& gpu, const PoolOptions& options)
        : gpu_(gpu), op_(gpu.create_pool(Reduction::avg, options).value()) {}

    /// When the input's shape changes. The runtime then finds room for the result.
    const Shape& reshape(const Shape& input) {
        op_.reshape(input_ = input, DType::i8).value();
        return op_.output_shape();
    }

    /// When it has placed its tensors.
    void setup(const Buffer& input, const Buffer& output) {
        op_.setup({.input = gpu_.borrow(input, input_, DType::i8, "shwn").value(),
                   .output = gpu_.borrow(output, op_.output_shape(), DType::i8, "shwn").value()})
            .value();
    }

    /// At each inference. The runtime's own shaders need no barrier on either side.
    void run() { op_.run().value(); }

private:
    Backend& gpu_;
    Operator op_;
    Shape input_;
};

} // namespace

int main() {
    const AppContext context;
    auto gpu = Backend::attach().value();
    AveragePool layer(
        gpu, quantised_2x2({.scale = 0.5F, .zero_point = 10}, {.scale = 0.25F, .zero_point = -20}));

    for (const std::int64_t width : {2, 4}) {
        const auto& output = layer.reshape({1, 2, width, 3});

        // One arena has the input, whose texels have the codes 10, 12, 14 and so on, and then the
        // output.
        constexpr std::size_t output_offset = 32;
        std::array<std::int8_t, 64> codes{};
        for (std::size_t i = 0; i < output_offset; ++i) {
            codes.at(i) = static_cast<std::int8_t>(10 + i / 4 * 2);
        }
        const AppBuffer arena(codes.size(), codes.data());
        layer.setup({arena.name()}, {arena.name(), output_offset});
        layer.run();

        const Tensor result = gpu.borrow({arena.name(), output_offset}, output, DType::i8, "shwn");
        std::printf("width %d ends in %d\n", static_cast<int>(width),
                    gpu.download<std::int8_t>(result)->back());
    }
}
