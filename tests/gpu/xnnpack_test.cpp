#include "reference/xnnpack.hpp"
#include "support/gpu.hpp"
#include "support/random.hpp"

using namespace fragpool;
using namespace test;

namespace {

void compare(Backend& backend, Reduction reduction, const Values& x, const PoolOptions& options) {
    const auto ours = download(backend, must(backend.pool(reduction, upload(backend, x), options)));
    auto input = x.bytes();
    input.resize(input.size() + 16);
    auto output = ours.bytes();
    std::fill(output.begin(), output.end(), std::byte{0x7f});
    Xnnpack(reduction, options, x.shape, x.dtype, input.data(), output.data()).run();
    check_equal(ours, Values::from_bytes(ours.shape, x.dtype, output),
                tolerance_for(reduction, x, x.dtype));
}

} // namespace

TEST_CASE("the NCW global average matches XNNPACK's") {
    auto backend = headless();
    Random random(1);
    for (int trial = 0; trial < 40; ++trial) {
        CAPTURE(trial);
        const Shape shape{Layout::ncw,
                          {random.between(1, 3), random.between(1, 20), random.between(1, 600)}};
        compare(backend, Reduction::avg, random.values(shape, DType::f32),
                {.global = true, .clamp = random.among<Clamp>({{}, {-0.05F, 0.02F}})});
    }
}

TEST_CASE("NHWC max and average match XNNPACK's") {
    auto backend = headless();
    Random random(2);
    for (int trial = 0; trial < 40; ++trial) {
        CAPTURE(trial);
        const Shape shape{random.between(1, 3), random.between(5, 20), random.between(5, 20),
                          random.between(1, 9)};
        // XNNPACK refuses a stride longer than the window, and a window of one element.
        const Sizes window{random.between(2, 5), random.between(2, 5)};
        const auto given = Padding::uneven({random.between(0, 1), 1}, {0, random.between(0, 1)});
        compare(backend, trial % 2 == 0 ? Reduction::max : Reduction::avg,
                random.values(shape, DType::f32),
                {.window = window,
                 .stride = {random.between(1, window[0]), random.between(1, window[1])},
                 .pad = random.among({Padding{}, Padding::same(), given}),
                 .clamp = random.among<Clamp>({{}, {0, 1.5F}})});
    }
}
