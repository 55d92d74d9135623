// The best K peaks lie in the K tiles with the best peaks. So a max pool says what is a peak, a
// second finds each tile's best, and the rest sorts first the tiles and then what is in the best K.
//
// Each of the two lists has about `sqrt(n * K)` entries. A short list is sorted as it is.

#include "core/arithmetic.hpp"
#include "plan/operators/operators.hpp"
#include "plan/reduce/top_k.hpp"
#include "plan/reduce/tree.hpp"

#include <algorithm>
#include <cmath>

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

class PeakPlanner {
public:
    PeakPlanner(const Problem& pool, const PeakOptions& options, const CostModel& model)
        : pool_(pool), options_(options), model_(model), extent_(extent_of(pool.input.shape)),
          lists_(options.per_channel ? extent_[axis::c] : 1) {}

    Plan plan() && {
        x_ = plan_.add_input(port::input, pool_.input);
        maxima_ = x_;
        if (!pool_.only_converts()) {
            const auto pooled = plan_.join(plan_pool(pool_, model_), {{port::input, x_}});
            maxima_ = *find(pooled, pool_.reducer.indexed ? port::indices : port::output);
        }
        auto list = extent_;
        list[axis::n] = 1;
        list[axis::c] /= lists_;
        if (options_.top == 1) {
            auto inputs = best_in(list, true);
            auto script = giving("give_best", {"best", "best_at"}, inputs);
            plan_.passes.push_back({std::move(script), std::move(inputs), add_results()});
        } else if (elements_of(list) <= TopK::longest_bundle) {
            find_among_all(list);
        } else {
            find_by_tiles(list);
        }
        return std::move(plan_);
    }

private:
    /// A short list is one tile, and takes one merge.
    void find_among_all(const Extent& list) {
        TopK best(plan_, model_, {extent_[axis::n], lists_, elements_of(list), 1, 1}, options_.top);
        best.list(opening("list_elements", {"x", "maxima"}, list), {x_, maxima_});
        give_in_order(best);
    }

    void find_by_tiles(const Extent& list) {
        // Most entries of the second sort are empty, which makes each a third as dear.
        const auto tile =
            tile_of(list, std::sqrt(3 * static_cast<double>(elements_of(list)) / options_.top));
        Extent tiles{};
        std::transform(list.begin(), list.end(), tile.begin(), tiles.begin(), ceil_div);
        const auto images = extent_[axis::n];
        const auto opened = std::min<std::int64_t>(elements_of(tiles), options_.top);
        TopK best_tiles(plan_, model_, {images, lists_, elements_of(tiles), 0.6}, opened);
        best_tiles.list(script_for("list_tiles", {"x"}), best_in(tile, false));
        const auto leaders = best_tiles.finish();

        using namespace axis;
        auto open = opening("open_tiles", {"x", "maxima", "leaders"}, tile);
        open.parameters.push_back({"tiles", glm::ivec3(tiles[w], tiles[h], tiles[d])});
        open.parameters.push_back({"top", options_.top});
        TopK best(plan_, model_, {images, lists_, opened * elements_of(tile), 0.1}, options_.top);
        best.list(std::move(open), {x_, maxima_, leaders});
        give_in_order(best);
    }

    /// The script that lists the peaks in such tiles.
    Script opening(const char* entry, std::vector<std::string> inputs, const Extent& tile) const {
        using namespace axis;
        auto script = script_for(entry, std::move(inputs));
        script.constants = {{"IS_PEAK", pool_.reducer.indexed ? "is_first" : "is_highest"}};
        script.parameters.push_back({"tile", glm::ivec4(tile[w], tile[h], tile[d], tile[c])});
        return script;
    }

    void give_in_order(TopK& best) {
        std::vector<SlotId> inputs;
        auto give = giving("give_in_order", {}, inputs);
        best.finish(std::move(give), std::move(inputs), add_results());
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
        Method method({.admit = {.peaks = pool_.reducer.indexed ? Plateau::first : Plateau::all},
                       .reduction = pool_.reducer.reduction,
                       .element = DType::f32,
                       .indexed = indexed});
        method.numbering = pool_.reducer.numbering;
        Chain chain(plan_, model_, method);
        reduce_tree(chain, chain.start({x_, maxima_}), looping_over(windows));
        const auto best = chain.finish({}, {shape_of(tiles, Layout::ndhwc), DType::f32});
        return indexed ? std::vector{best, chain.add_result(DType::i32)} : std::vector{best};
    }

    static Script script_for(const char* entry, std::vector<std::string> inputs) {
        return {.name = "peaks",
                .entry = entry,
                .inputs = std::move(inputs),
                .parameters = {{"threshold", 0.0F, [](const Settings& settings) -> Uniform {
                                    return *settings.threshold;
                                }}}};
    }

    /// The script of the last pass. Points need the input too, which is then added to `slots`.
    Script giving(const char* entry, std::vector<std::string> inputs,
                  std::vector<SlotId>& slots) const {
        auto script = script_for(entry, std::move(inputs));
        script.outputs = {"y", "indices"};
        script.constants = {{"GIVE", options_.points ? "give_peak_and_point" : "give_peak"}};
        if (options_.points) {
            script.outputs.emplace_back("points");
            script.inputs.emplace_back("x");
            slots.push_back(x_);
        }
        return script;
    }

    std::vector<SlotId> add_results() {
        std::vector<SlotId> results;
        const auto give = [&](const char* name, Layout layout, DType dtype) {
            const Extent extent{extent_[axis::n], 1, lists_, options_.top, 2};
            results.push_back(plan_.add_slot({shape_of(extent, layout), dtype}));
            plan_.outputs.push_back({name, results.back()});
        };
        give(port::output, options_.per_channel ? Layout::nhw : Layout::nw, DType::f32);
        give(port::indices, options_.per_channel ? Layout::nhw : Layout::nw, DType::i32);
        if (options_.points) {
            give(port::points, options_.per_channel ? Layout::nhwc : Layout::nwc, DType::f32);
        }
        return results;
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
