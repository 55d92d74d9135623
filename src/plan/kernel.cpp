// Counting a kernel's taps, and describing it.

#include "plan/kernel.hpp"

#include "core/arithmetic.hpp"
#include "core/tensor/storage.hpp"

namespace fragpool::plan {
namespace {

std::string describe(Axis a, Sweep sweep) {
    const auto& window = sweep.window;
    sweep.batch = 1;
    auto text = fmt::format(" {}:{}", axis::letter(a), sweep.taps());
    text += window.adaptive ? " adaptive" : "";
    text += sweep.is<Listed>() ? " at most, from the table" : "";
    text += sweep.is<Weighted>() ? " weighted" : "";
    text += sweep.pairs ? " in pairs" : "";
    text += sweep.is<DiskRows>() ? " of a disk" : "";
    text += window.stride > 1 && window.outputs > 1 ? fmt::format(" stride {}", window.stride) : "";
    text += window.dilation > 1 ? fmt::format(" dilation {}", window.dilation) : "";
    text += sweep.is<Transposed>() ? " transposed" : "";
    if (const auto& chunks = sweep.chunks) {
        text += chunks->round ? fmt::format(" as number {}", *chunks->round + 1) : "";
        text += fmt::format(" in {} chunks", chunks->count);
    }
    return text;
}

std::string describe(const Source& source) {
    std::string text;
    for (const Axis a : axis::all) {
        text += source.sweeps[a] ? describe(a, *source.sweeps[a]) : "";
    }
    text = text.empty() ? " 1" : text;
    for (const auto& remap : source.remaps) {
        text += std::holds_alternative<Banded>(remap) ? " into four bands" : "";
    }
    return text;
}

} // namespace

std::int64_t Sweep::taps() const {
    if (const auto* disk = std::get_if<DiskRows>(&from)) {
        return 2 * (disk->rows.end - disk->rows.begin);
    }
    if (unrolled) {
        return window.taps;
    }
    const auto most = is<Listed>()       ? window.taps
                      : is<Transposed>() ? window.coverage()
                                         : window.reach();
    const auto real = ceil_div(most, chunks ? chunks->count : 1);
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

Extent extent_after(Extent extent, const Sweeps& sweeps) {
    for (const Axis a : axis::all) {
        if (sweeps[a]) {
            extent[a] = sweeps[a]->cells() * (a == axis::c ? 4 : 1);
        }
    }
    return extent;
}

void batch_innermost_loop(Sweeps& sweeps, std::int64_t batch) {
    for (const Axis a : axis::innermost_first) {
        if (auto& sweep = sweeps[a]) {
            // Adaptive and transposed loops are mostly too short to fill a batch.
            const bool is_long =
                sweep->chunks || !(sweep->window.adaptive || sweep->is<Transposed>());
            sweep->batch = is_long && !sweep->unrolled ? batch : 1;
            return;
        }
    }
}

std::size_t count_inputs(const Operand& operand, const Admit& admit) {
    std::size_t words = 0;
    for (const auto& member : operand.members) {
        words += member.accumulator.words.size();
    }
    const bool has_second = operand.reads == Reads::matches || admit.has_tensor();
    return operand.reads == Reads::partials ? words : has_second ? 2 : 1;
}

std::int64_t Finish::full_count() const {
    std::int64_t count = 1;
    for (const auto& window : counted) {
        count = saturating_mul(count, window && window->is_always_full() ? window->taps : 1);
    }
    return count;
}

std::int64_t Reduce::taps() const {
    std::int64_t sum = 0;
    for (const auto& source : sources) {
        sum += taps_of(source.sweeps);
    }
    return sum;
}

std::string describe(const Kernel& kernel) {
    const auto* reduce = std::get_if<Reduce>(&kernel);
    if (reduce == nullptr) {
        const auto* script = std::get_if<Script>(&kernel);
        return script != nullptr                      ? script->label()
               : std::holds_alternative<Copy>(kernel) ? "copy"
                                                      : "program";
    }
    std::string text;
    for (const auto& [reduction, accumulator] : reduce->precision.members) {
        text += fmt::format("{} ({}), ", reduction.name, accumulator.name);
    }
    for (std::size_t i = 0; i < reduce->sources.size(); ++i) {
        text += (i == 0 ? "taps" : " plus") + describe(reduce->sources[i]);
    }
    text += reduce->splits_edges ? ", edges apart" : "";
    return text + (reduce->finish ? ", finish" : "");
}

} // namespace fragpool::plan
