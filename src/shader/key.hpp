// A program's text is a function of its key. A *form* is what is left of a kernel without its sizes
// and other values, which reach the program as uniforms. So a new input size rarely compiles.

#pragma once

#include "shader/draw.hpp"

namespace fragpool::shader {

struct SweepForm {
    /// Where a cell's taps come from.
    enum class Taps { window, adaptive, table, disk };

    Taps taps = Taps::window;
    Weight weight = Weight::none;
    bool transposed = false;
    bool dilated = false;
    bool chunked = false;
    bool in_rounds = false;
    int unrolled = 0;       ///< The tap count, or 0 for a loop.
    int per_fetch = 1;      ///< Of those, how many adjacent ones each fetch brings.
    bool overhangs = false; ///< Some unrolled tap is not real.
    int batch = 1;
    std::optional<Pairs> pairs{};

    bool operator==(const SweepForm&) const = default;
};

using SweepForms = PerAxis<std::optional<SweepForm>>;

struct SourceForm : plan::Operand {
    SweepForms sweeps{};

    /// Whether each fetch brings 2x2 elements of one channel, in the four lanes.
    bool gathers() const { return sweeps[axis::w] && sweeps[axis::w]->per_fetch > 1; }

    bool blends() const {
        return any_of(sweeps, [](const auto& sweep) { return sweep && sweep->pairs; });
    }

    bool operator==(const SourceForm&) const = default;
};

struct FinishForm {
    /// The axes on which windows differ in how many taps they count.
    SweepForms counted{};
    std::optional<Axis> band_axis{};
    bool gives_only_indices = false;
    /// Where a few blends are all the work, dividing by a uniform would double it.
    std::optional<std::int64_t> full_count{};

    bool operator==(const FinishForm&) const = default;
};

struct ReduceForm : Stations, plan::Precision {
    std::vector<SourceForm> sources{};
    std::optional<plan::Digit> digit{};
    std::optional<FinishForm> finish{};
    bool numbers_within_window = false;
    bool matches_within_window = false;
    bool splits_edges = false;
    bool skips_idle_cells = false;
    int sorted_taps = 0;
    Extent table_texels{};      ///< How many `vec4` hold the weights of each axis.
    bool long_products = false; ///< Finding a window takes a product that may pass 32 bits.

    bool has_bin_table() const {
        const auto& across = sources.front().sweeps[axis::w];
        return across && across->taps == SweepForm::Taps::table;
    }

    bool operator==(const ReduceForm&) const = default;
};

/// All that the generator sees, so equal keys give equal text.
struct Key {
    /// A script's form is the script with its parameters at zero.
    std::variant<plan::Copy, ReduceForm, plan::Script, plan::UserProgram> kernel{};
    std::vector<Structure> inputs{};
    std::vector<Structure> outputs{};
    Dispatch dispatch;
    ShaderQuirks quirks;
    Targets targets;
    bool is_strip = false;
    std::optional<plan::Team> team{};
    plan::Fusion fusion{}; ///< Without its settings.

    /// What the kernel takes its first output to be.
    const Structure& result() const {
        return fusion.tail ? inputs[fusion.tail->result] : outputs.front();
    }
    const Structure& target() const { return outputs[targets.first]; }
    /// Whether the dispatch covers the target's cells, and not its texels. A runtime's rows are
    /// short, and would leave much of each work group idle.
    bool has_grid() const { return dispatch == Dispatch::compute && target().is_foreign; }

    const ReduceForm& reduce() const { return std::get<ReduceForm>(kernel); }

    /// For a draw of the pass that the key was made from: whether the key still holds.
    bool fits(const Draw& draw) const;

    bool operator==(const Key&) const = default;
};

/// The lines of an app's own GLSL whose loops the driver may end early. Empty if there are none.
std::string watched_loops(const Key& key);

/// `can_gather` says that the driver has `textureGather`.
Key key_of(const Draw& draw, Dispatch dispatch, const ShaderQuirks& quirks, bool can_gather);

} // namespace fragpool::shader
