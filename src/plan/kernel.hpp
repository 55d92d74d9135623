#pragma once

#include "core/problem/problem.hpp"
#include "core/program.hpp"
#include "plan/precision.hpp"

#include <optional>
#include <string>
#include <variant>
#include <vector>

// What one pass computes for each cell of its outputs.

namespace fragpool::plan {

/// Some rows of a disk, above and below the one tap of a sweep's window. The input holds blocks
/// that start at each column, and two of them cover a row.
struct DiskRows {
    std::int64_t radius;
    std::int64_t block;
    Range rows; ///< As distances from the centre.
};

/// How a pass reads along one axis. On the channel axis it counts texels, not elements.
struct Sweep {
    Window window;
    /// The tap count is part of the program. Otherwise a loop visits just the real taps.
    bool unrolled = false;
    /// Runs backwards: each of the window's inputs gathers from the outputs that cover it.
    bool transposed = false;
    /// Deals each window's taps out to this many adjacent cells, for a later pass to gather.
    std::optional<std::int64_t> chunks{};
    /// Reads only this chunk, into one cell.
    std::optional<std::int64_t> round{};
    /// How many taps each turn of the loop reads. The last turn repeats a tap to fill up.
    std::int64_t batch = 1;
    bool is_weighted = false; ///< By the table of its axis.
    /// The bin table has each cell's taps, from this column on. The window only bounds them.
    std::optional<std::int64_t> table_column{};
    /// Its taps are two for each of these rows: on `h`, above and below; on `w`, which has one row
    /// at a time, the two blocks.
    std::optional<DiskRows> disk{};

    std::int64_t destinations() const { return transposed ? window.inputs : window.outputs; }
    std::int64_t cells() const { return destinations() * (round ? 1 : chunks.value_or(1)); }

    /// The most taps that one cell reads, repeats included.
    std::int64_t taps() const;
};

using Sweeps = PerAxis<std::optional<Sweep>>;

/// Sweeps one axis and lets the others pass through.
Sweeps along(Axis a, const Sweep& sweep);

/// The windows as sweeps count them: over the channels, in texels.
Windows in_texels(Windows windows);

/// A loop for each window.
Sweeps looping_over(const Windows& windows);

std::int64_t taps_of(const Sweeps& sweeps);

/// What a reducing pass finds at a tap.
enum class Reads {
    elements, ///< Those that are admitted, through the reduction's `load`.
    matches,  ///< Values and indices: an element counts only if its index names the cell.
    partials, ///< An earlier pass's members, one input for each of their words.
};

/// What the next inputs of a pass hold, and how they are seen.
struct Operand {
    Reads reads = Reads::elements;
    Members members{}; ///< For partials.
    Remaps remaps{};

    bool operator==(const Operand&) const = default;
};

/// How many inputs that is.
std::size_t count_inputs(const Operand& operand, const Admit& admit);

/// A box of taps in those inputs.
struct Source : Operand {
    Sweeps sweeps;
};

/// One round of a radix search, which finds some bits of an element.
struct Digit {
    int bits; ///< 2, or 4 for one channel.
    int shift;
    bool is_first; ///< Otherwise the pass's last input has the bits above them.
    bool is_last;  ///< Otherwise its result is those bits and these, and not the element.

    bool operator==(const Digit&) const = default;
};

/// What only the last pass does: divide, root and convert.
struct Finish {
    Windows counted{};
    /// Set if the lanes are bands of the output, whose windows differ.
    std::optional<Banded> bands{};
    /// The sums of codes are so small that an `f32` quotient tells how to round.
    bool short_sums = false;
    bool gives_only_indices = false; ///< Nothing reads the values, so they are not written.
};

/// The one kernel family: each output cell reduces a box of taps from each source. After those of
/// the sources, its inputs are the bin table and a digit's prefix, where it has them.
struct Reduce {
    Reducer reducer;
    Members members;
    std::vector<Source> sources{};
    std::optional<Digit> digit{};
    std::optional<Finish> finish{};
    bool has_teams = false;        ///< With compute dispatch, a work group shares each cell's taps.
    bool splits_edges = false;     ///< Cells whose taps all lie inside take a branch with no tests.
    bool skips_idle_cells = false; ///< A cell for which the bin table lists no tap is not written.

    std::int64_t taps() const;
    bool has_bin_table() const {
        const auto& across = sources.front().sweeps[axis::w];
        return across && across->table_column;
    }
};

/// A kernel that is written out in `glsl/scripts/<name>.glsl`.
struct Script {
    /// A macro, and so part of the program.
    struct Constant {
        std::string name;
        std::string text;

        bool operator==(const Constant&) const = default;
    };
    /// A uniform.
    struct Parameter {
        std::string name;
        Uniform value;
        /// For an option that can be set between runs. `value` then only gives the type.
        Uniform (*look_up)(const Settings&) = nullptr;

        bool operator==(const Parameter&) const = default;
    };

    static Constant flag(const char* name, bool value) { return {name, value ? "true" : "false"}; }

    std::string name{};
    /// The function to run, if the file has several kernels.
    std::string entry{};
    /// The names of the pass's tensors in the file.
    std::vector<std::string> inputs{};
    std::vector<std::string> outputs{};
    std::vector<Constant> constants{};
    std::vector<Parameter> parameters{};
    int team_texels = 0;        ///< If not 0, it needs compute dispatch, and a team writes so many.
    bool long_products = false; ///< Its `mul_div` may pass 32 bits.
    bool loops = false;         ///< So it costs more than its inputs tell.
    PerAxis<bool> reads_in_line{}; ///< The axes on which a cell reads only at its own coordinate.

    const std::string& label() const { return entry.empty() ? name : entry; }

    bool operator==(const Script&) const = default;
};

/// An app's own program.
struct UserProgram {
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
    UserCode code;

    bool operator==(const UserProgram&) const = default;
};

/// Writes its first input. Where maps make that input, the pass is nothing but those maps.
struct Copy {
    bool operator==(const Copy&) const = default;
};

using Kernel = std::variant<Reduce, Script, UserProgram, Copy>;

/// One line, for people.
std::string describe(const Kernel& kernel);

} // namespace fragpool::plan
