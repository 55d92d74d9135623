#include "core/arithmetic.hpp"
#include "plan/chain.hpp"
#include "plan/operators.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

// The best K peaks lie in the K tiles with the best peaks. So a max pool says what is a peak, a
// second finds each tile's best, and the rest sorts first the tiles and then what is in the best K.

namespace fragpool::plan {
namespace {

/// The first `count` entries of `slot` are in use.
struct Entries {
    SlotId slot;
    std::int64_t count;
};

/// About `area` elements of one channel, as square as the input allows.
Extent tile_of(const Extent& extent, double area) {
    std::array axes{axis::d, axis::h, axis::w};
    std::sort(axes.begin(), axes.end(), [&](Axis a, Axis b) { return extent[a] < extent[b]; });
    Extent tile{1, 1, 1, 1, 1};
    auto left = static_cast<double>(axes.size());
    for (const Axis a : axes) {
        tile[a] = std::clamp<std::int64_t>(std::llround(std::pow(area, 1 / left--)), 1, extent[a]);
        area /= static_cast<double>(tile[a]);
    }
    return tile;
}

/// As even over the levels that are left as a fragment's taps allow.
std::int64_t fan_in_for(std::int64_t runs, std::int64_t probes, const CostModel& model) {
    constexpr std::int64_t widest = 32;
    const auto most = std::clamp<std::int64_t>((model.max_taps - 5) / probes / 4 * 4, 4, widest);
    const auto levels = std::ceil(std::log(runs) / std::log(most) - 1e-9);
    const auto even = std::ceil(std::pow(runs, 1 / std::max(levels, 1.0)));
    return std::min(most, 4 * ceil_div(static_cast<std::int64_t>(even), 4));
}

class PeakPlanner {
public:
    PeakPlanner(const Problem& pool, const PeakOptions& options, const CostModel& model)
        : pool_(pool), options_(options), model_(model), extent_(extent_of(pool.input)),
          lists_(options.per_channel ? extent_[axis::c] : 1) {}

    Plan plan() && {
        x_ = plan_.add_input(port::input, pool_.input, pool_.input_dtype);
        const auto pooled = plan_.join(plan_pool(pool_, model_), {{port::input, x_}});
        maxima_ = *find(pooled, pool_.indexed ? port::indices : port::output);
        if (options_.top == 1) {
            auto whole = extent_;
            whole[axis::c] /= lists_;
            list_tiles(whole, true);
            return std::move(plan_);
        }
        const auto elements = elements_of(extent_) / std::max<std::int64_t>(extent_[axis::n], 1);
        const auto tile =
            tile_of(extent_, std::sqrt(static_cast<double>(elements / lists_) / options_.top));
        auto entries = list_tiles(tile, false);
        if (elements_of(tile) > 1) {
            entries = open_tiles(sort(entries, false), tile);
        }
        sort(entries, true);
        return std::move(plan_);
    }

private:
    /// A pass of `glsl/scripts/peaks.glsl` that writes `count` entries, or else the results.
    Entries add(Script script, std::vector<SlotId> inputs, std::int64_t count, bool last) {
        script.name = "peaks";
        script.outputs = {"y"};
        script.constants.push_back(Script::flag("LAST", last));
        script.constants.push_back({"WRITE", !last             ? "write_entry"
                                             : options_.points ? "write_results_and_point"
                                                               : "write_results"});
        Pass pass{{}, std::move(inputs), {}};
        if (last) {
            add_results(script, pass);
        } else {
            constexpr std::int64_t row = 64;
            pass.outputs = {plan_.add_scratch(
                {extent_[axis::n], lists_, ceil_div(count, row), std::min(count, row), 4},
                DType::i32)};
        }
        pass.kernel = std::move(script);
        return {plan_.passes.emplace_back(std::move(pass)).outputs.front(), count};
    }

    void add_results(Script& script, Pass& pass) {
        const auto give = [&](const char* name, Layout layout, DType dtype) {
            const Extent extent{extent_[axis::n], 1, lists_, options_.top, 2};
            pass.outputs.push_back(plan_.add_slot(shape_of(extent, layout), dtype));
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

    Entries list_tiles(const Extent& tile, bool last) {
        Windows windows;
        auto tiles = extent_;
        for (const Axis a : {axis::d, axis::h, axis::w, axis::c}) {
            tiles[a] = ceil_div(extent_[a], tile[a]);
            if (tile[a] > 1) {
                windows[a] = Window::tiling(tiles[a], tile[a]);
                windows[a]->inputs = extent_[a];
            }
        }
        Chain chain(plan_, model_,
                    {.reduction = pool_.reduction,
                     .element = pool_.input_dtype,
                     .indexed = true,
                     .numbering = pool_.numbering,
                     .admit = {.peaks = options_.plateau}});
        chain.tree(chain.start({x_, maxima_}), looping_over(windows));
        const auto best = chain.finish({}, shape_of(tiles, Layout::ndhwc), DType::f32);
        const auto best_at = chain.add_indices();
        tiles[axis::n] = 1;
        tiles[axis::c] /= lists_;
        return add({.entry = "list_tiles",
                    .inputs = {"best", "best_at"},
                    .parameters = {{"threshold", options_.threshold},
                                   {"listed_channels", static_cast<int>(tiles[axis::c])}}},
                   {best, best_at}, elements_of(tiles), last);
    }

    Entries open_tiles(const Entries& best, const Extent& tile) {
        return add(
            {.entry = "open_tiles",
             .inputs = {"x", "maxima", "entries"},
             .constants = {{"IS_PEAK", pool_.indexed ? "is_first" : "is_highest"}},
             .parameters = {{"threshold", options_.threshold},
                            {"tile", glm::ivec3(tile[axis::w], tile[axis::h], tile[axis::d])},
                            {"tiles", static_cast<int>(best.count)},
                            {"top", options_.top}}},
            {x_, maxima_, best.slot}, best.count * elements_of(tile), false);
    }

    /// Keeps the best `top`.
    Entries sort(Entries entries, bool last) {
        for (std::int64_t length = 1;;) {
            const auto runs = entries.count / length;
            const auto probes = static_cast<int>(std::bit_width(static_cast<unsigned>(length)));
            const auto fan_in = fan_in_for(runs, probes, model_);
            const bool done = runs <= fan_in;
            const auto kept = last && done ? options_.top
                                           : std::min<std::int64_t>(std::min(runs, fan_in) * length,
                                                                    options_.top);
            const auto merging = [&](const char* entry, const char* precedes) {
                return Script{.entry = entry,
                              .inputs = {"entries"},
                              .constants = {{"PRECEDES", precedes}},
                              .parameters = {{"runs", static_cast<int>(runs)},
                                             {"run_length", static_cast<int>(length)},
                                             {"first_stride", 1 << (probes - 1)},
                                             {"fan_in", static_cast<int>(fan_in)},
                                             {"kept", static_cast<int>(kept)}}};
            };
            entries = add(merging("rank_entries", "ranks_before_sought"), {entries.slot},
                          entries.count, false);
            entries = add(merging("place_entries", "has_lower_rank"), {entries.slot},
                          ceil_div(runs, fan_in) * kept, last && done);
            if (done) {
                return entries;
            }
            length = kept;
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
