#pragma once

#include "plan/cost_model.hpp"
#include "plan/plan.hpp"

#include <span>

namespace fragpool::plan {

/// A tensor part of the way through a reduction.
struct Partial {
    std::vector<SlotId> slots;
    Extent extent{};
    const Accumulator* accumulator = nullptr; ///< Null while it still holds elements.
    PerAxis<bool> swept{};
    int passes = 0;
};

struct Reading {
    Partial partial;
    Sweeps sweeps;
};

/// Appends the passes of one reduction to a plan, and picks their accumulators and scratch.
class Chain {
public:
    Chain(Plan& plan, const CostModel& model, const Arithmetic& arithmetic)
        : plan_(plan), model_(model), arithmetic_(arithmetic) {}

    Plan& plan() { return plan_; }
    const CostModel& model() const { return model_; }

    /// One slot of elements, or values and indices to match.
    Partial start(std::vector<SlotId> slots) const;

    /// One pass. The first reading gives its extent.
    Partial reduce(std::span<const Reading> readings);

    /// As many passes as the taps call for.
    Partial tree(Partial partial, Sweeps sweeps);
    /// The same where a tree's scratch would grow with the taps: each pass then adds a chunk of
    /// them to the result of the pass before.
    Partial rounds(const Partial& partial, Sweeps sweeps);

    /// Makes the latest pass the last one. Returns the slot of its values.
    SlotId finish(const Finish& finish, const Shape& shape, DType dtype);

    /// After `finish`: makes the last pass write its positions too, and returns their slot.
    SlotId add_indices();

private:
    double most_terms(const Partial& partial) const;
    const Accumulator& accumulator_for(double terms) const;
    DType dtype_for(const Accumulator::Word& word, double terms) const;

    Plan& plan_;
    const CostModel& model_;
    Arithmetic arithmetic_;
};

} // namespace fragpool::plan
