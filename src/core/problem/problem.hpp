#pragma once

#include "core/problem/remap.hpp"
#include "core/problem/window.hpp"
#include "core/request/settings.hpp"
#include "core/request/stations.hpp"
#include "core/tensor/shape.hpp"

namespace fragpool {

/// How positions become indices.
struct Numbering {
    /// An element's position is the sum of its coordinates times these.
    Extent steps{};
    /// Set if the index counts from the start of the element's window instead.
    std::optional<Windows> within{};
};

/// The stations, with the sizes that they need.
struct Reducer : Stations {
    Numbering numbering{}; ///< Of the elements that are read.

    /// The windows' lengths, if they slide: then the options fix them, and not the input's size.
    std::optional<Extent> lengths{};
    std::int64_t channels = 1; ///< Of the input.
    std::int64_t rows = 1;     ///< For each of them: its labels, or its bins in whole blocks.
    std::int64_t bins = 0;     ///< Of a histogram.
};

/// A region and its stations, resolved against their tensors, with every limit checked.
struct Problem {
    Region region;
    Reducer reducer;
    TensorType input;
    TensorType output;
    std::optional<TensorType> mask{};
    std::optional<TensorType> boxes{};

    Remaps remaps{};   ///< Of the input and the mask.
    Windows windows{}; ///< In what those show.
    /// The product of these windows' real taps is the count that `finish` receives.
    Windows counted{};

    bool is_gaussian = false; ///< Its table of weights peaks in the middle, whatever is set later.
    bool is_identity = false;

    /// Whether the GPU lists the bins in a table. Otherwise they are adaptive windows.
    bool has_bin_table() const { return boxes || region.is_bilinear(); }
    /// Whether each result is one element, in its own place, through the conversion.
    bool only_converts() const;
};

Result<Problem> resolve(const Region& region, const Stations& stations, DType result,
                        const Signature& signature);
/// The request has passed `check`.
Result<Problem> resolve(const PoolRequest& request, const Signature& signature);

/// Of the problem's elements.
Result<Numbering> resolve_numbering(const Problem& problem, IndexKind kind);

/// `asked` is the dtype that the caller named, if any.
Result<Conversion> resolve_conversion(const Settings& settings, std::optional<DType> asked,
                                      DType input, const TensorType& output);

/// Of a result with an image for each box.
Layout layout_for_boxes(Layout input);

} // namespace fragpool
