#pragma once

#include <span>
#include <string_view>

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
        };

        std::string_view expression; ///< In GLSL.
        Type type;
    };

    std::string_view name;
    std::span<const Word> words;
    /// `take` also gets the element's position, and `found()` is a second result.
    bool tracks_position = false;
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

} // namespace accumulators

} // namespace fragpool::plan
