#pragma once

#include "plan/cost_model.hpp"
#include "plan/plan.hpp"

#include <span>

namespace fragpool::plan {

/// A tensor part of the way through a reduction.
struct Partial : Operand {
    std::vector<SlotId> slots{};
    Extent extent{}; ///< As its remaps show it.
    /// A bound on the elements that a cell holds along each axis, if the options fix the windows.
    Extent terms{1, 1, 1, 1, 1};
    int passes = 0;
    /// A bound on all that a cell holds. It is loose on purpose: were it to move with the input's
    /// size, so would the dtypes, and with them the programs.
    double most_terms = 1;
};

struct Reading {
    Partial partial;
    Sweeps sweeps;
    std::optional<SlotId> table{}; ///< Of bins, with a row for each image of the result.
    /// The next pass reads through the table too, and so never a cell that has no taps.
    bool leaves_idle_cells = false;
};

/// Appends the passes of one reduction to a plan, with their scratch.
class Chain {
public:
    Chain(Plan& plan, const CostModel& model, Reducer reducer)
        : plan_(plan), model_(model), reducer_(std::move(reducer)) {}

    /// Makes it one round of a radix search. Each pass of a later round also reads `prefix`.
    void search(Digit digit, std::optional<SlotId> prefix) {
        digit_ = digit;
        prefix_ = prefix;
    }

    Plan& plan() { return plan_; }
    const CostModel& model() const { return model_; }
    const Reducer& reducer() const { return reducer_; }
    /// About what a texel of scratch takes, for a tensor with those channels.
    std::size_t texel_bytes(const Extent& extent) const;

    /// How many times its fetches and stores a plan must save to be worth another texture.
    double burden_of_scratch() const;

    /// Elements and what admits them, or values and indices to match.
    Partial start(std::vector<SlotId> slots, Reads reads = Reads::elements) const;

    /// One pass. The first reading gives its extent.
    Partial reduce(std::span<const Reading> readings, bool has_teams = false);

    /// As many passes as the taps call for.
    Partial tree(Partial partial, Sweeps sweeps);
    /// The same where a tree's scratch would grow with the taps: each pass then adds a chunk of
    /// them to the result of the pass before.
    Partial rounds(const Partial& partial, Sweeps sweeps);

    /// Makes the latest pass the last one. Returns the slot of its values.
    SlotId finish(Finish finish, TensorType result);

    /// After `finish`: makes the last pass write its positions too, or its next statistic.
    SlotId add_result(DType dtype);

private:
    Extent terms_of(std::span<const Reading> readings) const;
    std::vector<SlotId> add_words(const Partial& partial, bool for_teams);
    void add_pass(std::span<const Reading> readings, const Partial& result, bool has_teams,
                  std::int64_t most_taps);
    /// The first level of a tree whose cells have teams. 0 taps if it has none.
    std::int64_t taps_for_teams(const Partial& partial, const Sweeps& sweeps, double texels) const;

    Plan& plan_;
    const CostModel& model_;
    Reducer reducer_;
    std::optional<Digit> digit_;
    std::optional<SlotId> prefix_;
    Partial latest_{};
};

} // namespace fragpool::plan
