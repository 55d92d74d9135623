#pragma once

#include <fragpool/options.hpp>

#include <string_view>

namespace fragpool {

/// What the planner must know of a reduction. The arithmetic is in `glsl/reductions/<name>.glsl`.
struct ReductionTraits {
    enum class Kind {
        selects,    ///< The result is one of the elements: exact, indexable, blind to repeats.
        adds,       ///< Sums the elements as they are, so integer sums can be kept exact.
        counts,     ///< Sums ones.
        spreads,    ///< Finishes the sum of squared distances from the mean.
        ranks,      ///< The result is one of the elements, by its place in their order.
        scales,     ///< Sums powers, relative to the largest element.
        transforms, ///< Anything else.
    };

    std::string_view name;
    Kind kind;
    bool divides = false;     ///< Its `finish` uses the count.
    bool ranks_values = true; ///< If not, a selecting reduction gives NaN no precedence.
    bool is_users = false;    ///< The options hold its GLSL.

    bool selects() const { return kind == Kind::selects; }
    bool ranks() const { return kind == Kind::ranks; }
    bool counts() const { return kind == Kind::counts; }
    bool is_linear() const { return kind == Kind::adds; }
    bool averages() const { return kind == Kind::adds && divides; }
    /// Whether a lone element is its own result.
    bool keeps_one() const { return selects() || ranks() || is_linear(); }

    bool operator==(const ReductionTraits&) const = default;
};

ReductionTraits traits_of(Reduction reduction);

/// `lp` with a `p` above 2, whose powers would leave the range of `f32`.
inline constexpr ReductionTraits large_lp{.name = "large_lp",
                                          .kind = ReductionTraits::Kind::scales};

/// These two stand for a list of members.
inline constexpr ReductionTraits summary{
    .name = "summary", .kind = ReductionTraits::Kind::transforms, .divides = true};
inline constexpr ReductionTraits position{.name = "position",
                                          .kind = ReductionTraits::Kind::transforms};

/// Unpooling's reduction: all values tie, so the order of arrival decides.
inline constexpr ReductionTraits overwrite{
    .name = "overwrite", .kind = ReductionTraits::Kind::selects, .ranks_values = false};

} // namespace fragpool
