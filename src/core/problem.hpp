#pragma once

#include "core/axes.hpp"
#include "core/reduction.hpp"
#include "core/window.hpp"

#include <fragpool/options.hpp>
#include <fragpool/result.hpp>

#include <optional>

namespace fragpool {

/// How positions become indices.
struct Numbering {
    /// An element's position is the sum of its coordinates times these.
    Extent steps{};
    /// Set if the index counts from the start of the element's window instead.
    std::optional<Windows> within{};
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
    std::optional<Clamp> clamp;
    Numbering numbering;
    bool indexed = false;
    Ties ties = Ties::first;

    bool is_identity() const;
};

/// The options have passed `check_pool`.
Result<Problem> resolve(Reduction reduction, const PoolOptions& options, const Shape& input,
                        DType dtype);

} // namespace fragpool
