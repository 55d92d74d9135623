#include "core/arithmetic.hpp"
#include "core/conversion.hpp"
#include "core/error.hpp"
#include "plan/operators.hpp"
#include "plan/placement.hpp"
#include "plan/pool.hpp"

#include <algorithm>
#include <bit>

// The host does not know how large a box is, so the passes are those of a box that covers the
// image: each reduces a bin's taps in chunks, until one pass can finish. A first pass lists each
// cell's taps in a table, and a cell that has none does nothing. `glsl/bin_table.glsl` has
// the format.

namespace fragpool::plan {
namespace {

/// One axis as a pass finds it. A bin is a run of its cells.
struct Level {
    std::int64_t bins;
    std::int64_t cells;   ///< A bound, over all bins.
    std::int64_t longest; ///< A bound for one bin.

    Level in_chunks(std::int64_t taps) const {
        return {bins, bins + cells / taps, ceil_div(longest, taps)};
    }
};

/// Along w and h.
using Levels = std::array<Level, 2>;
constexpr std::array plane_axes{axis::w, axis::h};

/// How many cells a bin may share with the next.
constexpr int overlap = 3;

Level first_level(const Window& window, const PoolOptions& options) {
    const auto shared = overlap * window.outputs;
    const auto longest = options.boxes ? window.inputs : window.reach() + 2;
    return {window.outputs, window.inputs + shared, std::min(longest, window.inputs)};
}

const char* function_for(const PoolOptions& options) {
    if (is_bilinear(options.sampling)) {
        return "pixels_under";
    }
    return options.sampling == Sampling::area ? "area_of" : "cells_of";
}

class BinPlanner {
public:
    BinPlanner(const Problem& problem, const CostModel& model)
        : problem_(problem), model_(model),
          chunk_bits_(std::max(
              1, static_cast<int>(std::bit_width(static_cast<unsigned>(model.max_taps)) - 1) / 2)) {
        Levels level{first_level(*problem.windows[axis::w], problem.options),
                     first_level(*problem.windows[axis::h], problem.options)};
        levels_.push_back(level);
        while (level[0].longest * level[1].longest > model.max_taps) {
            level = {level[0].in_chunks(1 << chunk_bits_), level[1].in_chunks(1 << chunk_bits_)};
            levels_.push_back(level);
        }
    }

    Plan plan(std::int64_t boxes) const {
        auto plan = begin_pool(problem_);
        plan.uses(levels_.size() > 1 ? Kind::tree : Kind::direct);
        auto extent = extent_of(problem_.output.shape);
        extent[axis::n] = boxes;
        const auto table = add_table(plan, boxes);
        end_pool(plan, pool_region(
                           plan, problem_, model_, shape_of(extent, problem_.output.shape.layout()),
                           [&](Chain& chain, const Partial& x) { reduce(chain, x, table); }));
        return plan;
    }

    std::int64_t scratch_for_one_box() const {
        const auto plan = this->plan(1);
        Capabilities unlimited;
        unlimited.max_texture_size = std::numeric_limits<int>::max();
        std::size_t bytes = 0;
        if (const auto storages = choose_storages(plan, unlimited)) {
            for (const auto& texture : share_scratch(plan, *storages)) {
                bytes += texture.spec.bytes();
            }
        }
        return static_cast<std::int64_t>(bytes);
    }

private:
    /// How many cells the pass that reads that level writes on an axis.
    std::int64_t written(std::size_t level, std::size_t a) const {
        return level + 1 < levels_.size() ? levels_[level + 1][a].cells : levels_[level][a].bins;
    }

    SlotId add_table(Plan& plan, std::int64_t boxes) const {
        std::int64_t columns = 1;
        for (std::size_t level = 0; level < levels_.size(); ++level) {
            columns += written(level, 0) + written(level, 1);
        }
        const auto& options = problem_.options;
        const auto& [across, down] = levels_.front();
        const auto input = extent_of(problem_.input.shape);
        Script script{
            .name = "list_bins",
            .outputs = {"y"},
            .constants = {{"TAPS_OF", function_for(options)},
                          {"READ_BOX", options.boxes ? "read_box" : "full_image"},
                          Script::flag("AVERAGES", problem_.reducer.reduction.divides),
                          Script::flag("ROUNDED", options.sampling == Sampling::rounded),
                          Script::flag("LEGACY", options.sampling == Sampling::bilinear_legacy)},
            .parameters = {{"image", glm::ivec3(input[axis::w], input[axis::h], input[axis::n])},
                           {"bins", glm::ivec2(across.bins, down.bins)},
                           {"first_cells", glm::ivec2(across.cells, down.cells)},
                           {"last_level", static_cast<int>(levels_.size() - 1)},
                           {"chunk_bits", chunk_bits_},
                           {"overlap", overlap},
                           {"box_scale", glm::vec2(),
                            [](const Request& request) -> Uniform {
                                return box_scale_of(pool_options_of(request));
                            }}},
            // A box is under 2^16 wide.
            .long_products = std::max(across.bins, down.bins) >= 1 << 16};
        std::vector<SlotId> inputs;
        if (options.boxes) {
            script.inputs = {"boxes"};
            inputs = {*plan.slot_of(port::boxes)};
        }
        const auto table = plan.add_scratch({boxes, 1, 1, columns, 4}, DType::i32);
        plan.passes.push_back({std::move(script), std::move(inputs), {table}});
        return table;
    }

    void reduce(Chain& chain, Partial partial, SlotId table) const {
        std::int64_t column = 1;
        for (std::size_t level = 0; level < levels_.size(); ++level) {
            Sweeps sweeps;
            for (std::size_t a = 0; a < plane_axes.size(); ++a) {
                const auto longest = levels_[level][a].longest;
                const auto taps = level + 1 < levels_.size()
                                      ? std::min<std::int64_t>(longest, 1 << chunk_bits_)
                                      : longest;
                const Window bound{.inputs = partial.extent[plane_axes[a]],
                                   .outputs = written(level, a),
                                   .taps = taps};
                sweeps[plane_axes[a]] = Sweep{.window = bound, .table_column = column};
                column += bound.outputs;
            }
            partial = chain.reduce(std::array{Reading{partial, sweeps, table}});
        }
    }

    const Problem& problem_;
    const CostModel& model_;
    int chunk_bits_;
    std::vector<Levels> levels_;
};

} // namespace

Result<Plan> plan_bins(const Problem& problem, const CostModel& model) {
    constexpr std::int64_t least_scratch = 64 << 10;
    constexpr std::int64_t most_batches = 4096;
    const BinPlanner planner(problem, model);
    const auto boxes = extent_of(problem.output.shape)[axis::n];
    const auto room =
        std::max(least_scratch, problem.output.shape.elements() *
                                        static_cast<std::int64_t>(size_of(problem.output.dtype)) +
                                    4 * problem.input.shape.elements());
    const auto fitting = room / std::max<std::int64_t>(planner.scratch_for_one_box(), 1);
    const auto batches = ceil_div(boxes, std::max<std::int64_t>(fitting, 1));
    if (batches > most_batches) {
        return fail(ErrorCode::too_large,
                    "{} in an input of shape {} would take more than {} batches",
                    spell("boxes", boxes), problem.input.shape, most_batches);
    }

    auto plan = planner.plan(boxes);
    plan.batches = std::max<std::int64_t>(batches, 1);
    return plan;
}

} // namespace fragpool::plan
