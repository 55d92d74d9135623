#pragma once

#include "core/tensor/shape.hpp"

#include <cstdint>
#include <optional>

namespace fragpool {

/// How one axis is pooled. Tap `t` of window `o` is the input at `o*stride - before + t*dilation`;
/// a tap is real if that lies in the input.
struct Window {
    std::int64_t inputs = 1;
    std::int64_t outputs = 1;
    std::int64_t taps = 1;
    std::int64_t stride = 1;
    std::int64_t dilation = 1;
    std::int64_t before = 0;
    std::int64_t after = 0;

    /// Window `o` is `[floor(o*inputs/outputs), ceil((o+1)*inputs/outputs))` instead.
    bool adaptive = false;

    /// `outputs` windows of `taps` taps that cover the input end to end.
    static Window tiling(std::int64_t outputs, std::int64_t taps) {
        return {.inputs = outputs * taps, .outputs = outputs, .taps = taps, .stride = taps};
    }

    std::int64_t extent() const { return (taps - 1) * dilation + 1; }
    std::int64_t last_start() const { return (outputs - 1) * stride - before; }

    /// Whether some tap is not real.
    bool overhangs() const { return before > 0 || last_start() + extent() > inputs; }

    /// Whether every window has `taps` real taps.
    bool is_always_full() const { return !adaptive && !overhangs(); }

    /// No window has more real taps than this.
    std::int64_t reach() const;

    /// No input lies in more windows than this.
    std::int64_t coverage() const;

    /// Whether each window has a real tap.
    bool always_touches_input() const;

    /// The same windows without the taps that are real in none of them.
    Window cropped() const;

    /// The same windows over an input that includes the pads.
    Window counting_pads() const;

    /// Whether output `o` is input `o` and nothing else.
    bool is_in_place() const;
};

/// An axis without a window passes through.
using Windows = PerAxis<std::optional<Window>>;

} // namespace fragpool
