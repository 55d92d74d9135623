#include "shader/spans.hpp"

#include "core/text.hpp"

#include <functional>
#include <numeric>

namespace fragpool::shader {
namespace {

/// The `x` with `value * x = 1` modulo `modulus`, for coprime arguments.
std::int64_t modular_inverse(std::int64_t value, std::int64_t modulus) {
    if (value % modulus <= 1) {
        return 1;
    }
    value %= modulus;
    return modulus - (modular_inverse(modulus, value) * modulus - 1) / value;
}

std::string steps_of(Description& program, const std::string& name, const Numbering& numbering) {
    const auto& steps = numbering.steps;
    return program.uniform(name + "_steps",
                           ints(steps[axis::n], steps[axis::d], steps[axis::h], steps[axis::w]));
}

} // namespace

std::string_view field_of(Axis a) {
    return a == axis::c ? "g" : axis::letters.substr(a, 1);
}

bool needs_ratios(const plan::Sweep& sweep) {
    return sweep.transposed || sweep.window.adaptive;
}

std::string span_of(Description& program, const std::string& name, const plan::Sweep& sweep,
                    std::string_view destination) {
    const auto& window = sweep.window;
    const auto sizes = program.uniform(name + "_sizes", ints(window.inputs, window.outputs));
    if (window.adaptive) {
        // The adaptive windows that cover an input are the adaptive taps of the inverse ratio.
        return cat("adaptive_taps(", destination, ", ", sizes, sweep.transposed ? ".y, " : ".x, ",
                   sizes, sweep.transposed ? ".x)" : ".y)");
    }

    // Having no dilation is structure: it folds the divisions away.
    const auto shape = program.uniform(
        name + "_window", ints(window.taps, window.stride, window.dilation, window.before));
    const auto literal =
        cat("Window(", shape, ".x, ", shape, ".y, ", window.dilation == 1 ? "1" : shape + ".z",
            ", ", shape, ".w, ", sizes, ".x, ", sizes, ".y)");
    if (!sweep.transposed) {
        return cat(sweep.unrolled ? "all_taps(" : "real_taps(", literal, ", ", destination, ")");
    }
    const auto common = std::gcd(window.stride, window.dilation);
    const auto period = window.dilation / common;
    const auto phase = program.uniform(
        name + "_phase", ints(common, period, modular_inverse(window.stride / common, period)));
    return cat("covering_windows(", literal, ", ", destination, ", ", phase, ".xyz)");
}

std::string positions_of(Description& program, const std::string& name, const Numbering& numbering,
                         std::string_view cell) {
    const auto steps = steps_of(program, name, numbering);
    const auto channel_step = program.uniform(name + "_channel", ints(numbering.steps[axis::c]));
    return cat("position_of(", cell, ", ", steps, ", ", channel_step, ".x)");
}

std::string indices_of(Description& program, const std::string& name, const Numbering& numbering,
                       const std::string& positions, std::string_view window) {
    if (!numbering.within) {
        return positions;
    }
    const auto spatial = [&](const char* suffix, auto measure) {
        const auto of = [&](Axis a) {
            return std::invoke(measure, (*numbering.within)[a].value_or(Window{}));
        };
        return program.uniform(name + suffix, ints(of(axis::d), of(axis::h), of(axis::w))) + ".xyz";
    };
    const auto steps = steps_of(program, name, numbering);
    const auto stride = spatial("_stride", &Window::stride);
    const auto before = spatial("_before", &Window::before);
    const auto extent = spatial("_extent", &Window::extent);
    return cat("within_window(", positions, ", ", steps, ", ivec3(", window, ".d, ", window, ".h, ",
               window, ".w) * ", stride, " - ", before, ", ", extent, ")");
}

} // namespace fragpool::shader
