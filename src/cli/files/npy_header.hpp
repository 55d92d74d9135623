#pragma once

#include <fragpool/shape.hpp>

#include <string>
#include <string_view>

namespace cli {

struct NpyHeader {
    std::string descr; ///< Such as `<f4`.
    bool fortran_order = false;
    fragpool::Shape shape;
};

bool is_npy(std::string_view file);

/// Removes the header from the front of `file`.
NpyHeader read_npy_header(std::string_view& file);

/// Version 1.
std::string encode_npy_header(const NpyHeader& header);

} // namespace cli
