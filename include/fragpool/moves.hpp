#pragma once

#include <fragpool/options.hpp>
#include <fragpool/whole.hpp>

#include <optional>

// The operators that move elements, and combine none. docs/moves.md has the exact rules. Later
// releases add fields only at the end of a struct.

namespace fragpool {

/// The options of `Backend::convert`. Its steps apply in this order.
struct ConvertOptions {
    /// Multiplies each element. It is one number, or one for each of up to four channels.
    Reals scale{};
    /// Is added after `scale`. It is one number, or one for each of up to four channels.
    Reals offset{};
    /// Bounds on the result.
    Clamp clamp{};
    /// The result's dtype. The default is the input's.
    std::optional<DType> out_dtype{};
};

/// The options of `Backend::gather`.
struct GatherOptions {
    double fill = 0; ///< What an index outside the table gives, as the table's dtype holds it.
};

/// The options of `Backend::concat`.
struct ConcatOptions {
    /// The axis to join along, counted from 0. It may not be the batch. The default is the
    /// channels, and a tensor that has no such axis then gains one.
    OptionalWhole<int> axis{};
};

} // namespace fragpool
