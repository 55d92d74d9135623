#pragma once

#include "array.hpp"

#include <string>
#include <string_view>

namespace demo {

/// What a file's numbers are for, which decides what a wide dtype becomes.
enum class Holds { values, whole_values, indices };

struct NpyArray {
    Array array;
    std::string converted_from; ///< The file's dtype, if its values had to become `f32`.
};

/// Reads any header version, byte order and axis order.
NpyArray read_npy(std::string_view file, Holds holds);

std::string encode_npy(const Array& array);

} // namespace demo
