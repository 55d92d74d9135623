#include "shader/key.hpp"

#include "core/arithmetic.hpp"
#include "core/user_glsl.hpp"

#include <algorithm>

namespace fragpool::shader {
namespace {

/// Our own kernels ignore spare lanes, so they need no program for each channel count.
Structure as_read(Structure structure, const plan::Pass& pass) {
    const auto* script = std::get_if<plan::Script>(&pass.kernel);
    structure.last_lanes = script != nullptr && !script->body.empty() ? structure.last_lanes : 4;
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

SweepForm form_of(const plan::Sweep& sweep) {
    const auto& window = sweep.window;
    return {.adaptive = window.adaptive,
            .transposed = sweep.transposed,
            .dilated = window.dilation > 1,
            .chunked = sweep.chunks.has_value(),
            .in_rounds = sweep.round.has_value(),
            .unrolled = sweep.unrolled ? static_cast<int>(window.taps) : 0,
            .overhangs = sweep.unrolled && window.overhangs(),
            .batch = static_cast<int>(sweep.batch),
            .listed = sweep.listed.has_value()};
}

std::optional<Axis> axis_of(const std::optional<plan::Bands>& bands) {
    return bands ? std::optional(bands->axis) : std::nullopt;
}

Fractions fractions_of(const Binning& binning) {
    if (is_bilinear(binning.sampling)) {
        return binning.samples > 0 ? Fractions::given_samples : Fractions::dense_samples;
    }
    return binning.sampling == Sampling::area ? Fractions::area : Fractions::none;
}

bool is_made_of_squares(const ReduceForm& reduce, const Structure& input) {
    const auto& source = reduce.sources.front();
    const auto in_pairs = [&](Axis a) {
        const auto& sweep = source.sweeps[a];
        return sweep && sweep->unrolled > 0 && sweep->unrolled % 2 == 0 && !sweep->dilated &&
               !sweep->overhangs;
    };
    return reduce.sources.size() == 1 && source.reads == plan::Reads::elements &&
           reduce.accumulator->words.size() == 1 && !reduce.reduction->ranks() &&
           input.one_channel && input.sampler == SamplerKind::plain && input.mip_level == 0 &&
           input.format.family == Family::colour && source.border == Border::none &&
           source.admit.admits_all() && in_pairs(axis::h) && in_pairs(axis::w);
}

ReduceForm form_of(const plan::Reduce& reduce) {
    const auto& arithmetic = reduce.arithmetic;
    ReduceForm form{.reduction = arithmetic.reduction,
                    .accumulator = reduce.accumulator,
                    .tally = reduce.tally,
                    .whole = arithmetic.element == DType::i32,
                    .nan_wins = arithmetic.nan_wins(),
                    .ties = arithmetic.ties,
                    .numbers_within_window = reduce.finish && arithmetic.numbering.within,
                    .matches_within_window = arithmetic.matching.within.has_value(),
                    .fractions = fractions_of(arithmetic.binning),
                    .has_holes = arithmetic.admit.has_holes(),
                    .has_prefix = arithmetic.ranking.has_prefix,
                    .glsl = arithmetic.glsl};
    if (reduce.accumulator == &plan::accumulators::sorted) {
        form.sorting = {arithmetic.ranking.thousandths,
                        static_cast<int>(elements_of(*arithmetic.lengths))};
    }
    const auto note = [&](const plan::Sweep& sweep) {
        form.long_products |= has_long_products(sweep.window, sweep.transposed);
        return form_of(sweep);
    };
    for (const auto& source : reduce.sources) {
        form.sources.push_back({source.reads, {}, axis_of(source.bands)});
        auto& added = form.sources.back();
        added.chords = source.chords.has_value();
        if (source.reads == plan::Reads::elements) {
            added.admit = arithmetic.admit;
            added.border = arithmetic.filling ? arithmetic.filling->border : Border::none;
            added.fractions = form.fractions;
        }
        for (const Axis a : axis::all) {
            if (source.sweeps[a]) {
                added.sweeps[a] = note(*source.sweeps[a]);
            }
        }
    }
    if (reduce.finish) {
        form.finish = FinishForm{{},
                                 reduce.finish->conversion.affine.has_value(),
                                 reduce.finish->conversion.clamp.has_value(),
                                 axis_of(reduce.finish->bands),
                                 arithmetic.reduction->averages() && reduce.finish->short_sums,
                                 reduce.finish->narrows};
        for (const Axis a : axis::all) {
            const auto& window = reduce.finish->counted[a];
            if (arithmetic.counts_by_windows() && window && !window->is_always_full()) {
                form.finish->counted[a] = note({*window});
            }
        }
    }
    return form;
}

plan::Script form_of(plan::Script script) {
    for (auto& parameter : script.parameters) {
        parameter.value = zero_like(parameter.value);
    }
    return script;
}

} // namespace

bool Key::fits(const Call& call) const {
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        if (inputs[i] != as_read(call.input(i).structure, call.pass)) {
            return false;
        }
    }
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        if (outputs[i] != call.output(i).structure) {
            return false;
        }
    }
    return targets == call.targets;
}

std::string watched_loops(const Key& key) {
    const auto* reduce = std::get_if<ReduceForm>(&key.kernel);
    const auto& glsl = reduce != nullptr ? reduce->glsl : std::get<plan::Script>(key.kernel).body;
    return key.quirks.loop_budget ? lines_with_loops(glsl) : "";
}

Key key_of(const Call& call, Dispatch dispatch, const ShaderQuirks& quirks, bool can_gather) {
    Key key{{}, {}, {}, dispatch, quirks, call.targets};
    std::visit([&](const auto& kernel) { key.kernel = form_of(kernel); }, call.pass.kernel);
    for (const auto slot : call.pass.inputs) {
        key.inputs.push_back(as_read(call.storages[slot].structure, call.pass));
    }
    for (const auto slot : call.pass.outputs) {
        key.outputs.push_back(call.storages[slot].structure);
    }
    if (!watched_loops(key).empty()) {
        key.dispatch = Dispatch::fragment; // Only fragments can be counted by a query.
    }
    if (auto* reduce = std::get_if<ReduceForm>(&key.kernel)) {
        reduce->sources.front().gathers =
            can_gather && is_made_of_squares(*reduce, key.inputs.front());
    }
    return key;
}

} // namespace fragpool::shader
