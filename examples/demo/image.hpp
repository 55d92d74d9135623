#pragma once

#include "array.hpp"

#include <string>
#include <string_view>

namespace demo {

enum class ImageFormat { png, jpeg };

/// Upright, as `[H, W, C]`, in `u8` or `u16`.
Array read_image(std::string_view file);

bool is_animated_png(std::string_view file);

/// Refuses a tensor that the format cannot hold.
void check_image(ImageFormat format, const fragpool::Shape& shape, fragpool::DType dtype);

std::string encode_image(ImageFormat format, const Array& array);

} // namespace demo
