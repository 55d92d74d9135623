#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace fragpool::plan {

/// What a reduction carries from tap to tap, and from pass to pass.
///
/// Its file, `glsl/accumulators/<name>.glsl`, keeps the state in globals, and defines `clear`,
/// `take` for an element, `merge` for the words of an earlier pass, and `total`.
struct Accumulator {
    /// One texture between passes.
    struct Word {
        enum class Type {
            value,   ///< The narrowest dtype that holds every partial result exactly.
            integer, ///< `i32`.
            count,   ///< A whole number, in the narrowest dtype that holds it.
        };

        std::string_view expression; ///< In GLSL.
        Type type;
    };

    std::string_view name;
    std::span<const Word> words;
    /// `take` also gets the element's position, and `found()` is a second result.
    bool tracks_position = false;
    /// Whether it knows how much took part: as `ivec4 counted()`, or as `vec4 weighed()`.
    enum class Knows { nothing, count, weight } knows = Knows::nothing;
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
/// The same words for less work, in a first pass over bytes.
extern const Accumulator byte_moments;
/// For the percentile of a short window, in one pass.
extern const Accumulator sorted;
/// For one round of any other percentile.
extern const Accumulator digits;

// These run beside an accumulator that knows nothing of how much took part.
extern const Accumulator short_tally;
extern const Accumulator long_tally;
extern const Accumulator weight_tally;

} // namespace accumulators

/// Of an accumulator, and then of its tally if it has one.
std::vector<Accumulator::Word> words_of(const Accumulator& accumulator, const Accumulator* tally);

} // namespace fragpool::plan
