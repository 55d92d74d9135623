// One mechanism runs a plan in parts: for the memory limit, for many boxes, and for draws that a
// phone would reset. Going backwards from a strip of the outputs, each pass says which rows it
// wants of its inputs.
//
// Kernels know nothing of strips. A pass draws only some of its cells, and a slot that holds only
// some rows is a view of a smaller one, with an origin before that one's start.

#include "plan/rewrite/rewrites.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace fragpool::plan {
namespace {

/// What a pass reads of one input, on the axis at hand. Unset if that may be anything.
using Reach = std::optional<Range>;

Range hull(Range a, Range b) {
    if (a.begin == a.end || b.begin == b.end) {
        return a.begin == a.end ? b : a;
    }
    return {std::min(a.begin, b.begin), std::max(a.end, b.end)};
}

Range nth_of(Range whole, std::int64_t strip, std::int64_t count) {
    const auto length = whole.end - whole.begin;
    return {whole.begin + length * strip / count, whole.begin + length * (strip + 1) / count};
}

/// A tap outside reads the nearest element.
Range clamped(Range range, std::int64_t size) {
    return {std::clamp<std::int64_t>(range.begin, 0, size - 1),
            std::clamp<std::int64_t>(range.end, 1, size)};
}

Reach reach_of(const Sweep& sweep, Range cells) {
    const auto& window = sweep.window;
    if (sweep.is<Transposed>() || sweep.chunks || sweep.is<Listed>() || window.outputs == 1) {
        return {};
    }
    if (window.adaptive) {
        return clamped({cells.begin * window.inputs / window.outputs,
                        cells.end * window.inputs / window.outputs + 1},
                       window.inputs);
    }
    const auto margin = sweep.is<DiskRows>() ? std::get<DiskRows>(sweep.from).radius : 0;
    return clamped({cells.begin * window.stride - window.before - margin,
                    (cells.end - 1) * window.stride - window.before + window.extent() + margin},
                   window.inputs);
}

Reach reach_of(const Source& source, Axis a, Range cells) {
    auto reach = source.sweeps[a] ? reach_of(*source.sweeps[a], cells) : cells;
    for (const auto& remap : source.remaps) {
        const auto* padded = std::get_if<Padded>(&remap);
        if (padded == nullptr ? std::get<Banded>(remap).axis == a
                              : padded->has_margin[a] && !padded->takes_nearest()) {
            return {};
        }
        if (reach && padded != nullptr) {
            reach = clamped({reach->begin - padded->before[a], reach->end - padded->before[a]},
                            padded->inner[a]);
        }
    }
    return reach;
}

/// Of the kernel's own inputs.
std::vector<Reach> reaches_of(const Pass& pass, Axis a, Range cells) {
    if (std::holds_alternative<Copy>(pass.kernel)) {
        return {cells};
    }
    const auto* reduce = std::get_if<Reduce>(&pass.kernel);
    if (reduce == nullptr) {
        const auto* script = std::get_if<Script>(&pass.kernel);
        return script != nullptr && script->reads_in_line[a]
                   ? std::vector<Reach>(script->inputs.size(), cells)
                   : std::vector<Reach>{};
    }
    std::vector<Reach> reaches;
    const bool has_table = reduce->has_bin_table();
    for (const auto& source : reduce->sources) {
        const bool picks_images = has_table && source.reads == Reads::elements;
        reaches.insert(reaches.end(), count_inputs(source, reduce->method.admit),
                       picks_images ? Reach() : reach_of(source, a, cells));
    }
    if (has_table) {
        reaches.push_back(a == axis::n ? Reach(cells) : Reach());
    }
    if (const auto& sweep = reduce->sources.front().sweeps[a];
        reduce->method.digit && !reduce->method.digit->is_first) {
        reaches.push_back(sweep && !reach_of(*sweep, cells) ? Reach() : cells);
    }
    return reaches;
}

/// Of all its inputs, also those that only its maps read.
std::vector<Reach> all_reaches_of(const Pass& pass, Axis a, Range cells) {
    auto reaches = reaches_of(pass, a, cells);
    const bool knows_kernel = !reaches.empty();
    reaches.resize(pass.inputs.size(), knows_kernel ? Reach(Range{}) : Reach());
    const auto& [maps, tail] = pass.fusion;
    if (tail && knows_kernel) {
        reaches[tail->written] = cells;
    }
    for (auto map = maps.rbegin(); map != maps.rend(); ++map) {
        for (const auto& argument : map->arguments) {
            auto& reach = reaches[argument.input];
            const auto& wanted = reaches[map->result];
            reach = reach && wanted && is_in_place(*map, argument) ? Reach(hull(*reach, *wanted))
                                                                   : Reach();
        }
    }
    return reaches;
}

/// A strip of columns could end within the cells of a script's team.
bool needs_whole_rows(const Pass& pass) {
    return pass.team && std::holds_alternative<Script>(pass.kernel);
}

class StripPlanner {
public:
    StripPlanner(const Plan& plan, Axis a, std::int64_t count)
        : whole_(plan), axis_(a), count_(count), result_(plan),
          ends_of_reads_(plan.ends_of_reads()) {
        result_.passes.clear();
    }

    Plan plan() && {
        for (std::size_t first = 0; first < whole_.passes.size();) {
            const auto end = end_of_stage(first);
            add_stage(first, end);
            first = end;
        }
        return std::move(result_);
    }

private:
    Range whole_of(SlotId slot) const { return {0, extent_of(whole_.slots[slot].shape)[axis_]}; }

    /// A stage is passes that can take turns: each knows which rows it wants of those before it.
    std::size_t end_of_stage(std::size_t first) const {
        std::set<SlotId> touched;
        std::map<SlotId, bool> is_written_whole;
        for (auto i = first; i < whole_.passes.size(); ++i) {
            const auto& pass = whole_.passes[i];
            if (needs_whole_rows(pass) && axis_ == axis::w) {
                return std::max(i, first + 1);
            }
            const auto reaches = all_reaches_of(pass, axis_, whole_of(pass.outputs.front()));
            for (std::size_t input = 0; input < pass.inputs.size(); ++input) {
                const auto slot = pass.inputs[input];
                for (const auto holder : whole_.holders_of({slot})) {
                    const auto written = is_written_whole.find(holder);
                    if (written != is_written_whole.end() &&
                        !(written->second && holder == slot && reaches[input])) {
                        return i;
                    }
                    touched.insert(holder);
                }
            }
            for (const auto slot : pass.outputs) {
                if (!touched.insert(whole_.holder_of(slot)).second && i > first) {
                    return i;
                }
                is_written_whole[whole_.holder_of(slot)] = !whole_.slots[slot].part;
            }
        }
        return whole_.passes.size();
    }

    bool outlives(SlotId slot, std::size_t end) const {
        return whole_.slots[slot].part || whole_.port_of(slot) != nullptr ||
               ends_of_reads_[slot] > end;
    }

    /// What each pass of a stage draws in one turn.
    std::vector<Range> cells_of(std::size_t first, std::size_t end, std::int64_t strip) const {
        std::vector<Range> cells(end - first);
        std::map<SlotId, Range> wanted;
        for (auto i = end; i-- > first;) {
            const auto& pass = whole_.passes[i];
            auto& drawn = cells[i - first];
            for (const auto slot : pass.outputs) {
                drawn = hull(hull(drawn, wanted[slot]),
                             outlives(slot, end) ? nth_of(whole_of(slot), strip, count_) : Range{});
            }
            const auto reaches =
                drawn.begin < drawn.end ? all_reaches_of(pass, axis_, drawn) : std::vector<Reach>{};
            for (std::size_t input = 0; input < reaches.size(); ++input) {
                auto& rows = wanted[pass.inputs[input]];
                rows = hull(rows, reaches[input].value_or(Range{}));
            }
        }
        return cells;
    }

    SlotId add_rows_of(SlotId slot, Range rows) {
        const auto& type = whole_.slots[slot];
        auto extent = extent_of(type.shape);
        extent[axis_] = rows.end - rows.begin;
        Extent origin{};
        origin[axis_] = -rows.begin;
        const auto holder = result_.add_scratch(extent, type.dtype);
        result_.slots.push_back({type, Slot::Part{{holder}, Cropped{origin}}});
        result_.slots[slot].is_stored = false;
        return result_.slots.size() - 1;
    }

    void add_stage(std::size_t first, std::size_t end) {
        if (end == first + 1) {
            result_.passes.push_back(whole_.passes[first]);
            return;
        }
        for (std::int64_t strip = 0; strip < count_; ++strip) {
            std::map<SlotId, SlotId> in_turn;
            auto i = first;
            for (const auto cells : cells_of(first, end, strip)) {
                const auto& whole_pass = whole_.passes[i++];
                if (cells.begin == cells.end) {
                    continue;
                }
                auto& pass = result_.passes.emplace_back(whole_pass);
                pass.strip = {axis_, cells};
                for (auto& slot : pass.inputs) {
                    slot = in_turn.contains(slot) ? in_turn[slot] : slot;
                }
                for (auto& slot : pass.outputs) {
                    const auto whole_slot = slot;
                    slot = in_turn[whole_slot] =
                        outlives(slot, end) ? slot : add_rows_of(slot, cells);
                }
            }
        }
    }

    const Plan& whole_;
    Axis axis_;
    std::int64_t count_;
    Plan result_;
    std::vector<std::size_t> ends_of_reads_;
};

Axis axis_to_cut(Extent extent, double draws) {
    // Images lie one after another, while a strip of every image's rows would cover the target.
    if (static_cast<double>(extent[axis::n]) >= draws) {
        return axis::n;
    }
    // Rows, unless there are far fewer of them than of something else.
    extent[axis::h] *= 16;
    return static_cast<Axis>(std::max_element(extent.begin(), extent.end() - 1) - extent.begin());
}

} // namespace

Plan in_strips(const Plan& plan, Axis a, std::int64_t count) {
    return count > 1 ? StripPlanner(plan, a, count).plan() : plan;
}

void cut_long_draws(Plan& plan, const CostModel& model) {
    std::vector<Pass> passes;
    for (auto& pass : plan.passes) {
        const auto extent = plan.cells_of(pass);
        const auto draws = cost_of(pass, extent, model) / model.longest_draw;
        auto cuttable = extent;
        cuttable[axis::w] = needs_whole_rows(pass) ? 1 : extent[axis::w];
        const auto chosen = axis_to_cut(cuttable, draws);
        const auto [a, cells, is_cut] = pass.strip.value_or(Strip{chosen, {0, extent[chosen]}});
        const auto length = static_cast<double>(cells.end - cells.begin);
        const auto share = length / static_cast<double>(extent[a]);
        const auto count = std::llround(std::min(std::ceil(draws * share), length));
        if (count <= 1) {
            passes.push_back(std::move(pass));
        }
        for (std::int64_t strip = 0; strip < count && count > 1; ++strip) {
            passes.emplace_back(pass).strip = {a, nth_of(cells, strip, count), true};
        }
    }
    plan.passes = std::move(passes);
}

} // namespace fragpool::plan
