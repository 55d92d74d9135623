#pragma once

#include "core/axes.hpp"
#include "core/combinations.hpp"
#include "core/conversion.hpp"
#include "core/reduction.hpp"
#include "core/window.hpp"

#include <fragpool/options.hpp>
#include <fragpool/result.hpp>

#include <glm/vec2.hpp>

#include <optional>

namespace fragpool {

/// How positions become indices.
struct Numbering {
    /// An element's position is the sum of its coordinates times these.
    Extent steps{};
    /// Set if the index counts from the start of the element's window instead.
    std::optional<Windows> within{};
};

/// Which elements take part, and how much. If that takes a second tensor, it is read beside them.
struct Admit {
    enum class Skip { none, value, nan };

    Skip skip = Skip::none;
    Weighting weighting = Weighting::none;
    /// Only peaks do. The second tensor has their windows' maxima, or those maxima's indices.
    std::optional<Plateau> peaks{};

    bool has_holes() const { return skip != Skip::none || weighting != Weighting::none; }
    bool admits_all() const { return !has_holes() && !peaks; }
    bool has_mask() const {
        return weighting == Weighting::mask || weighting == Weighting::weights;
    }
    bool has_tensor() const { return has_mask() || peaks; }
    bool weighs() const { return weighting == Weighting::weights || weighting == Weighting::alpha; }

    bool operator==(const Admit&) const = default;
};

/// An input with its pads filled.
struct Filling {
    Border border;
    Extent before;
    Extent extent; ///< With the pads.
};

/// How boxes, or else whole images, are cut into the bins of an output.
struct Binning {
    Sampling sampling = Sampling::cells;
    int samples = 0;
    bool has_boxes = false;
    glm::vec2 box_scale{1}; ///< x and y.

    /// Whether the GPU lists the bins in a table. Otherwise they are adaptive windows.
    bool is_listed() const { return has_boxes || is_bilinear(sampling); }
};

/// A pool with every option resolved against its input, and every limit checked.
struct Problem {
    const ReductionTraits* reduction = nullptr;
    Shape input;
    Shape output;
    DType input_dtype{};
    DType output_dtype{};
    Windows windows;
    /// The options give the windows' lengths, rather than the input's size.
    bool sliding = false;
    /// The product of these windows' real taps is the count that `finish` receives.
    Windows counted;
    float p = 2;
    Conversion conversion;
    Numbering numbering;
    bool indexed = false;
    Ties ties = Ties::first;
    /// The windows then lie in the filled input, and have no pads.
    std::optional<Filling> filling{};
    bool disk = false;
    Binning binning{};
    Admit admit{};
    double skipped = 0;  ///< As the input's dtype holds it.
    int thousandths = 0; ///< Of a percent.
    std::string glsl{};  ///< Of a custom reduction.

    bool is_identity() const;
};

/// The options have passed `check_pool`.
Result<Problem> resolve(Reduction reduction, const PoolOptions& options, const Shape& input,
                        DType dtype);

} // namespace fragpool
