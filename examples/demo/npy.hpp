#pragma once

#include "array.hpp"

#include <istream>
#include <string>

namespace demo {

/// What a file's numbers are for, which decides what a wide dtype becomes.
enum class Holds { values, indices };

struct NpyArray {
    Array array;
    std::string converted_from; ///< The file's dtype, if its values had to become `f32`.
};

/// Reads any header version, byte order and axis order.
NpyArray read_npy(std::istream& stream, std::uintmax_t file_size, Holds holds);

std::string encode_npy(const Array& array);

} // namespace demo
