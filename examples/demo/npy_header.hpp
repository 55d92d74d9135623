#pragma once

#include <fragpool/shape.hpp>

#include <istream>
#include <string>

namespace demo {

struct NpyHeader {
    std::string descr; ///< Such as `<f4`.
    bool fortran_order = false;
    fragpool::Shape shape;
};

/// Leaves the stream at the data. `file_size` bounds what the header may claim of itself.
NpyHeader read_npy_header(std::istream& stream, std::uintmax_t file_size);

/// Version 1.
std::string encode_npy_header(const NpyHeader& header);

} // namespace demo
