#pragma once

#include "cli/files/array.hpp"

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace cli {

/// What a file's numbers are for, which decides what a wide dtype becomes.
enum class Holds {
    values,       ///< `f32`, if that keeps them apart.
    extremes,     ///< Like `values`, but integers that `f32` would change at all are `i32`.
    ranks,        ///< Like `values`, but integers that `f32` would change at all are refused.
    whole_values, ///< Like `values`, but integers are `i32`.
    indices,      ///< `i32`, with -1 for one that does not fit.
    mask,         ///< `u8`, which is 1 where they are not 0.
};

/// How the numbers of a wide dtype are judged.
struct Narrowing {
    Holds holds = Holds::values;
    bool accepts_loss = false; ///< Otherwise numbers that `f32` would blur are refused.
    // What these two leave out is not judged.
    std::optional<double> skip{};
    /// For a file of that shape: whether each element, in C order, is left out.
    std::function<std::vector<bool>(const fragpool::Shape&)> masked{};
};

struct NpyArray {
    Array array;
    std::string stored_as; ///< The file's own dtype, such as `f64` or `bool`.
};

/// Reads any header version, byte order and axis order.
NpyArray read_npy(std::string_view file, const Narrowing& narrowing);

std::string encode_npy(const Array& array);

} // namespace cli
