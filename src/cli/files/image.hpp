#pragma once

#include "cli/files/array.hpp"
#include "cli/files/colour.hpp"

#include <string>
#include <string_view>

namespace cli {

enum class ImageFormat { png, jpeg };

/// How a PNG with a palette is read.
enum class Palette {
    colours,
    indices,
    labels, ///< As `indices`, and a grey PNG is its stored values too.
};

struct Picture {
    Array pixels; ///< `[H, W, C]`, in `u8` or `u16`.
    Colour colour;
    bool is_indices = false; ///< Into a palette.
};

/// Upright.
Picture read_image(std::string_view file, Palette palette);

/// Whether it has alpha, and some pixel is not opaque.
bool is_transparent(const Array& pixels);

/// One channel: the alpha if some pixel is less than half opaque, and otherwise the greatest
/// colour channel.
Array coverage_of(const Array& pixels);

/// Refuses a tensor that the format cannot hold.
void check_image(ImageFormat format, const fragpool::Shape& shape, fragpool::DType dtype);

/// The array has passed `check_image`.
std::string encode_image(ImageFormat format, Array array, const Colour& colour);

} // namespace cli
