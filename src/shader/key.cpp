// From a draw to its key. Whatever the text does not depend on is cleared, so that more keys are
// equal.

#include "shader/key.hpp"

#include "core/request/user_glsl.hpp"

#include <algorithm>
#include <cassert>

namespace fragpool::shader {
namespace {

/// Our own kernels ignore spare lanes, so they need no program for each channel count.
Structure as_read(Structure structure, const plan::Pass& pass) {
    if (!std::holds_alternative<plan::UserProgram>(pass.kernel) && pass.fusion.maps.empty()) {
        structure.last_lanes = 4;
    }
    return structure;
}

bool has_long_products(const Window& window, bool transposed) {
    constexpr std::int64_t most = std::numeric_limits<std::uint32_t>::max();
    if (window.adaptive) {
        return window.inputs * window.outputs > most;
    }
    return transposed && window.dilation > 1 &&
           (window.inputs + window.before) * window.dilation > most;
}

SweepForm form_of(const plan::Sweep& sweep, Weight weight) {
    using Taps = SweepForm::Taps;
    const auto& window = sweep.window;
    return {.taps = sweep.is<plan::Listed>()     ? Taps::table
                    : sweep.is<plan::DiskRows>() ? Taps::disk
                    : window.adaptive            ? Taps::adaptive
                                                 : Taps::window,
            .weight = weight,
            .transposed = sweep.is<plan::Transposed>(),
            .dilated = window.dilation > 1,
            .chunked = sweep.chunks.has_value(),
            .in_rounds = sweep.chunks && sweep.chunks->round,
            .unrolled = sweep.unrolled ? static_cast<int>(window.taps) : 0,
            .overhangs = sweep.unrolled && !sweep.is<plan::DiskRows>() && window.overhangs(),
            .batch = static_cast<int>(sweep.batch),
            .pairs = sweep.pairs};
}

Remap form_of(const Padded& remap) {
    return Padded{.border = remap.border,
                  .has_margin = remap.shows_elements() ? PerAxis<bool>{} : remap.has_margin,
                  .repeats = remap.repeats};
}

Remap form_of(const Banded& remap) {
    return Banded{remap.axis};
}

bool is_made_of_squares(const ReduceForm& reduce, const Structure& input) {
    const auto& source = reduce.sources.front();
    const auto in_pairs = [&](Axis a) {
        const auto& sweep = source.sweeps[a];
        return sweep && sweep->unrolled > 0 && sweep->unrolled % 2 == 0 && !sweep->dilated &&
               !sweep->overhangs;
    };
    return reduce.sources.size() == 1 && !source.blends() &&
           source.reads == plan::Reads::elements && source.remaps.empty() &&
           reduce.accumulator().words.size() == 1 && !reduce.reduction.ranks() &&
           !reduce.weighs() && reduce.admit.admits_all() && input.one_channel &&
           input.medium == Medium::plain && !input.is_foreign && input.mip_level == 0 &&
           input.is_in_order() && !input.lanes && !input.has_planes() &&
           input.format.family == Family::colour && in_pairs(axis::h) && in_pairs(axis::w);
}

ReduceForm form_of(const plan::Reduce& reduce) {
    const auto& method = reduce.method;
    ReduceForm form{method, reduce.precision};
    if (const auto& digit = method.digit) {
        form.digit = {digit->bits, 0, digit->is_first, reduce.finish && digit->is_last};
    }
    form.splits_edges = reduce.splits_edges;
    form.skips_idle_cells = reduce.skips_idle_cells;
    form.matches_within_window = method.matching.within.has_value();
    form.sorted_taps =
        form.accumulator().walks_each_lane ? static_cast<int>(elements_of(*method.lengths)) : 0;
    if (method.weight == Weight::table) {
        std::transform(method.lengths->begin(), method.lengths->end(), form.table_texels.begin(),
                       groups_of);
    }
    const auto note = [&](const plan::Sweep& sweep, Weight weight) {
        form.long_products |= has_long_products(sweep.window, sweep.is<plan::Transposed>());
        return form_of(sweep, weight);
    };
    for (const auto& source : reduce.sources) {
        auto& added = form.sources.emplace_back(SourceForm{source});
        for (auto& remap : added.remaps) {
            remap = std::visit([](const auto& held) { return form_of(held); }, remap);
        }
        for (const Axis a : axis::all) {
            if (const auto& sweep = source.sweeps[a]) {
                const bool weighs = method.weight == Weight::table
                                        ? sweep->is<plan::Weighted>()
                                        : source.reads == plan::Reads::elements;
                added.sweeps[a] = note(*sweep, weighs ? method.weight : Weight::none);
            }
        }
    }
    if (!reduce.finish) {
        form.conversion = {};
        form.has_short_sums = false;
        return form;
    }
    const auto& [counted, bands, gives_only_indices] = *reduce.finish;
    form.numbers_within_window = method.numbering.within.has_value();
    form.finish = {{},
                   bands ? std::optional(bands->axis) : std::nullopt,
                   gives_only_indices,
                   reduce.finish->full_count()};
    const bool counts_taps =
        (form.weight == Weight::table || (form.reduction.divides && !form.weighs())) &&
        !form.has_bin_table() && !form.admit.has_holes();
    for (const Axis a : axis::all) {
        if (counts_taps && counted[a] && !counted[a]->is_always_full()) {
            form.finish->counted[a] = note({*counted[a]}, Weight::none);
        }
    }
    return form;
}

template <one_of<plan::UserProgram, plan::Copy> Kernel>
Kernel form_of(Kernel kernel) {
    return kernel;
}

plan::Script form_of(plan::Script script) {
    script.reads = 1;
    for (auto& parameter : script.parameters) {
        parameter.value = zero_like(parameter.value);
    }
    return script;
}

/// The plan allows blends by dtype alone, and knows nothing of gathers.
void fit_fetches_to_storage(Key& key, bool can_gather) {
    const auto can_blend = [&](std::size_t input) {
        return key.fusion.is_stored(input) && key.inputs[input].can_be_blended();
    };
    for (auto& map : key.fusion.maps) {
        if (auto* sampler = std::get_if<Sampler>(&map.function)) {
            const auto input = map.arguments.front().input;
            sampler->blends_rows = sampler->blends_rows && can_blend(input);
            sampler->gathers = can_gather && sampler->gives == Sampler::Gives::linear &&
                               !sampler->premultiplies && key.inputs[input].can_be_gathered();
        }
    }
    auto* reduce = std::get_if<ReduceForm>(&key.kernel);
    if (reduce == nullptr) {
        return;
    }
    std::size_t input = 0;
    for (auto& source : reduce->sources) {
        for (auto& sweep : source.sweeps) {
            if (sweep && !can_blend(input)) {
                sweep->pairs.reset();
            }
        }
        input += count_inputs(source, reduce->admit);
    }
    auto& first = reduce->sources.front();
    if (reduce->finish && (!first.blends() || first.reads != plan::Reads::elements)) {
        reduce->finish->full_count.reset();
    }
    if (can_gather && key.fusion.is_stored(0) && is_made_of_squares(*reduce, key.inputs.front())) {
        first.sweeps[axis::h]->per_fetch = first.sweeps[axis::w]->per_fetch = 2;
    }
}

} // namespace

bool Key::fits(const Draw& draw) const {
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        if (inputs[i] != as_read(draw.input(i).structure, draw.pass)) {
            return false;
        }
    }
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        if (outputs[i] != draw.output(i).structure) {
            return false;
        }
    }
    return targets == draw.targets;
}

std::string watched_loops(const Key& key) {
    const auto* reduce = std::get_if<ReduceForm>(&key.kernel);
    const auto* program = std::get_if<plan::UserProgram>(&key.kernel);
    const auto* code = reduce != nullptr    ? &reduce->code
                       : program != nullptr ? &program->code
                                            : nullptr;
    return key.quirks.loop_budget && code != nullptr ? lines_with_loops(code->glsl) : "";
}

Key key_of(const Draw& draw, Dispatch dispatch, const ShaderQuirks& quirks, bool can_gather) {
    Key key{.dispatch = dispatch,
            .quirks = quirks,
            .targets = draw.targets,
            .is_strip = draw.pass.strip.has_value(),
            .team = dispatch == Dispatch::compute ? draw.pass.team : std::nullopt,
            .fusion = draw.pass.fusion};
    for (auto& map : key.fusion.maps) {
        map.settings = nullptr;
    }
    std::visit([&](const auto& kernel) { key.kernel = form_of(kernel); }, draw.pass.kernel);
    for (const auto slot : draw.pass.inputs) {
        key.inputs.push_back(as_read(draw.storages[slot].structure, draw.pass));
    }
    for (const auto slot : draw.pass.outputs) {
        key.outputs.push_back(draw.storages[slot].structure);
    }

    fit_fetches_to_storage(key, can_gather);
    if (!watched_loops(key).empty()) {
        key.dispatch = Dispatch::fragment; // Only fragments can be counted by a query.
    }
    assert(key.fits(draw) && key.targets.first < key.outputs.size());
    assert(all_of(key.outputs, [](const Structure& output) {
        return output.is_in_order() && !output.has_planes();
    }));
    assert(!key.team || key.dispatch == Dispatch::compute);
    assert(!key.has_grid() || !key.team || key.team->texels == 1);
    return key;
}

} // namespace fragpool::shader
