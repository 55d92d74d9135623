#include "cli/files/image.hpp"

#include "cli/files/codecs.hpp"
#include "cli/files/failure.hpp"

#include <libexif/exif-data.h>

#include <algorithm>
#include <memory>

namespace cli {
namespace {

using fragpool::DType;

/// From 1, which is upright, to 8.
int orientation_in(const std::string& exif) {
    const std::unique_ptr<ExifData, decltype(&exif_data_unref)> tags(
        exif_data_new_from_data(reinterpret_cast<const unsigned char*>(exif.data()),
                                static_cast<unsigned>(exif.size())),
        exif_data_unref);
    const auto* entry =
        tags ? exif_content_get_entry(tags->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
    if (entry == nullptr || entry->size < 2) {
        return 1;
    }
    const auto order = exif_data_get_byte_order(tags.get());
    const auto number = entry->size == 4 && entry->components == 1
                            ? exif_get_long(entry->data, order)
                            : exif_get_short(entry->data, order);
    return number >= 1 && number <= 8 ? static_cast<int>(number) : 1;
}

Array upright(Array stored, int orientation) {
    if (orientation == 1) {
        return stored;
    }
    const auto height = stored.shape[0];
    const auto width = stored.shape[1];
    const bool transposes = orientation >= 5;
    const bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
    const bool from_bottom =
        orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    const auto pixel_bytes = stored.shape[2] * static_cast<std::int64_t>(size_of(stored.dtype));
    Array turned{{transposes ? width : height, transposes ? height : width, stored.shape[2]},
                 stored.dtype,
                 std::vector<std::byte>(stored.data.size())};
    auto next = turned.data.begin();
    for (std::int64_t row = 0; row < turned.shape[0]; ++row) {
        for (std::int64_t column = 0; column < turned.shape[1]; ++column) {
            const auto [y, x] = transposes ? std::pair{column, row} : std::pair{row, column};
            const auto pixel =
                (from_bottom ? height - 1 - y : y) * width + (from_right ? width - 1 - x : x);
            next = std::copy_n(stored.data.begin() + pixel * pixel_bytes, pixel_bytes, next);
        }
    }
    return turned;
}

/// Element `index` of a picture.
unsigned code_at(const Array& pixels, std::int64_t index) {
    return pixels.dtype == DType::u8 ? element<std::uint8_t>(pixels, index)
                                     : element<std::uint16_t>(pixels, index);
}

/// From 0 to 1, which is also that of a picture with no alpha.
double least_opacity(const Array& pixels) {
    const auto channels = pixels.shape[2];
    const unsigned opaque = pixels.dtype == DType::u8 ? 0xff : 0xffff;
    auto least = opaque;
    for (auto alpha = channels - 1; channels % 2 == 0 && alpha < pixels.shape.elements();
         alpha += channels) {
        least = std::min(least, code_at(pixels, alpha));
    }
    return static_cast<double>(least) / opaque;
}

} // namespace

void check_claim(std::int64_t height, std::int64_t width, std::int64_t channels) {
    if (fragpool::Shape{height, width, channels}.elements() > max_elements) {
        throw BadInput("its header claims " + std::to_string(width) + "x" + std::to_string(height) +
                       " pixels, over the limit of " + std::to_string(max_elements) + " elements");
    }
}

Picture read_image(std::string_view file, Palette palette) {
    const bool is_png = file.starts_with("\x89PNG");
    if (!is_png && !file.starts_with("\xff\xd8")) {
        throw BadInput("it is not a PNG or a JPEG, nor a .npy file: save a picture as one of the "
                       "first two, and one array with numpy.save");
    }
    auto [picture, exif] = is_png ? decode_png(file, palette) : decode_jpeg(file);
    picture.pixels = upright(std::move(picture.pixels), orientation_in(exif));
    return std::move(picture);
}

bool is_transparent(const Array& pixels) {
    return least_opacity(pixels) < 1;
}

Array coverage_of(const Array& pixels) {
    const auto channels = pixels.shape[2];
    const auto colours = channels < 3 ? 1 : 3;
    const auto telling = least_opacity(pixels) < 0.5 ? fragpool::Range{colours, channels}
                                                     : fragpool::Range{0, colours};
    const auto code_bytes = static_cast<std::int64_t>(size_of(pixels.dtype));
    Array coverage{{pixels.shape[0], pixels.shape[1], 1}, pixels.dtype, {}};
    for (std::int64_t first = 0; first < pixels.shape.elements(); first += channels) {
        auto greatest = first + telling.begin;
        for (auto other = greatest + 1; other < first + telling.end; ++other) {
            greatest = code_at(pixels, other) > code_at(pixels, greatest) ? other : greatest;
        }
        std::copy_n(pixels.data.begin() + greatest * code_bytes, code_bytes,
                    std::back_inserter(coverage.data));
    }
    return coverage;
}

void check_image(ImageFormat format, const fragpool::Shape& shape, DType dtype) {
    const bool png = format == ImageFormat::png;
    const auto refuse = [&](const std::string& what) {
        throw BadInput((png ? "a PNG" : "a JPEG") + (" cannot hold " + what) +
                       ": write .npy instead");
    };
    const auto layout = name_of(shape.layout());
    const auto channels = size_along(shape, 'c');
    if (dtype != DType::u8 && !(png && dtype == DType::u16)) {
        refuse(std::string(name_of(dtype)));
    }
    if (!layout.ends_with("hwc") && !(layout.ends_with("hw") && channels == 1)) {
        refuse("layout " + std::string(layout));
    }
    if (const auto images = size_along(shape, 'n') * size_along(shape, 'd'); images != 1) {
        refuse(std::to_string(images) + " images");
    }
    if (png ? channels > 4 : channels != 1 && channels != 3) {
        refuse(std::to_string(channels) + " channels");
    }
    // libpng's default limit, and libjpeg's.
    const auto side = std::max(size_along(shape, 'h'), size_along(shape, 'w'));
    if (side > (png ? 1'000'000 : 65'500)) {
        refuse("a side of " + std::to_string(side));
    }
}

std::string encode_image(ImageFormat format, Array array, const Colour& colour) {
    array.shape = {size_along(array.shape, 'h'), size_along(array.shape, 'w'),
                   size_along(array.shape, 'c')};
    const Picture picture{std::move(array), colour};
    return format == ImageFormat::png ? encode_png(picture) : encode_jpeg(picture);
}

} // namespace cli
