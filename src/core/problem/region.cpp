#include "core/problem/region.hpp"

#include "core/arithmetic.hpp"
#include "core/error.hpp"

#include <algorithm>

namespace fragpool {
namespace {

void pad_to_same(Window& window, Padding::Mode mode) {
    const auto last_start = (ceil_div(window.inputs, window.stride) - 1) * window.stride;
    const auto total = std::max<std::int64_t>(0, last_start + window.extent() - window.inputs);
    window.before = mode == Padding::Mode::same ? total / 2 : total - total / 2;
    window.after = total - window.before;
}

std::int64_t count_outputs(const Window& window, Rounding rounding) {
    const auto slack = window.inputs + window.before + window.after - window.extent();
    const auto whole_steps = floor_div(slack, window.stride);
    auto steps = whole_steps;
    if (rounding == Rounding::ceil) {
        steps = ceil_div(slack, window.stride);
    } else if (rounding == Rounding::round) {
        steps = floor_div(2 * slack + window.stride, 2 * window.stride);
    }
    const bool starts_outside = steps * window.stride - window.before >= window.inputs;
    return steps > whole_steps && starts_outside ? steps : steps + 1;
}

/// Fills in the automatic pads and the output size.
Result<Window> complete(Window window, Axis a, const Region& region) {
    const auto refuse = [&](ErrorCode code, std::string_view why) {
        auto given = spell("window", window.taps);
        given += region.stride.empty() ? "" : ", " + spell("stride", window.stride);
        given += region.dilation.empty() ? "" : ", " + spell("dilation", window.dilation);
        given += window.before + window.after == 0
                     ? ""
                     : fmt::format(", {}:{}", spell("pad", window.before), window.after);
        return fail(code, "{} on axis {} of size {} {}", given, axis::letter(a), window.inputs,
                    why);
    };
    if (window.extent() > count_limit) {
        return refuse(ErrorCode::too_large,
                      fmt::format("spans more than {} elements", count_limit));
    }
    if (region.pad.mode != Padding::Mode::given) {
        pad_to_same(window, region.pad.mode);
    }
    if (window.inputs + window.before + window.after > count_limit) {
        return refuse(ErrorCode::too_large,
                      fmt::format("pads it to over {} elements", count_limit));
    }
    window.outputs = count_outputs(window, region.round);
    if (window.outputs < 1) {
        return refuse(ErrorCode::invalid_argument, "does not fit: the output size is below 1");
    }
    const auto longest_pad = std::max(window.before, window.after);
    if (region.disk && longest_pad > window.taps / 2) {
        return refuse(ErrorCode::invalid_argument,
                      "has a pad beyond the radius of its " + spell("disk"));
    }
    // Pads that hold nothing and add no results cost nothing, however long they are.
    constexpr std::int64_t always_allowed = 1 << 21;
    const auto most_added = std::max(2 * window.inputs, always_allowed);
    const bool is_filled = region.border != Border::none;
    if ((is_filled ? window.before + window.after : window.outputs - window.inputs) > most_added) {
        return refuse(ErrorCode::too_large,
                      fmt::format("lengthens it by more than {}, which is the limit", most_added));
    }
    if (!is_filled && !window.always_touches_input()) {
        return refuse(ErrorCode::invalid_argument, "leaves a window with nothing but padding");
    }
    return window;
}

Result<Windows> sliding_windows(const Shape& input, const Region& region, bool is_weighted) {
    constexpr Extent ones{1, 1, 1, 1, 1};
    const auto layout = input.layout();
    const auto taps = TRY(per_spatial_axis("window", region.window, layout, ones));
    const auto stride = TRY(per_spatial_axis("stride", region.stride, layout, taps));
    const auto dilation = TRY(per_spatial_axis("dilation", region.dilation, layout, ones));
    const auto before = TRY(per_spatial_axis("pad", region.pad.before, layout, {}));
    const auto after = TRY(per_spatial_axis("pad", region.pad.after, layout, {}));

    const auto extent = extent_of(input);
    Windows windows;
    for (const Axis a : spatial_axes_of(layout)) {
        const auto window = TRY(complete({.inputs = extent[a],
                                          .taps = taps[a],
                                          .stride = stride[a],
                                          .dilation = dilation[a],
                                          .before = before[a],
                                          .after = after[a]},
                                         a, region));
        if (window.taps > 1 || window.stride > 1 || window.outputs > window.inputs || is_weighted) {
            windows[a] = window;
        }
    }
    return windows;
}

Result<Windows> adaptive_windows(const Shape& input, const Sizes& size) {
    const auto extent = extent_of(input);
    const auto outputs = TRY(per_spatial_axis("size", size, input.layout(), extent));
    Windows windows;
    for (const Axis a : spatial_axes_of(input.layout())) {
        windows[a] = Window{.inputs = extent[a], .outputs = outputs[a], .adaptive = true};
    }
    return windows;
}

Windows global_windows(const Shape& input) {
    const auto extent = extent_of(input);
    Windows windows;
    for (const Axis a : spatial_axes_of(input.layout())) {
        windows[a] = Window::tiling(1, extent[a]);
    }
    return windows;
}

Result<Windows> listed_windows(const Shape& input, const Sizes& listed) {
    const auto axes = axes_of(input.layout());
    Windows windows;
    for (const auto number : listed) {
        const auto position = static_cast<std::size_t>(number);
        if (number < 0 || number >= std::ssize(axes)) {
            return invalid("{}: axis {} is unknown in shape {}", spell("axes"), number, input);
        }
        if (windows[axes[position]]) {
            return invalid("{}: axis {} is repeated", spell("axes"), number);
        }
        if (input[position] == 0) {
            return invalid("{}: axis {} is empty, so there is nothing to pool", spell("axes"),
                           number);
        }
        windows[axes[position]] = Window::tiling(1, input[position]);
    }
    return windows;
}

/// For the regions that are 2D by nature.
Result<void> check_plane(const Shape& input, const Region& region) {
    if (!region.disk && !region.boxes && !region.is_bilinear()) {
        return {};
    }
    const auto name = region.disk    ? spell("disk")
                      : region.boxes ? spell("boxes")
                                     : spell("sampling", region.sampling);
    TRY(check_2d(input, name));
    if (region.disk) {
        return {};
    }
    constexpr std::int64_t most_bins = (1 << 22) - 1;
    const auto longest = region.boxes ? 32767 : most_bins;
    const auto extent = extent_of(input);
    if (std::max(extent[axis::h], extent[axis::w]) > longest) {
        return fail(ErrorCode::too_large, "{} needs sides of at most {}, not an input of shape {}",
                    name, longest, input);
    }
    if (*std::max_element(region.size.begin(), region.size.end()) > most_bins) {
        return fail(ErrorCode::too_large, "{} needs a {} of at most {}, not {}", name,
                    spell("size"), most_bins, region.size);
    }
    if (extent[axis::n] == 0 && region.boxes > 0) {
        return invalid("{} needs an image, not an input of shape {}", name, input);
    }
    return {};
}

} // namespace

Result<Extent> per_spatial_axis(std::string_view name, const Sizes& values, Layout layout,
                                const Extent& fallback) {
    const auto spatial = spatial_axes_of(layout);
    if (values.size() > 1 && values.size() != spatial.size()) {
        return invalid("{} has {} numbers, but layout {} has {} spatial axes", spell(name, values),
                       values.size(), name_of(layout), spatial.size());
    }
    Extent spread = fallback;
    for (std::size_t i = 0; i < spatial.size() && !values.empty(); ++i) {
        spread[spatial[i]] = values[values.size() == 1 ? 0 : i];
    }
    return spread;
}

Result<Windows> resolve_windows(const Shape& input, const Region& region, bool is_weighted) {
    if (!region.axes.empty()) {
        return listed_windows(input, region.axes);
    }
    if (spatial_axes_of(input.layout()).empty()) {
        return invalid("input shape {} has no spatial axis: pool it over {}", input, spell("axes"));
    }
    TRY(check_plane(input, region));
    if (region.global) {
        return global_windows(input);
    }
    return region.size.empty() ? sliding_windows(input, region, is_weighted)
                               : adaptive_windows(input, region.size);
}

} // namespace fragpool
