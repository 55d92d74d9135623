#pragma once

#include "core/quirks.hpp"
#include "core/tensor/storage.hpp"
#include "plan/plan.hpp"

#include <span>

// A *form* is what is left of a kernel without its sizes and other values.

namespace fragpool::shader {

/// The outputs of a pass that one draw writes: all, unless they lie too differently or are too
/// wide.
struct Targets {
    std::size_t first = 0;
    std::size_t end = max_outputs;
    /// A channel range may straddle texels, and then takes a draw for each run of its lanes.
    int first_lane = 0;
    int end_lane = 4;

    bool has(std::size_t output) const { return output >= first && output < end; }
    bool operator==(const Targets&) const = default;
};

/// A pass, and how its tensors are stored: everything that a draw's program and uniforms depend on.
struct Draw {
    const plan::Pass& pass;
    std::span<const Storage> storages; ///< By slot.
    Targets targets{};

    const Storage& input(std::size_t index) const { return storages[pass.inputs[index]]; }
    const Storage& output(std::size_t index) const { return storages[pass.outputs[index]]; }
    /// The output whose texels the draw covers.
    const Storage& target() const { return output(targets.first); }
    /// The texels that the pass draws in an output.
    TextureArea area(std::size_t index) const;
    const plan::Reduce& reduce() const { return std::get<plan::Reduce>(pass.kernel); }
    /// The pass's own, or those of one of its maps.
    const Settings& settings(std::optional<std::size_t> map = {}) const {
        return map ? *pass.fusion.maps[*map].settings : *pass.settings;
    }
};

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

    bool operator==(const SweepForm&) const = default;
};

using SweepForms = PerAxis<std::optional<SweepForm>>;

struct SourceForm : plan::Operand {
    SweepForms sweeps{};

    /// Whether each fetch brings 2x2 elements of one channel, in the four lanes.
    bool gathers() const { return sweeps[axis::w] && sweeps[axis::w]->per_fetch > 1; }

    bool operator==(const SourceForm&) const = default;
};

struct FinishForm {
    /// The axes on which windows differ in how many taps they count.
    SweepForms counted{};
    std::optional<Axis> band_axis{};

    bool gives_only_indices = false;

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

    const ReduceForm& reduce() const { return std::get<ReduceForm>(kernel); }

    /// For a call of the pass that the key was made from: whether the key still holds.
    bool fits(const Draw& draw) const;

    bool operator==(const Key&) const = default;
};

/// The lines of an app's own GLSL whose loops the driver may end early. Empty if there are none.
std::string watched_loops(const Key& key);

/// `can_gather` says that the driver has `textureGather`.
Key key_of(const Draw& draw, Dispatch dispatch, const ShaderQuirks& quirks, bool can_gather);

} // namespace fragpool::shader
