// What happens to an element between its read and the write of its result. No size and no real
// value is here: this decides a program's text, and those reach it as uniforms.

#pragma once

#include "core/request/user_program.hpp"
#include "core/tensor/dtype.hpp"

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
    /// Whether its result is one of the elements.
    bool picks() const { return selects() || ranks(); }
    bool counts() const { return kind == Kind::counts; }
    bool is_linear() const { return kind == Kind::adds; }
    bool averages() const { return kind == Kind::adds && divides; }
    /// Whether a lone element is its own result.
    bool keeps_one() const { return picks() || is_linear(); }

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

/// Which elements take part, and how much. If that takes a second tensor, it is read beside them.
struct Admit {
    bool skips = false;
    Weighting weighting = Weighting::none;
    /// Only peaks do. The second tensor has their windows' maxima, or those maxima's indices.
    std::optional<Plateau> peaks{};

    bool has_holes() const { return skips || weighting != Weighting::none; }
    bool admits_all() const { return !has_holes() && !peaks; }
    bool has_mask() const {
        return weighting == Weighting::mask || weighting == Weighting::weights;
    }
    bool has_tensor() const { return has_mask() || peaks; }
    bool weighs() const { return weighting == Weighting::weights || weighting == Weighting::alpha; }

    bool operator==(const Admit&) const = default;
};

/// A tap's weight by its place on each axis.
enum class Weight {
    none,
    area,        ///< Its overlap with the bin.
    table,       ///< As the options list it.
    summed_tent, ///< Each pixel is one tap, with its shares of all the samples near it.
};

struct Conversion {
    bool scales = false;
    /// It was made with a scale of 1 and no offset, under which an integer average stays exact.
    bool starts_unscaled = false;
    bool clamps = false;
    bool unpremultiplies = false; ///< First, by the last channel.

    bool operator==(const Conversion&) const = default;
};

/// What a histogram's bins span.
enum class Binning { range, bytes };

enum class Locating { flat, value, softmax, labels };

struct Stations {
    Admit admit{};
    Weight weight = Weight::none;
    ReductionTraits reduction;
    DType element{}; ///< Holds every element that is merged.
    bool indexed = false;
    Ties ties = Ties::first;
    UserCode code{}; ///< Of a custom reduction.
    Conversion conversion{};

    // At most one of these three.
    std::vector<Reduction> statistics{};
    std::optional<Binning> binning{};
    std::optional<Locating> locating{};

    /// Whether elements count in part.
    bool weighs() const { return weight != Weight::none || admit.weighs(); }
    /// Whether a texel is for one channel, and has several numbers of it in its lanes.
    bool has_rows() const { return binning || locating; }
    /// It is never a peak.
    bool nan_wins() const {
        return reduction.picks() && reduction.ranks_values && is_float(element) && !admit.peaks;
    }
    /// Whether partial results are sums of integers.
    bool adds_codes() const {
        return (reduction.is_linear() || reduction.counts()) && !is_float(element) && !weighs();
    }

    bool operator==(const Stations&) const = default;
};

} // namespace fragpool
