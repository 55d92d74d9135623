// The table of accumulators: what the planner and the generator must know of each.

#pragma once

#include "core/arithmetic.hpp"

#include <array>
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
    bool needs_no_reduction = false; ///< It uses no file of `glsl/reductions`.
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

using Word = Accumulator::Word;
using Takes = Accumulator::Takes;
using Knows = Accumulator::Knows;

inline constexpr std::array total{Word{"total()"}};
inline constexpr std::array low_and_high{Word{"low", true}, Word{"high", true}};
inline constexpr std::array value_and_position{Word{"total()"}, Word{"found()", true}};
inline constexpr std::array largest_and_powers{Word{"largest"}, Word{"powers"}};
inline constexpr std::array mean_and_spread{Word{"pivot()"}, Word{"from_pivot()"}, Word{"total()"},
                                            Word{"weighed()"}};
inline constexpr std::array two_powers{Word{"first_powers()"}, Word{"second_powers()"}};
inline constexpr std::array powers_and_mass{Word{"sum_and_mass()", true}, Word{"second_powers()"}};
inline constexpr std::array packed{Word{"counters_1", true}, Word{"counters_2", true},
                                   Word{"counters_3", true}, Word{"counters_4", true}};
inline constexpr std::array sixteen_bins{Word{"bins_1()", true}, Word{"bins_2()", true},
                                         Word{"bins_3()", true}, Word{"bins_4_and_nan()", true}};
inline constexpr std::array whole_total{Word{"total()", true}};
inline constexpr std::array total_and_greatest{Word{"total()"}, Word{"greatest_element()"}};
inline constexpr std::array below{Word{"below_1", true}, Word{"below_2", true},
                                  Word{"below_3", true}, Word{"taken", true}};

constexpr Accumulator counters_of(int bits) {
    return {.name = "counters",
            .words = packed,
            .needs_no_reduction = true,
            .rows_in_texel = 512 / bits,
            .counter_bits = bits};
}

constexpr Accumulator of_positions(std::string_view name, std::span<const Word> words) {
    return {.name = name,
            .words = words,
            .takes = Takes::element_and_cell,
            .needs_no_reduction = true,
            .rows_in_texel = 1};
}

inline constexpr Accumulator plain{.name = "plain", .words = total, .is_one_value = true};
/// For the max and min of floats, where NaN must win.
inline constexpr Accumulator nan_aware{.name = "nan_aware", .words = total};
/// For sums of integers that `f32` holds exactly.
inline constexpr Accumulator codes{
    .name = "codes", .words = total, .is_exact_sum = true, .is_one_value = true};
/// A 64-bit integer, for sums that `f32` would round.
inline constexpr Accumulator wide{.name = "wide", .words = low_and_high, .is_exact_sum = true};
inline constexpr Accumulator indexed{
    .name = "indexed", .words = value_and_position, .takes = Takes::element_and_position};
/// The same words for less work, in a pass that can order its taps by their positions.
inline constexpr Accumulator ordered{.name = "ordered",
                                     .words = value_and_position,
                                     .takes = Takes::element_and_position,
                                     .ties_go_to_newcomer = true};
/// For `large_lp`.
inline constexpr Accumulator scaled{.name = "scaled", .words = largest_and_powers};
/// For a variance.
inline constexpr Accumulator moments{.name = "moments",
                                     .words = mean_and_spread,
                                     .takes = Takes::element_and_weight,
                                     .knows = Knows::weight};
/// Less work and fewer words, in a first pass over bytes.
inline constexpr Accumulator byte_moments{
    .name = "byte_moments", .words = powers_and_mass, .knows = Knows::weight};
/// Two words in place of four, for a short window of bytes.
inline constexpr Accumulator byte_powers{
    .name = "byte_powers", .words = two_powers, .needs_count = true};
/// For the rank of a short window, in one pass.
inline constexpr Accumulator sorted{.name = "sorted",
                                    .words = total,
                                    .knows = Knows::count,
                                    .is_one_value = true,
                                    .walks_each_lane = true};
/// For one round of the radix search that finds any other rank.
inline constexpr Accumulator digits{.name = "digits", .words = below, .knows = Knows::count};
/// Half as many rounds, for one channel.
inline constexpr Accumulator wide_digits{
    .name = "wide_digits", .words = sixteen_bins, .knows = Knows::count, .rows_in_texel = 1};
/// For a histogram: its first pass alone or in teams, and its later ones.
inline constexpr Accumulator byte_counters = counters_of(8);
inline constexpr Accumulator short_counters = counters_of(16);
inline constexpr Accumulator team_counters{.name = "team_counters",
                                           .words = whole_total,
                                           .needs_no_reduction = true,
                                           .rows_in_texel = 4,
                                           .team_texels = 64};
inline constexpr Accumulator counts{
    .name = "counts", .words = whole_total, .needs_no_reduction = true, .rows_in_texel = 4};
/// For positions.
inline constexpr Accumulator centroid = of_positions("centroid", total);
inline constexpr Accumulator soft_centroid = of_positions("soft_centroid", total_and_greatest);
inline constexpr Accumulator bounds = of_positions("bounds", total);

} // namespace accumulators

} // namespace fragpool::plan
