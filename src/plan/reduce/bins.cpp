// The host does not know how large a box is, so there are cells enough for one that covers the
// image. A first pass lists each cell's taps in a table, and a cell that has none does nothing.
// Where boxes are many, a cell takes a long chunk if it must, which leaves few to be idle.

#include "core/arithmetic.hpp"
#include "core/error.hpp"

#include "plan/reduce/pooling.hpp"
#include "plan/rewrite/place.hpp"

#include <algorithm>
#include <bit>

namespace fragpool::plan {
namespace {

/// How many pixels a bin may share with the next.
constexpr int overlap = 3;

/// One axis as a pass finds it. A bin is some adjacent cells.
struct AxisCells {
    std::int64_t bins;
    std::int64_t cells;   ///< A bound, over all bins.
    std::int64_t longest; ///< A bound for one bin.

    AxisCells in_chunks(int bits) const {
        return {bins, bins + (cells >> bits), ceil_div(longest + overlap, std::int64_t{1} << bits)};
    }
};

/// Along w and h.
using Level = std::array<AxisCells, 2>;
constexpr std::array plane_axes{axis::w, axis::h};

AxisCells pixels_of(const Window& window, const Region& region) {
    const auto longest = region.boxes ? window.inputs : window.reach() + 2;
    return {window.outputs, window.inputs + overlap * window.outputs,
            std::min(longest, window.inputs)};
}

const char* function_for(const Region& region) {
    if (region.is_bilinear()) {
        return "pixels_under";
    }
    return region.sampling == Sampling::area ? "area_of" : "cells_of";
}

class BinPlanner {
public:
    BinPlanner(const Problem& problem, const CostModel& model)
        : problem_(problem),
          chunk_bits_(std::max(
              2, static_cast<int>(std::bit_width(static_cast<unsigned>(model.max_taps)) - 1) / 2)),
          first_bits_(chunk_bits_) {
        Level level{pixels_of(*problem.windows[axis::w], problem.region),
                    pixels_of(*problem.windows[axis::h], problem.region)};
        // Past so many cells the GPU is full, and more would only be idle.
        constexpr std::int64_t many_cells = 1 << 16;
        const auto boxes = extent_of(problem.output.shape)[axis::n];
        const auto groups = groups_of(problem.reducer.channels);
        while (first_bits_ < chunk_bits_ + 2 &&
               saturating_mul(saturating_mul(boxes, groups),
                              level[0].in_chunks(first_bits_).cells *
                                  level[1].in_chunks(first_bits_).cells) > many_cells) {
            ++first_bits_;
        }
        levels_.push_back(level);
        for (int bits = first_bits_; !is_last(level); bits = chunk_bits_) {
            level = {level[0].in_chunks(bits), level[1].in_chunks(bits)};
            levels_.push_back(level);
        }
    }

    Plan plan(std::int64_t boxes, const std::string& name, const Pooling& pooling) const {
        auto plan = begin_pool(problem_, name);
        plan.uses(levels_.size() > 1 ? Kind::tree : Kind::direct);
        auto extent = extent_of(problem_.output.shape);
        extent[axis::n] = boxes;
        const auto table = add_table(plan, boxes);
        end_pool(plan, pooling(plan, shape_of(extent, problem_.output.shape.layout()),
                               [&](Chain& chain, const Partial& x) { reduce(chain, x, table); }));
        return plan;
    }

private:
    /// The last pass may have as many taps as the first.
    bool is_last(const Level& level) const {
        constexpr std::int64_t most_in_entry = 256;
        return level[0].longest * level[1].longest <= std::int64_t{1} << (2 * first_bits_) &&
               std::max(level[0].longest, level[1].longest) <= most_in_entry;
    }

    /// How many cells a pass writes on an axis.
    std::int64_t written(std::size_t pass, std::size_t a) const {
        return pass + 1 < levels_.size() ? levels_[pass + 1][a].cells : levels_[pass][a].bins;
    }

    SlotId add_table(Plan& plan, std::int64_t boxes) const {
        std::int64_t columns = 1;
        for (std::size_t pass = 0; pass < levels_.size(); ++pass) {
            columns += written(pass, 0) + written(pass, 1);
        }
        const auto& region = problem_.region;
        const auto& [across, down] = levels_.front();
        const auto input = extent_of(problem_.input.shape);
        Script script{
            .name = "list_bins",
            .outputs = {"y"},
            .constants = {{"TAPS_OF", function_for(region)},
                          {"READ_BOX", region.boxes ? "read_box" : "full_image"},
                          Script::flag("AVERAGES", problem_.reducer.reduction.divides),
                          Script::flag("ROUNDED", region.sampling == Sampling::rounded),
                          Script::flag("LEGACY", region.sampling == Sampling::bilinear_legacy)},
            .parameters = {{"image", glm::ivec3(input[axis::w], input[axis::h], input[axis::n])},
                           {"bins", glm::ivec2(across.bins, down.bins)},
                           {"last_pass", static_cast<int>(levels_.size() - 1)},
                           {"chunk_bits", glm::ivec2(first_bits_, chunk_bits_)},
                           {"most_spare_bits", region.boxes ? std::min(2, first_bits_ - 1) : 0},
                           {"overlap", overlap},
                           {"box_scale", glm::vec2(),
                            [](const Settings& settings) -> Uniform {
                                return settings.box_scale_as_xy();
                            }}},
            // A box is under 2^16 wide.
            .long_products = std::max(across.bins, down.bins) >= 1 << 16,
            .loops = true};
        std::vector<SlotId> inputs;
        if (region.boxes) {
            script.inputs = {"boxes"};
            inputs = {*plan.slot_of(port::boxes)};
        }
        const auto table = plan.add_scratch({boxes, 1, 1, columns, 4}, DType::i32);
        plan.passes.push_back({std::move(script), std::move(inputs), {table}});
        return table;
    }

    void reduce(Chain& chain, Partial partial, SlotId table) const {
        partial.extent[axis::n] = chain.plan().slots[table].shape[0]; // An image for each box.
        std::int64_t column = 1;
        for (std::size_t pass = 0; pass < levels_.size(); ++pass) {
            Sweeps sweeps;
            for (std::size_t a = 0; a < plane_axes.size(); ++a) {
                const auto longest = levels_[pass][a].longest;
                const std::int64_t chunk = 1 << (pass == 0 ? first_bits_ : chunk_bits_);
                const Window bound{.inputs = partial.extent[plane_axes[a]],
                                   .outputs = written(pass, a),
                                   .taps = pass + 1 < levels_.size() ? std::min(longest, chunk)
                                                                     : longest};
                sweeps[plane_axes[a]] = Sweep{.window = bound, .from = Listed{column}};
                column += bound.outputs;
            }
            partial = chain.reduce({partial, sweeps, table});
            // The next pass reads through the table too, and so never a cell that has no taps.
            std::get<Reduce>(chain.plan().passes.back().kernel).skips_idle_cells =
                pass + 1 < levels_.size();
        }
    }

    const Problem& problem_;

    int chunk_bits_; ///< The log of a chunk's side.
    int first_bits_; ///< The same in the first pass.
    std::vector<Level> levels_;
};

std::int64_t scratch_of(const Plan& plan) {
    return static_cast<std::int64_t>(bytes_of(share_scratch(plan, unfolded_storages(plan))));
}

} // namespace

Result<Plan> plan_bins(const Problem& problem, const CostModel& model, const std::string& name,
                       const Pooling& pooling) {
    constexpr std::int64_t most_batches = 4096;
    const BinPlanner planner(problem, model);
    const auto boxes = extent_of(problem.output.shape)[axis::n];
    auto plan = planner.plan(boxes, name, pooling);
    const auto output = static_cast<std::int64_t>(plan.slots[plan.outputs.front().slot].bytes());
    // Scratch may be as large as the output and an `f32` input together.
    const auto room = std::max(model.least_room, output + 4 * problem.input.shape.elements());
    const auto fitting =
        room / std::max<std::int64_t>(scratch_of(planner.plan(1, name, pooling)), 1);
    plan.batches = std::max<std::int64_t>(ceil_div(boxes, std::max<std::int64_t>(fitting, 1)), 1);
    if (plan.batches > most_batches) {
        return fail(ErrorCode::too_large,
                    "{} in an input of shape {} would take more than {} batches",
                    spell("boxes", boxes), problem.input.shape, most_batches);
    }
    return plan;
}

} // namespace fragpool::plan
