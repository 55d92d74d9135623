#pragma once

#include "plan/cost_model.hpp"
#include "plan/plan.hpp"

#include <span>

namespace fragpool::plan {

/// A tensor part of the way through a reduction.
struct Stage {
    std::vector<SlotId> slots;
    Extent extent{};
    std::optional<Accumulator> accumulator{}; ///< Unset while it still holds elements.
    PerAxis<bool> swept{};
    int passes = 0;
};

struct Reading {
    Stage stage;
    Sweeps sweeps;
};

/// Appends the passes of one reduction to a plan, and picks their accumulators and scratch.
class FoldChain {
public:
    FoldChain(Plan& plan, const CostModel& model, const Arithmetic& arithmetic)
        : plan_(plan), model_(model), arithmetic_(arithmetic) {}

    const CostModel& model() const { return model_; }

    /// Notes that the plan uses this technique.
    void uses(Kind kind);

    /// One slot of elements, or values and indices to match.
    Stage start(std::vector<SlotId> slots) const;

    /// One pass. The first reading gives its extent.
    Stage fold(std::span<const Reading> readings);

    /// As many passes as the taps call for.
    Stage tree(Stage stage, Sweeps sweeps);

    /// Makes the latest pass the last one, writing to `outputs`.
    void finish(const Finish& finish, std::vector<SlotId> outputs);

private:
    double most_terms(const Stage& stage) const;
    Accumulator accumulator_for(double terms) const;
    std::vector<DType> dtypes_for(Accumulator accumulator, double terms) const;

    Plan& plan_;
    const CostModel& model_;
    Arithmetic arithmetic_;
};

} // namespace fragpool::plan
