#pragma once

#include "scene.hpp"
#include "statistics.hpp"

#include <cmath>

namespace statistics {

/// A white curtain that covers a quarter of a black frame, and then half of it.
class Demo {
public:
    explicit Demo(Backend& gpu) : gpu_(gpu) {}

    Readback next_frame() { return show(second_); }

    bool is_right() {
        show(first_);
        const Numbers numbers(next_frame());
        const auto is_near = [](float got, double expected) {
            return std::abs(got - expected) < 1e-4 * expected;
        };
        // Two of the 1,918 columns lie at the curtain's edge.
        bool is_right = is_near(numbers.sharpness, 4 * 219 * std::sqrt(2.0 / 1918)) &&
                        is_near(numbers.motion, 219.0 / 4) && numbers.histogram[16] == 960 * 1080 &&
                        numbers.histogram[235] == 960 * 1080;
        for (std::size_t i = 0; i < numbers.zones.size(); ++i) {
            is_right &= numbers.zones[i] == (i / 9 % 8 < 4 ? 255.0F : 0.0F);
        }
        return is_right;
    }

private:
    Readback show(const GreyFrame& frame) {
        return measure(gpu_, op_, frame.planes()[0], frame.planes()[1]);
    }

    Backend& gpu_;
    GreyFrame first_{gpu_, 1920, 1080, [](int x, int) { return x < 480 ? 235 : 16; }};
    GreyFrame second_{gpu_, 1920, 1080, [](int x, int) { return x < 960 ? 235 : 16; }};
    Operator op_ = record(gpu_, first_.planes()[0], first_.planes()[1], {6, 8});
};

} // namespace statistics
