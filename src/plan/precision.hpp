// The one place that decides what is exact, and how wide scratch must be. The generator may only
// give up what is allowed here, where a texture's format or a quirk makes it pointless or wrong.

#pragma once

#include "core/problem/problem.hpp"
#include "plan/accumulator.hpp"
#include "plan/cost_model.hpp"

#include <vector>

namespace fragpool::plan {

/// One round of a radix search, which finds some bits of an element.
struct Digit {
    int bits; ///< 2, or 4 for one channel.
    int shift;
    bool is_first; ///< Otherwise the pass's last input has the bits above them.
    bool is_last;  ///< Otherwise its result is those bits and these, and not the element.

    bool operator==(const Digit&) const = default;
};

/// What every pass of one reduction agrees on.
struct Method : Reducer {
    /// At full width.
    explicit Method(const Stations& stations) : Reducer{stations} {}
    /// As narrow as the problem's dtypes and windows allow.
    Method(const Problem& problem, const CostModel& model);

    Numbering matching{}; ///< Of the cells that an element's index must name, to count there.
    std::optional<Digit> digit{};
    const Accumulator* counters = nullptr; ///< Of a histogram's first pass.

    bool sums_halves = false; ///< Weighted sums of bytes as `f16`, which keeps them within a code.
    bool rounds_between_axes = false; ///< Or even as bytes.
    bool sums_powers = false;         ///< For a spread, the sums of bytes and of their squares.
    bool has_one_tally = false;       ///< The same elements take part in every lane.

    /// Whether it finds a rank by sorting each window. Otherwise it counts.
    bool sorts() const;
    /// Whether its state would leave a phone no registers for several taps at once.
    bool is_bulky() const;
    /// How many times its fetches and stores a plan must save to be worth another texture.
    double burden_of_scratch() const;
    /// About what a texel of scratch takes, for a tensor with those channels.
    std::size_t texel_bytes(const Extent& extent) const;
};

/// One of the results that a pass keeps from its one read of each element.
struct Member {
    ReductionTraits reduction;
    Accumulator accumulator;

    bool operator==(const Member&) const = default;
};

/// The pool's own reduction, or several, and then a count of what took part, if there are holes and
/// the first cannot tell. Their words go to the pass's outputs in that order.
using Members = std::vector<Member>;

/// The cheapest exact way for one pass to keep its results.
struct Precision {
    /// How it reads normalised codes, which a fetch gives a little off. Rounding each code of each
    /// tap would cost a desktop GPU more than the fetch.
    enum class Codes {
        rounded,
        unrounded_if_fine, ///< Their errors add up, so the driver's must be small.
        unrounded,
    };

    Members members{};
    Codes codes = Codes::rounded;
    bool rounds_total = false;   ///< What was read unrounded is rounded once, after the last tap.
    bool is_exact = false;       ///< No order of its taps changes a bit.
    bool is_whole = false;       ///< Its total is an integer.
    bool has_short_sums = false; ///< They are so small that an `f32` quotient tells how to round.
    bool sums_halves = false;
    bool has_one_tally = false;

    const Accumulator& accumulator() const { return members.front().accumulator; }
    bool operator==(const Precision&) const = default;
};

/// What a pass's precision depends on.
struct Workload {
    double terms = 1; ///< A bound on the elements in a cell.
    bool reads_elements = false;
    bool merges_words = false; ///< Of another source, of its own lanes, or of other invocations.
    bool is_unrolled = false;
};

Precision precision_of(const Method& method, const Workload& pass);

/// The tensors between that pass and the next. `cells` has the input's channels.
std::vector<TensorType> words_of(const Method& method, const Members& members, double terms,
                                 Extent cells);

/// The reduction of the member that a summary takes a statistic from. A count has none of its own.
ReductionTraits source_of(Reduction statistic, const Stations& summary);

} // namespace fragpool::plan
