#pragma once

#include "array.hpp"

#include <string>
#include <string_view>

namespace demo {

/// What a file's numbers are for, which decides what a wide dtype becomes.
enum class Holds {
    values,       ///< `f32`, if that keeps them apart.
    extremes,     ///< Like `values`, but integers that `f32` would change at all are `i32`.
    whole_values, ///< Like `values`, but integers are `i32`.
    indices,      ///< `i32`, with -1 for one that does not fit.
    mask,         ///< `u8`, which is 1 where they are not 0.
};

struct NpyArray {
    Array array;
    std::string stored_as; ///< The file's own dtype, such as `f64` or `bool`.
};

/// Reads any header version, byte order and axis order. Without `accepts_loss`, it refuses numbers
/// that `f32` would blur.
NpyArray read_npy(std::string_view file, Holds holds, bool accepts_loss = false);

std::string encode_npy(const Array& array);

} // namespace demo
