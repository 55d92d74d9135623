// A reduction is a chain of passes, each of which hands its accumulators' words to the next. Only
// the last one finishes.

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

    /// A bound on all that a cell holds. It is loose on purpose: were it to move with the input's
    /// size, so would the dtypes, and with them the programs.
    double most_terms = 1;
};

/// One of a pass's sources.
struct Reading {
    Partial partial;
    Sweeps sweeps{};
    std::optional<SlotId> table{}; ///< That lists the taps, where the sweeps say so.
    std::optional<Team> team{};
};

/// Appends the passes of one reduction to a plan, with their scratch. It knows no operator: what
/// differs between them is in the method, and in the traits of its accumulators.
class Chain {
public:
    /// Every pass also reads `context`, after its other inputs.
    Chain(Plan& plan, const CostModel& model, Method method, std::optional<SlotId> context = {})
        : plan_(plan), model_(model), method_(std::move(method)), context_(context) {}

    Plan& plan() { return plan_; }
    const CostModel& model() const { return model_; }
    const Method& method() const { return method_; }

    /// Elements and what admits them, or values and indices to match.
    Partial start(std::vector<SlotId> slots, Reads reads = Reads::elements) const;

    /// One pass. The first reading gives its extent.
    Partial reduce(std::span<const Reading> readings);
    Partial reduce(const Reading& reading) { return reduce(std::span(&reading, 1)); }

    /// Makes the latest pass the last one. Returns the slot of its values.
    SlotId finish(const Finish& finish, TensorType result);
    /// After `finish`: makes the last pass write one more result.
    SlotId add_result(DType dtype);

private:
    Extent terms_of(std::span<const Reading> readings) const;

    Plan& plan_;
    const CostModel& model_;
    Method method_;
    std::optional<SlotId> context_;
    Partial latest_{};
};

} // namespace fragpool::plan
