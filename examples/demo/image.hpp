#pragma once

#include "array.hpp"

#include <filesystem>
#include <string>

namespace demo {

enum class ImageFormat { png, jpeg };

/// Upright, as `[H, W, C]`, in `u8` or `u16`.
Array read_image(const std::filesystem::path& file);

/// Refuses a tensor that the format cannot hold.
void check_image(ImageFormat format, const fragpool::Shape& shape, fragpool::DType dtype);

std::string encode_image(ImageFormat format, const Array& array);

} // namespace demo
