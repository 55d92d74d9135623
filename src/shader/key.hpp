#pragma once

#include "core/quirks.hpp"
#include "core/storage.hpp"
#include "plan/plan.hpp"

#include <span>

// A *form* is what is left of a kernel without its sizes and other values.

namespace fragpool::shader {

/// The outputs of a pass that one draw writes: all, unless they lie too differently or are too
/// wide.
struct Targets {
    std::size_t first = 0;
    std::size_t end = max_outputs;

    bool has(std::size_t output) const { return output >= first && output < end; }
    bool operator==(const Targets&) const = default;
};

/// A pass, and how its tensors are stored: everything that a draw's program and uniforms depend on.
struct Call {
    const plan::Pass& pass;
    std::span<const Storage> storages; ///< By slot.
    Targets targets{};

    const Storage& input(std::size_t index) const { return storages[pass.inputs[index]]; }
    const Storage& output(std::size_t index) const { return storages[pass.outputs[index]]; }
    /// The output whose texels the draw covers.
    const Storage& target() const { return output(targets.first); }
    const plan::Reduce& reduce() const { return std::get<plan::Reduce>(pass.kernel); }
};

struct SweepForm {
    bool adaptive = false;
    bool transposed = false;
    bool dilated = false;
    bool chunked = false;
    bool in_rounds = false;
    int unrolled = 0;       ///< The tap count, or 0 for a loop.
    bool overhangs = false; ///< Some unrolled tap is not real.
    int batch = 1;
    bool listed = false;

    bool operator==(const SweepForm&) const = default;
};

using SweepForms = PerAxis<std::optional<SweepForm>>;

/// How a pixel's share in a bin is found.
enum class Fractions { none, area, given_samples, dense_samples };

struct SourceForm {
    plan::Reads reads;
    SweepForms sweeps;
    std::optional<Axis> band_axis{};
    /// Each fetch brings 2x2 elements of one channel, in the four lanes.
    bool gathers = false;
    bool chords = false;
    // Only for elements.
    Admit admit{};
    Border border = Border::none;
    Fractions fractions = Fractions::none;

    bool operator==(const SourceForm&) const = default;
};

struct FinishForm {
    /// The axes on which windows differ in how many taps they count.
    SweepForms counted;
    bool scales = false;
    bool clamps = false;
    std::optional<Axis> band_axis{};
    bool short_sums = false;
    bool narrows = false;

    bool operator==(const FinishForm&) const = default;
};

/// For the `sorted` accumulator.
struct SortingForm {
    int thousandths = 0;
    int taps = 0;

    bool operator==(const SortingForm&) const = default;
};

struct ReduceForm {
    const ReductionTraits* reduction = nullptr;
    const plan::Accumulator* accumulator = nullptr;
    const plan::Accumulator* tally = nullptr;
    bool whole = false; ///< The elements are `i32`.
    bool nan_wins = false;
    Ties ties{};
    bool numbers_within_window = false;
    bool matches_within_window = false;
    Fractions fractions = Fractions::none;
    bool has_holes = false;
    bool has_prefix = false;
    SortingForm sorting{};
    std::string glsl{};
    bool long_products = false; ///< Finding a window takes a product that may pass 32 bits.
    std::vector<SourceForm> sources{};
    std::optional<FinishForm> finish{};

    bool is_listed() const {
        const auto& across = sources.front().sweeps[axis::w];
        return across && across->listed;
    }

    bool operator==(const ReduceForm&) const = default;
};

/// All that the generator sees, so equal keys give equal text.
struct Key {
    /// A script's form is the script with its parameters at zero.
    std::variant<ReduceForm, plan::Script> kernel;
    std::vector<Structure> inputs;
    std::vector<Structure> outputs;
    Dispatch dispatch;
    ShaderQuirks quirks;
    Targets targets;

    const Structure& target() const { return outputs[targets.first]; }

    /// For a call of the pass that the key was made from: whether the key still holds.
    bool fits(const Call& call) const;

    bool operator==(const Key&) const = default;
};

/// The lines of an app's own GLSL whose loops the driver may end early. Empty if there are none.
std::string watched_loops(const Key& key);

/// `can_gather` says that the driver has `textureGather`.
Key key_of(const Call& call, Dispatch dispatch, const ShaderQuirks& quirks, bool can_gather);

} // namespace fragpool::shader
