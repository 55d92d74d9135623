#pragma once

#include "core/problem.hpp"

#include <optional>
#include <string_view>
#include <variant>
#include <vector>

namespace fragpool::plan {

/// A tensor that passes read or write. All but `scratch` stand for a field of `Bindings`.
struct Slot {
    enum class Role { input, output, indices, output_gradient, scratch };

    Role role;
    Shape shape;
    DType dtype;
};

using SlotId = std::size_t;

/// How a pass reads along one axis. On the channel axis it counts texels, not elements.
struct Sweep {
    Window window;
    /// The tap count is part of the program. Otherwise a loop visits just the real taps.
    bool unrolled = false;
    /// Runs backwards: each of the window's inputs gathers from the outputs that cover it.
    bool transposed = false;
    /// Deals each window's taps out to this many adjacent cells, for a later pass to gather.
    std::optional<std::int64_t> chunks{};
    /// How many taps each turn of the loop reads.
    std::int64_t batch = 1;

    std::int64_t destinations() const { return transposed ? window.inputs : window.outputs; }
    std::int64_t cells() const { return destinations() * chunks.value_or(1); }

    /// The most taps that one cell reads.
    std::int64_t taps() const;
};

using Sweeps = PerAxis<std::optional<Sweep>>;

/// Sweeps one axis and lets the others pass through.
Sweeps along(Axis a, const Sweep& sweep);

/// The windows as sweeps count them: over the channels, in texels.
Windows in_texels(Windows windows);

std::int64_t taps_of(const Sweeps& sweeps);

enum class Accumulator {
    plain,   ///< One `f32`.
    wide,    ///< A 64-bit integer in two words, for sums that `f32` would round.
    indexed, ///< A value and its position.
};

/// One tensor that a fold reads.
struct Source {
    enum class Reads {
        elements, ///< One slot, through the reduction's `load`.
        matches,  ///< Values and indices: an element counts only if its index names the cell.
        partials, ///< An earlier pass's accumulators, one slot for each of their words.
    };

    Reads reads;
    std::vector<SlotId> slots;
    Sweeps sweeps;
};

/// What every pass of one reduction agrees on.
struct Arithmetic {
    const ReductionTraits* reduction = nullptr;
    DType element{};
    float p = 2;
    bool indexed = false;
    Ties ties = Ties::first;
    Numbering numbering{}; ///< Of the elements that are read.
    Numbering matching{};  ///< Of the cells that `Reads::matches` compares with.
    /// The windows' lengths, where the options fix them.
    std::optional<Extent> lengths{};
};

/// What only the last pass does: divide, root, round and clamp.
struct Finish {
    Windows counted{};
    std::optional<Clamp> clamp{};
};

/// The one kernel family: each output cell folds a box of taps from each source.
struct Fold {
    Arithmetic arithmetic;
    Accumulator accumulator;
    std::vector<Source> sources;
    std::optional<Finish> finish{};
};

/// Reads a tensor and its max pool, and lists a (value bits, index) entry for every element.
struct ListPeaks {
    float threshold;
};

/// Merges sorted lists of entries two by two, and keeps the best `merged_length` of each pair.
struct MergePeaks {
    std::int64_t lists;
    std::int64_t length;
    std::int64_t merged_length;
};

struct Pass {
    std::variant<Fold, ListPeaks, MergePeaks> kernel;
    std::vector<SlotId> inputs;
    std::vector<SlotId> outputs;
};

/// From the simplest to the most involved. A plan that mixes them is named for the latter.
enum class Kind { empty, identity, subsample, direct, separable, factored, tree };

struct Plan {
    Kind kind = Kind::direct;
    std::vector<Slot> slots;
    /// An identity keeps its copying pass, for when an output is bound.
    std::vector<Pass> passes;

    SlotId add_slot(Slot::Role role, const Shape& shape, DType dtype);
    SlotId add_scratch(const Extent& extent, DType dtype);
    std::optional<SlotId> find(Slot::Role role) const;

    /// The values and, if there are any, the indices. Every other slot that is written is scratch.
    const std::vector<SlotId>& results() const { return passes.back().outputs; }
    bool is_result(SlotId slot) const;
};

std::string_view name_of(Kind kind);
std::string_view name_of(Slot::Role role);
std::string_view name_of(Accumulator accumulator);

} // namespace fragpool::plan
