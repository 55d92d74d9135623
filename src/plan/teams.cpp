// Teams pay where cells are too few to fill the GPU and each has many taps. The bounds were
// measured on an H100.

#include "plan/teams.hpp"

#include <cmath>

namespace fragpool::plan {
namespace {

constexpr std::int64_t team_size = Team{}.invocations;

} // namespace

/// A team's texels must lie in one row, also of a folded tensor.
bool can_have_teams(const Capabilities& driver, int largest_group) {
    return driver.max_texture_size >= 16384 && driver.f32_targets &&
           largest_group >= sorting_invocations;
}

/// The regions must be few and large, and their counts must lie side by side in a picture.
bool counts_in_teams(const Problem& problem, const CostModel& model) {
    constexpr std::int64_t most_texels_across = 256;
    const auto& reducer = problem.reducer;
    const auto output = extent_of(problem.output.shape);
    const auto in_region =
        problem.input.shape.elements() / std::max<std::int64_t>(elements_of(output), 1);
    const auto across =
        output[axis::w] * reducer.channels * std::max<std::int64_t>(reducer.bins, 256) / 4;
    return model.has_teams && !problem.boxes && in_region >= 16 * team_size &&
           across <= most_texels_across &&
           output[axis::n] * output[axis::d] * output[axis::h] <= 16;
}

/// A pass of teams must drop most entries to be worth its time.
bool sorts_in_teams(std::int64_t top, const CostModel& model) {
    return model.has_teams && 2 * top <= sorting_invocations;
}

std::optional<TreeLevel> level_for_teams(const Method& method, const Accumulator& accumulator,
                                         const Sweeps& sweeps, double texels,
                                         const CostModel& model) {
    constexpr double few_cells = 4096;
    constexpr std::int64_t enough_teams = 512;
    // A last pass may have to run without teams, so it keeps to the taps of a box's fragment.
    const auto most_in_last = 16 * model.max_taps;
    const auto taps = taps_of(sweeps);
    const auto least = std::max(8 * team_size, ceil_div(taps, most_in_last / 5));
    if (accumulator.team_texels > 0) {
        return TreeLevel{least, false, Team{.texels = accumulator.team_texels}};
    }
    const auto is_plain_loop = [](const std::optional<Sweep>& sweep) {
        return !sweep || !(sweep->is<Transposed>() || sweep->unrolled);
    };
    // Even a short loop waits for memory at each turn. An index is cheaper to find in order.
    const auto fewest_taps = method.indexed ? team_size : team_size / 4;
    if (!model.has_teams || texels > few_cells || taps < fewest_taps || !accumulator.can_finish() ||
        sweeps[axis::c] || method.element == DType::i32 || method.reduction.is_users ||
        !all_of(sweeps, is_plain_loop)) {
        return std::nullopt;
    }
    const std::int64_t even = taps * std::llround(texels) / enough_teams;
    return TreeLevel{std::min(std::max(even, least), model.max_taps * team_size),
                     taps <= most_in_last, Team{}};
}

void widen_for_team(TensorType& word) {
    auto extent = extent_of(word.shape);
    extent[axis::c] = extent[axis::c] == 2 ? 3 : extent[axis::c];
    word = {shape_of(extent, word.shape.layout()),
            word.dtype == DType::i32 ? DType::i32 : DType::f32};
}

} // namespace fragpool::plan
