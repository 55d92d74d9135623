#include "plan/kernel.hpp"

#include "core/arithmetic.hpp"
#include "core/dtype.hpp"
#include "core/storage.hpp"
#include "core/text.hpp"

namespace fragpool::plan {
namespace {

std::string describe(Axis a, Sweep sweep) {
    const auto& window = sweep.window;
    sweep.batch = 1;
    return cat(" ", axis::letter(a), ":", sweep.taps(), window.adaptive ? " adaptive" : "",
               sweep.listed ? " at most, listed" : "",
               window.stride > 1 && window.outputs > 1 ? cat(" stride ", window.stride) : "",
               window.dilation > 1 ? cat(" dilation ", window.dilation) : "",
               sweep.transposed ? " transposed" : "",
               sweep.round ? cat(" as number ", *sweep.round + 1) : "",
               sweep.chunks ? cat(" in ", *sweep.chunks, " chunks") : "");
}

std::string describe(const Source& source) {
    if (const auto& chords = source.chords) {
        return cat(" in a disk's rows ", chords->rows.begin, " to ", chords->rows.end - 1);
    }
    std::string text;
    for (const Axis a : axis::all) {
        text += source.sweeps[a] ? describe(a, *source.sweeps[a]) : "";
    }
    return cat(text.empty() ? " 1" : text, source.bands ? " into four bands" : "");
}

} // namespace

std::int64_t Sweep::taps() const {
    if (unrolled) {
        return window.taps;
    }
    const auto most = listed ? window.taps : transposed ? window.coverage() : window.reach();
    const auto real = ceil_div(most, chunks.value_or(1));
    return ceil_div(real, batch) * batch;
}

Sweeps along(Axis a, const Sweep& sweep) {
    Sweeps sweeps;
    sweeps[a] = sweep;
    return sweeps;
}

Windows in_texels(Windows windows) {
    if (auto& channels = windows[axis::c]) {
        channels = Window::tiling(1, groups_of(channels->inputs));
    }
    return windows;
}

Sweeps looping_over(const Windows& windows) {
    Sweeps sweeps;
    for (const Axis a : axis::all) {
        if (const auto window = in_texels(windows)[a]) {
            sweeps[a] = Sweep{*window};
        }
    }
    return sweeps;
}

std::int64_t taps_of(const Sweeps& sweeps) {
    std::int64_t taps = 1;
    for (const auto& sweep : sweeps) {
        taps = saturating_mul(taps, sweep ? sweep->taps() : 1);
    }
    return taps;
}

bool Arithmetic::nan_wins() const {
    return (reduction->selects() || reduction->ranks()) && reduction->ranks_values &&
           is_float(element);
}

std::int64_t Reduce::taps() const {
    std::int64_t sum = 0;
    for (const auto& source : sources) {
        const auto& chords = source.chords;
        sum += chords ? 4 * (chords->rows.end - chords->rows.begin) : taps_of(source.sweeps);
    }
    return sum;
}

std::string describe(const Kernel& kernel) {
    const auto* reduce = std::get_if<Reduce>(&kernel);
    if (reduce == nullptr) {
        return std::get<Script>(kernel).label();
    }
    auto text = cat(reduce->arithmetic.reduction->name, " (", reduce->accumulator->name,
                    reduce->tally != nullptr ? ", tallied" : "", "), taps");
    for (const auto& source : reduce->sources) {
        text += cat(&source == &reduce->sources.front() ? "" : " plus", describe(source));
    }
    return text + (reduce->finish ? ", finish" : "");
}

} // namespace fragpool::plan
