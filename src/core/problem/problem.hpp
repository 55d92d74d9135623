#pragma once

#include "core/problem/remap.hpp"
#include "core/problem/stations.hpp"
#include "core/problem/window.hpp"
#include "core/request/request.hpp"
#include "core/tensor/shape.hpp"

namespace fragpool {

/// How positions become indices.
struct Numbering {
    /// An element's position is the sum of its coordinates times these.
    Extent steps{};
    /// Set if the index counts from the start of the element's window instead.
    std::optional<Windows> within{};
};

/// What every pass of one reduction agrees on.
struct Reducer : Stations {
    Numbering numbering{}; ///< Of the elements that are read.
    Numbering matching{};  ///< Of the cells that an element's index must name, to count there.
    /// The windows' lengths, if they slide: then the options fix them, and not the input's size.
    std::optional<Extent> lengths{};
    std::int64_t channels = 1; ///< Of the input.
    std::int64_t rows = 1;     ///< For each of them: its bins, or its labels.

    /// Whether it finds a rank by sorting each window. Otherwise it counts.
    bool sorts() const {
        constexpr std::int64_t most_sorted = 49;
        return reduction.ranks() && lengths && elements_of(*lengths) <= most_sorted;
    }
};

/// A pool, resolved against its tensors, with every limit checked.
struct Problem {
    PoolOptions options;
    Reducer reducer;
    TensorType input;
    TensorType output;
    std::optional<TensorType> mask{};
    std::optional<TensorType> boxes{};
    Remaps remaps{}; ///< Of the input and the mask.
    Windows windows; ///< In what those show.
    /// The product of these windows' real taps is the count that `finish` receives.
    Windows counted;

    /// Whether the GPU lists the bins in a table. Otherwise they are adaptive windows.
    bool has_bin_table() const { return boxes || is_bilinear(options.sampling); }
    bool is_identity() const;
};

Stations stations_for(const PoolRequest& request, DType input, DType output);

/// Refuses an input that the request cannot take, whatever its region.
Result<void> check_input(const PoolRequest& request, const TensorType& input);

/// Of a result with an image for each box.
Layout layout_for_boxes(Layout input);

/// The request has passed `check`.
Result<Problem> resolve(const PoolRequest& request, const Signature& signature);

} // namespace fragpool
