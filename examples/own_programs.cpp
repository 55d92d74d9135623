// An app's own GLSL before, after and inside a pool. It checks its results.

#include <fragpool/fragpool.hpp>

#include <cmath>
#include <cstdio>

namespace {

using namespace fragpool;

// An app would test each Result. Here value() ends the program on an error.

/// The threshold changes from frame to frame, and nothing is compiled again.
bool thresholds_luma(Backend& backend) {
    const std::vector<std::uint8_t> red_green_blue{255, 0, 0, 0, 255, 0, 0, 0, 255};
    const Tensor frame = backend.upload({1, 3, 3}, red_green_blue);
    const ProgramOptions options{.inputs = {"frame"},
                                 .outputs = {{"bright", DType::u8}},
                                 .uniforms = {{"threshold", UniformType::float1}},
                                 .body = R"(
        void kernel() {
            float luma = dot(frame_texel(out_at, 0).rgb, vec3(0.2126, 0.7152, 0.0722));
            bright_write(vec4(luma > threshold ? 255.0 : 0.0));
        })"};
    auto op = backend.create_program(options).value();
    op.reshape({1, 3}, DType::u8).value();
    op.setup({.named = {{"frame", frame}}}).value();
    const auto above = [&](float threshold) {
        op.set("threshold", threshold).value();
        op.run().value();
        return backend.download<std::uint8_t>(op.output()).value();
    };
    return above(100) == std::vector<std::uint8_t>{0, 255, 0} &&
           above(30) == std::vector<std::uint8_t>{255, 255, 0};
}

/// A detector gives a width and a height at every pixel, and only those at its peaks matter.
bool gathers_at_peaks(Backend& backend) {
    const Tensor heat = backend.upload({2, 3}, std::vector<float>{0.6F, 0, 0, 0, 0, 0.9F});
    const std::vector<float> all_sizes{10, 11, 20, 21, 30, 31, 40, 41, 50, 51, 60, 61};
    const Tensor sizes = backend.upload({2, 3, 2}, all_sizes);
    const Indexed peaks = backend.peaks(heat, {.window = 3, .top = 3, .threshold = 0.5F});
    // The -1 that stands for no peak lies outside, and so reads 0.
    const ProgramOptions options{.inputs = {"sizes", "peaks"}, .outputs = {{"found"}}, .body = R"(
        void kernel() {
            int pixel = peaks_at_int(out_at, 0);
            int row = max(pixel, 0) / sizes_size.x;
            found_write(sizes_texel(ivec4(pixel - row * sizes_size.x, row, 0, out_at.w), 0));
        })"};
    const auto found = backend.run_program(options, {Layout::nwc, {1, 3, 2}},
                                           {.named = {{"sizes", sizes}, {"peaks", peaks.indices}}});
    return backend.download<float>(found->front()).value() ==
           std::vector<float>{60, 61, 10, 11, 0, 0};
}

/// A smooth maximum that no element can overflow.
bool pools_log_sum_exp(Backend& backend) {
    const Tensor x = backend.upload({1, 4}, std::vector<float>{1000, 1000, 0, std::log(3.0F)});
    const Tensor y = backend.pool(Reduction::custom, x, {.window = {1, 2}, .glsl = R"(
        vec4 neutral() { return vec4(-1e38); }
        vec4 load(vec4 x) { return x; }
        vec4 combine(vec4 a, vec4 b) { return max(a, b) + log(1.0 + exp(-abs(a - b))); }
        vec4 finish(vec4 combined, vec4 count) { return combined; })"});
    const auto got = backend.download<float>(y).value();
    return std::abs(got[0] - 1000 - std::log(2.0F)) < 1e-3F &&
           std::abs(got[1] - std::log(4.0F)) < 1e-3F;
}

} // namespace

int main() {
    auto backend = Backend::headless().value();
    int wrong = 0;
    for (const auto& [name, check] : {std::pair{"luma and threshold", &thresholds_luma},
                                      {"gather at peaks", &gathers_at_peaks},
                                      {"log-sum-exp", &pools_log_sum_exp}}) {
        const bool is_right = check(backend);
        std::printf("%s: %s\n", name, is_right ? "right" : "WRONG");
        wrong += is_right ? 0 : 1;
    }
    return wrong;
}
