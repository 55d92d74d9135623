// What one pass computes for each cell of its outputs.

#pragma once

#include "core/problem/problem.hpp"
#include "core/problem/taps.hpp"
#include "core/program.hpp"
#include "plan/precision.hpp"

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace fragpool::plan {

// Where a cell's taps come from.

/// The sweep's window, in which each counts the same.
struct InWindow {};
/// The same, with the weights of its axis's table.
struct Weighted {};
/// The window backwards: each of its inputs gathers from the outputs that cover it.
struct Transposed {};
/// The pass's bin table, from this column on. The window only bounds them.
struct Listed {
    std::int64_t column;
};
/// Two for each of some rows of a disk: on `h`, above and below the window's one tap; on `w`, which
/// has one row at a time, the two blocks that cover it. The input has a block at each column.
struct DiskRows {
    std::int64_t radius;
    std::int64_t block;
    Range rows; ///< As distances from the centre.
};

/// How a pass reads along one axis. On the channel axis it counts texels, not elements.
struct Sweep {
    /// Deals each window's taps out to adjacent cells, for a later pass to gather.
    struct Chunks {
        std::int64_t count = 1;
        std::optional<std::int64_t> round{}; ///< Reads only this one, into one cell.
    };

    Window window;
    /// The tap count is part of the program. Otherwise a loop visits just the real taps.
    bool unrolled = false;
    std::variant<InWindow, Weighted, Transposed, Listed, DiskRows> from{};
    std::optional<Chunks> chunks{};
    /// How many taps each turn of the loop reads. The last turn repeats a tap to fill up.
    std::int64_t batch = 1;
    std::optional<Pairs> pairs{}; ///< Where the storage of its input can be blended.

    template <class From>
    bool is() const {
        return std::holds_alternative<From>(from);
    }
    std::int64_t destinations() const { return is<Transposed>() ? window.inputs : window.outputs; }
    std::int64_t cells() const {
        return destinations() * (chunks && !chunks->round ? chunks->count : 1);
    }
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

/// Of the cells that they give.
Extent extent_after(Extent extent, const Sweeps& sweeps);

/// Lets the innermost loop read so many taps at once, if it is likely to have them.
void batch_innermost_loop(Sweeps& sweeps, std::int64_t batch);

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

/// What only the last pass does: divide, root and convert.
struct Finish {
    Windows counted{};
    /// Set if the lanes are bands of the output, whose windows differ.
    std::optional<Banded> bands{};

    bool gives_only_indices = false; ///< Nothing reads the values, so they are not written.

    /// The product of the taps of the windows that are always full.
    std::int64_t full_count() const;
};

/// The one kernel family: each output cell reduces a box of taps from each source. After those of
/// the sources, its inputs are the bin table and a digit's prefix, where it has them.
struct Reduce {
    Method method;
    Precision precision;
    std::vector<Source> sources{};
    std::optional<Finish> finish{};
    bool splits_edges = false;     ///< Cells whose taps all lie inside take a branch with no tests.
    bool skips_idle_cells = false; ///< A cell for which the bin table lists no tap is not written.

    std::int64_t taps() const;
    bool has_bin_table() const {
        const auto& across = sources.front().sweeps[axis::w];
        return across && across->is<Listed>();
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
    /// `TO_BITS`, for the scripts that write elements as memory has them.
    static Constant to_bits(DType dtype) {
        return {"TO_BITS", dtype == DType::f32   ? "floatBitsToUint"
                           : dtype == DType::f16 ? "half_to_bits"
                                                 : "code_to_bits"};
    }

    std::string name{};
    /// The function to run, if the file has several kernels.
    std::string entry{};
    /// The names of the pass's tensors in the file.
    std::vector<std::string> inputs{};
    std::vector<std::string> outputs{};
    std::vector<Constant> constants{};
    std::vector<Parameter> parameters{};

    /// If it is set, `converted(values)` takes a `vec4` through it, for the first output.
    std::optional<Conversion> conversion{};
    /// How often a cell reads an input, where that is known. A map can be fused there if it
    /// `moves`.
    double reads = 1;
    bool moves = false;            ///< It does no arithmetic on what it reads.
    bool long_products = false;    ///< Its `mul_div` may pass 32 bits.
    bool skips = false;            ///< It may set `is_skipped`, and leave its texel as it was.
    bool loops = false;            ///< So it costs more than its inputs tell.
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

using Kernel = std::variant<Copy, Reduce, Script, UserProgram>;

/// One line, for people.
std::string describe(const Kernel& kernel);

} // namespace fragpool::plan
