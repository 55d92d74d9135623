#pragma once

#include <fragpool/options.hpp>
#include <fragpool/whole.hpp>

#include <optional>

// The operators that move elements, and combine none. docs/moves.md has the exact rules. Later
// releases add fields only at the end of a struct.

namespace fragpool {

/// A pool's conversion by itself. Its steps apply in this order.
struct ConvertOptions {
    Reals scale{}; ///< One number, or one for each of up to four channels.
    Reals offset{};
    Clamp clamp{};
    std::optional<DType> out_dtype{}; ///< Defaults to the input's.
};

struct GatherOptions {
    double fill = 0; ///< What an index outside the table gives, as the table's dtype holds it.
};

struct ConcatOptions {
    /// Of the shape, counted from 0, and not the batch. Defaults to the channels, which a tensor
    /// that has none then gains.
    OptionalWhole<int> axis{};
};

} // namespace fragpool
