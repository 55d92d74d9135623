#pragma once

#include "core/problem.hpp"
#include "core/program.hpp"
#include "plan/accumulator.hpp"

#include <optional>
#include <string>
#include <variant>
#include <vector>

// What one pass computes for each cell of its outputs.

namespace fragpool::plan {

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
    /// Each cell's taps are listed in a table, from this column on. The window only bounds them.
    std::optional<std::int64_t> listed{};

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
    partials, ///< An earlier pass's accumulators, one input for each of their words.
    sums,     ///< An earlier pass's exact sums, which a wide accumulator takes like elements.
};

/// A tensor of one channel, cut into four bands that lie in the four lanes.
struct Bands {
    Axis axis;
    std::int64_t step; ///< From one band's start to the next.
};

/// Some rows of a disk, above and below the one tap that the sweeps give. The input holds blocks
/// that start at each column, and two of them cover a row.
struct Chords {
    std::int64_t radius;
    std::int64_t block;
    Range rows; ///< As distances from the centre.
};

/// A box of taps in the next inputs of the pass.
struct Source {
    Reads reads;
    Sweeps sweeps;
    /// Each tap reads one element for each lane.
    std::optional<Bands> bands{};
    std::optional<Chords> chords{};
};

/// Which element a percentile is, and how far the search for it has come.
struct Ranking {
    int thousandths = 0; ///< Of a percent.
    /// Of the two bits that this round finds. Unset where one pass sorts the window.
    std::optional<int> shift{};
    bool has_prefix = false; ///< An earlier round found the bits above them.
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
    Admit admit{};
    double skipped = 0;
    std::optional<Filling> filling{};
    Binning binning{};
    Ranking ranking{};
    std::string glsl{}; ///< Of a custom reduction.

    bool nan_wins() const;
    /// Whether elements count in part.
    bool weighs() const { return is_fractional(binning.sampling) || admit.weighs(); }
    /// Whether a divisor is needed, and is a count of the windows' real taps.
    bool counts_by_windows() const {
        return reduction->divides && !weighs() && !binning.is_listed() && !admit.has_holes();
    }
};

/// What only the last pass does: divide, root and convert.
struct Finish {
    Windows counted{};
    Conversion conversion{};
    /// Of the output, if the lanes are bands.
    std::optional<Bands> bands{};
    /// The sums of codes are so small that an `f32` quotient tells how to round.
    bool short_sums = false;
    /// The result is the longer prefix of a percentile, for the next round.
    bool narrows = false;
};

/// The one kernel family: each output cell reduces a box of taps from each source. Its last inputs
/// are the table of listed sweeps, and the prefix of a percentile.
struct Reduce {
    Arithmetic arithmetic;
    const Accumulator* accumulator;
    const Accumulator* tally; ///< Null unless the data has holes. Its word follows the others.
    std::vector<Source> sources;
    std::optional<Finish> finish{};

    std::int64_t taps() const;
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
    bool long_products = false; ///< Its `mul_div` may pass 32 bits.
    std::string body{};         ///< An app's own GLSL, in place of a file.

    const std::string& label() const { return entry.empty() ? name : entry; }

    bool operator==(const Script&) const = default;
};

using Kernel = std::variant<Reduce, Script>;

/// One line, for people.
std::string describe(const Kernel& kernel);

} // namespace fragpool::plan
