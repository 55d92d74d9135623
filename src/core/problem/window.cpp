#include "core/problem/window.hpp"

#include "core/arithmetic.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>
#include <utility>

namespace fragpool {
namespace {

/// The sum of `floor((slope*i + offset) / divisor)` for `i < count`, modulo 2^64, in Euclid's time.
std::uint64_t floor_sum(std::uint64_t count, std::uint64_t divisor, std::uint64_t slope,
                        std::uint64_t offset) {
    std::uint64_t sum = 0;
    while (count > 0) {
        sum += slope / divisor * (count * (count - 1) / 2) + offset / divisor * count;
        slope %= divisor;
        const auto top = slope * count + offset % divisor;
        count = top / divisor;
        offset = top % divisor;
        std::swap(slope, divisor);
    }
    return sum;
}

} // namespace

std::int64_t Window::reach() const {
    if (adaptive) {
        return std::min(inputs, ceil_div(inputs, outputs) + (inputs % outputs == 0 ? 0 : 1));
    }
    return std::min(taps, ceil_div(inputs, dilation));
}

std::int64_t Window::coverage() const {
    if (adaptive) {
        return Window{.inputs = outputs, .outputs = inputs, .adaptive = true}.reach();
    }
    const auto common = std::gcd(stride, dilation);
    return std::min(ceil_div(taps, stride / common), ceil_div(outputs, dilation / common));
}

bool Window::always_touches_input() const {
    assert(!adaptive);
    if (extent() <= before || last_start() >= inputs) {
        return false;
    }
    if (dilation <= inputs) {
        return true;
    }
    // The taps may step over the input: window o does when its start, modulo the dilation, is
    // `inputs` or more. Those are counted in closed form, as there may be 2^31 windows.
    const auto wraps = [&](std::int64_t shift) {
        const auto first = ceil_div(before, dilation) * dilation - before + shift;
        return floor_sum(static_cast<std::uint64_t>(outputs), static_cast<std::uint64_t>(dilation),
                         static_cast<std::uint64_t>(stride), static_cast<std::uint64_t>(first));
    };
    return wraps(dilation - inputs) == wraps(0);
}

Window Window::cropped() const {
    if (adaptive) {
        return *this;
    }
    const auto first = std::max<std::int64_t>(0, ceil_div(-last_start(), dilation));
    const auto last = std::min(taps - 1, floor_div(inputs - 1 + before, dilation));
    Window window = *this;
    window.taps = last - first + 1;
    window.before -= first * dilation;
    if (outputs == 1) {
        window.stride = window.taps; // So that a lone window never looks as if it overlapped.
    }
    return window;
}

Window Window::counting_pads() const {
    Window window = *this;
    window.inputs += before + after;
    window.before = window.after = 0;
    return window;
}

bool Window::is_in_place() const {
    const auto window = cropped();
    return inputs == outputs &&
           (adaptive || (window.taps == 1 && window.stride == 1 && window.before == 0));
}

} // namespace fragpool
