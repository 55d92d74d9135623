#include "core/arithmetic.hpp"
#include "plan/chain.hpp"
#include "plan/operators.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

// The best K peaks lie in the K tiles with the best peaks. So a max pool says what is a peak, a
// second finds each tile's best, and the rest sorts first the tiles and then what is in the best K.

namespace fragpool::plan {
namespace {

/// About `area` elements whose indices lie together, so that a tie between two tiles' peaks is one
/// between their numbers.
Extent tile_of(const Extent& list, double area) {
    Extent tile{1, 1, 1, 1, list[axis::c]};
    area /= static_cast<double>(tile[axis::c]);
    for (const Axis a : {axis::w, axis::h, axis::d}) {
        tile[a] = std::clamp<std::int64_t>(std::llround(area), 1, list[a]);
        area = tile[a] < list[a] ? 1 : area / static_cast<double>(tile[a]);
    }
    return tile;
}

/// Sorted runs of entries.
struct Runs {
    std::int64_t count;
    std::int64_t length = 1;

    int probes() const { return static_cast<int>(std::bit_width(static_cast<unsigned>(length))); }
    Runs merged(std::int64_t fan_in, std::int64_t top) const {
        return {ceil_div(count, fan_in), std::min(std::min(count, fan_in) * length, top)};
    }
};

/// How many runs each step of a sort merges, from the last step to the first.
struct Schedule {
    std::vector<std::int64_t> fan_ins;
    double cost = 0;
};

/// `busy` is about the share of the entries that are not empty.
Schedule cheapest_schedule(const Runs& runs, std::int64_t top, double busy,
                           const CostModel& model) {
    Schedule best{{}, std::numeric_limits<double>::infinity()};
    for (const std::int64_t fan_in : {8, 16, 32}) {
        const auto taps = fan_in * runs.probes();
        if (fan_in > 8 && (taps + 5 > model.max_taps || fan_in >= 2 * runs.count)) {
            break;
        }
        const auto next = runs.merged(fan_in, top);
        auto schedule = next.count > 1 ? cheapest_schedule(next, top, busy, model) : Schedule{};
        schedule.fan_ins.push_back(fan_in);
        for (const auto& written : {runs, next}) {
            schedule.cost += model.pass_cost(static_cast<double>(written.count * written.length),
                                             static_cast<double>(taps) * busy, sizeof(glm::ivec4));
        }
        best = schedule.cost < best.cost ? schedule : best;
    }
    return best;
}

class PeakPlanner {
public:
    PeakPlanner(const Problem& pool, const PeakOptions& options, const CostModel& model)
        : pool_(pool), options_(options), model_(model), extent_(extent_of(pool.input.shape)),
          lists_(options.per_channel ? extent_[axis::c] : 1) {}

    Plan plan() && {
        x_ = plan_.add_input(port::input, pool_.input);
        const auto pooled = plan_.join(plan_pool(pool_, model_), {{port::input, x_}});
        maxima_ = *find(pooled, pool_.reducer.indexed ? port::indices : port::output);
        auto list = extent_;
        list[axis::n] = 1;
        list[axis::c] /= lists_;
        if (options_.top == 1) {
            add({.entry = "take_best", .inputs = {"best", "best_at"}}, best_in(list, true), {});
        } else {
            find_by_tiles(list);
        }
        return std::move(plan_);
    }

private:
    void find_by_tiles(const Extent& list) {
        // Most entries of the second sort are empty, which makes each a third as dear.
        const auto tile =
            tile_of(list, std::sqrt(3 * static_cast<double>(elements_of(list)) / options_.top));
        Extent tiles{};
        std::transform(list.begin(), list.end(), tile.begin(), tiles.begin(), ceil_div);
        const auto leaders = sort({.entry = "list_tiles", .inputs = {"x"}}, best_in(tile, false),
                                  elements_of(tiles), false);
        const auto opened = std::min<std::int64_t>(elements_of(tiles), options_.top);
        using namespace axis;
        sort({.entry = "open_tiles",
              .inputs = {"x", "maxima", "entries"},
              .constants = {{"IS_PEAK", pool_.reducer.indexed ? "is_first" : "is_highest"}},
              .parameters = {{"tile", glm::ivec4(tile[w], tile[h], tile[d], tile[c])},
                             {"tiles", glm::ivec3(tiles[w], tiles[h], tiles[d])},
                             {"opened", static_cast<int>(opened)},
                             {"top", options_.top}}},
             {x_, maxima_, leaders}, opened * elements_of(tile), true);
    }

    /// The best peak of each tile, or -inf, and with `indexed` its index.
    std::vector<SlotId> best_in(const Extent& tile, bool indexed) {
        Windows windows;
        auto tiles = extent_;
        for (const Axis a : axis::all) {
            if (tile[a] > 1) {
                tiles[a] = ceil_div(extent_[a], tile[a]);
                windows[a] = Window::tiling(tiles[a], tile[a]);
                windows[a]->inputs = extent_[a];
            }
        }
        Chain chain(plan_, model_,
                    {{.admit = {.peaks = options_.plateau},
                      .reduction = pool_.reducer.reduction,
                      .element = DType::f32,
                      .indexed = indexed},
                     pool_.reducer.numbering});
        chain.tree(chain.start({x_, maxima_}), looping_over(windows));
        const auto best = chain.finish({}, {shape_of(tiles, Layout::ndhwc), DType::f32});
        return indexed ? std::vector{best, chain.add_indices()} : std::vector{best};
    }

    /// Of the `count` entries that `source` writes, keeps the best `top`.
    SlotId sort(Script source, std::vector<SlotId> inputs, std::int64_t count, bool last) {
        Runs runs{count};
        auto fan_ins = cheapest_schedule(runs, options_.top, last ? 0.1 : 0.6, model_).fan_ins;
        Runs rows{ceil_div(count, fan_ins.back()), fan_ins.back()};
        source.parameters.push_back({"row_length", static_cast<int>(rows.length)});
        auto entries = add(std::move(source), std::move(inputs), rows);
        for (bool first = true; !fan_ins.empty(); first = false) {
            const auto fan_in = static_cast<int>(fan_ins.back());
            fan_ins.pop_back();
            auto next = runs.merged(fan_in, options_.top);
            const auto step = [&](const char* entry, const char* precedes) {
                return Script{.entry = entry,
                              .inputs = {"entries"},
                              .constants = {{"PRECEDES", precedes},
                                            {"COUNT", first ? "count_in_row" : "count_in_rows"}},
                              .parameters = {{"run_length", static_cast<int>(rows.length)},
                                             {"first_stride", 1 << (runs.probes() - 1)},
                                             {"fan_in", fan_in},
                                             {"merged_rows", first ? 1 : fan_in},
                                             {"kept", static_cast<int>(next.length)}}};
            };
            entries = add(step("rank_entries", "ranks_before_sought"), {entries}, rows);
            entries = add(step("place_entries", "has_lower_rank"), {entries},
                          last && fan_ins.empty() ? std::nullopt : std::optional(next));
            rows = runs = next;
        }
        return entries;
    }

    /// A pass of `glsl/scripts/peaks.glsl` that writes rows of entries, or else the results.
    SlotId add(Script script, std::vector<SlotId> inputs, std::optional<Runs> rows) {
        script.name = "peaks";
        script.outputs = {"y"};
        script.parameters.push_back({"threshold", 0.0F, [](const Request& request) -> Uniform {
                                         return std::get<PeakOptions>(request).threshold;
                                     }});
        script.constants.push_back(Script::flag("LAST", !rows));
        script.constants.push_back({"WRITE", rows              ? "write_entry"
                                             : options_.points ? "write_results_and_point"
                                                               : "write_results"});
        Pass pass{{}, std::move(inputs), {}};
        if (rows) {
            pass.outputs = {plan_.add_scratch(
                {extent_[axis::n], lists_, rows->count, rows->length + 1, 4}, DType::i32)};
        } else {
            add_results(script, pass);
        }
        pass.kernel = std::move(script);
        return plan_.passes.emplace_back(std::move(pass)).outputs.front();
    }

    void add_results(Script& script, Pass& pass) {
        const auto give = [&](const char* name, Layout layout, DType dtype) {
            const Extent extent{extent_[axis::n], 1, lists_, options_.top, 2};
            pass.outputs.push_back(plan_.add_slot({shape_of(extent, layout), dtype}));
            plan_.outputs.push_back({name, pass.outputs.back()});
        };
        give(port::output, options_.per_channel ? Layout::nhw : Layout::nw, DType::f32);
        give(port::indices, options_.per_channel ? Layout::nhw : Layout::nw, DType::i32);
        script.outputs.emplace_back("indices");
        if (options_.points) {
            give(port::points, options_.per_channel ? Layout::nhwc : Layout::nwc, DType::f32);
            script.outputs.emplace_back("points");
            script.inputs.insert(script.inputs.begin(), "x");
            pass.inputs.insert(pass.inputs.begin(), x_);
        }
    }

    const Problem& pool_;
    const PeakOptions& options_;
    const CostModel& model_;
    Extent extent_;
    std::int64_t lists_; ///< For each image.
    Plan plan_{"peaks", Kind::tree};
    SlotId x_ = 0;
    SlotId maxima_ = 0; ///< Or their indices, under `Plateau::first`.
};

} // namespace

Plan plan_peaks(const Problem& pool, const PeakOptions& options, const CostModel& model) {
    return PeakPlanner(pool, options, model).plan();
}

} // namespace fragpool::plan
