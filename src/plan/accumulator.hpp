#pragma once

#include "core/arithmetic.hpp"

#include <span>
#include <string_view>

namespace fragpool::plan {

/// What a reduction carries from tap to tap, and from pass to pass.
///
/// Its file, `glsl/accumulators/<name>.glsl`, keeps the state in globals, and defines `clear`,
/// `take` for an element, `merge` for the words of an earlier pass, and `total`. If that pass had
/// another accumulator with other words, `take_<its name>` takes them.
struct Accumulator {
    /// One texture between passes.
    struct Word {
        std::string_view expression; ///< In GLSL.
        bool is_i32 = false; ///< Otherwise of the narrowest dtype that holds every partial result.
    };
    /// What `take` gets before the lanes that are kept.
    enum class Takes {
        weighted_element,
        element_and_weight,
        element_and_position,
        element_and_cell
    };
    /// Whether it knows how much took part: as `ivec4 counted()`, or as `vec4 weighed()`.
    enum class Knows { nothing, count, weight };

    std::string_view name;
    std::span<const Word> words;
    Takes takes = Takes::weighted_element;
    Knows knows = Knows::nothing;
    bool is_exact_sum = false; ///< Of integers, and `low_word()` has its low bits.
    bool is_one_value = false; ///< Its state is the global `value`, which can be rounded late.
    bool needs_no_reduction =
        false; ///< It neither loads nor combines by a file of `glsl/reductions`.
    bool ties_go_to_newcomer = false;
    bool walks_each_lane = false; ///< The taps are walked once for each `lane`, up to `end_lane`.
    bool needs_count = false;     ///< Its `total` takes that.

    /// If not 0, each channel has texels of its own, and each holds so many of its rows.
    std::int64_t rows_in_texel = 0;
    int counter_bits = 0; ///< If not 0, it packs counters of this width, which must not overflow.
    int team_texels = 0;  ///< If not 0, only a team can run it, and shares so many texels' state.

    bool can_finish() const { return counter_bits == 0 && team_texels == 0; }
    std::int64_t most_taps() const {
        return counter_bits > 0 ? (1 << counter_bits) - 1 : count_limit;
    }

    bool tracks_position() const { return takes == Takes::element_and_position; }
    bool operator==(const Accumulator& other) const {
        return name == other.name && counter_bits == other.counter_bits;
    }
};

namespace accumulators {

extern const Accumulator plain;
/// For the max and min of floats, where NaN must win.
extern const Accumulator nan_aware;
/// For sums of integers that `f32` holds exactly.
extern const Accumulator codes;
/// A 64-bit integer, for sums that `f32` would round.
extern const Accumulator wide;
extern const Accumulator indexed;
/// The same words for less work, in a pass that can order its taps by their positions.
extern const Accumulator ordered;
/// For `large_lp`.
extern const Accumulator scaled;
/// For a variance.
extern const Accumulator moments;
/// Less work and fewer words, in a first pass over bytes.
extern const Accumulator byte_moments;
/// Two words in place of four, for a short window of bytes.
extern const Accumulator byte_powers;
/// For the rank of a short window, in one pass.
extern const Accumulator sorted;
/// For one round of the radix search that finds any other rank.
extern const Accumulator digits;
/// Half as many rounds, for one channel.
extern const Accumulator wide_digits;
/// For a histogram: its first pass alone or in teams, and its later ones.
extern const Accumulator byte_counters;
extern const Accumulator short_counters;
extern const Accumulator team_counters;
extern const Accumulator counts;
/// For positions.
extern const Accumulator centroid;
extern const Accumulator soft_centroid;
extern const Accumulator bounds;

} // namespace accumulators

} // namespace fragpool::plan
