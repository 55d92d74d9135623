#include "image.hpp"

#include "failure.hpp"

#include <vips/vips8>

#include <memory>

namespace demo {
namespace {

using fragpool::DType;
using vips::VImage;
using GlibMemory = std::unique_ptr<void, decltype(&g_free)>;

void start_vips() {
    if (VIPS_INIT("fragpool") != 0) {
        throw std::runtime_error(vips_error_buffer());
    }
    // The decoders give their reasons as warnings, which would otherwise go to the terminal.
    const auto keep = [](const char*, GLogLevelFlags, const char* message, void*) {
        vips_error(nullptr, "%s", message);
    };
    [[maybe_unused]] static const auto once =
        g_log_set_handler("VIPS", G_LOG_LEVEL_WARNING, keep, nullptr);
    vips_error_clear();
}

/// libvips appends to one global message, a line for each layer that failed.
std::string first_cause() {
    const std::string lines = vips_error_buffer();
    return lines.substr(0, lines.find('\n'));
}

BadInput damaged() {
    return BadInput("it is cut short or damaged (" + first_cause() + ")");
}

/// libjpeg makes up the pixels that it cannot decode, and so does libvips for a decoder that fails
/// in the last rows. Both only warn. Failing on every warning would refuse the stray bytes and odd
/// markers that cameras write.
void check_nothing_made_up() {
    const std::string_view warnings = vips_error_buffer();
    for (const auto* loss :
         {"error in tile", "premature end of data", "bad Huffman code", "instead of RST"}) {
        if (warnings.find(loss) != std::string_view::npos) {
            throw damaged();
        }
    }
}

ImageFormat format_of(const vips::VSource& source) {
    const char* found = vips_foreign_find_load_source(source.get_source());
    const std::string_view loader = found != nullptr ? found : "";
    if (loader != "VipsForeignLoadPngSource" && loader != "VipsForeignLoadJpegSource") {
        throw BadInput("it is not a PNG or a JPEG, and its name does not end in .npy");
    }
    return loader == "VipsForeignLoadPngSource" ? ImageFormat::png : ImageFormat::jpeg;
}

std::int64_t size_along(const fragpool::Shape& shape, char letter) {
    const auto axis = name_of(shape.layout()).find(letter);
    return axis == std::string_view::npos ? 1 : shape[axis];
}

void check_claims(ImageFormat format, const VImage& image, std::uintmax_t file_size) {
    // A PNG's pixel takes at least a bit, which deflate shrinks by 1032 to 1 at most.
    // A JPEG's 8x8 block takes at least a bit.
    const std::uintmax_t most_pixels_per_byte = format == ImageFormat::png ? 1032 * 8 : 64 * 8;
    const auto pixels = std::int64_t{image.width()} * image.height();
    const auto claim = "its header claims " + std::to_string(image.width()) + "x" +
                       std::to_string(image.height()) + " pixels, ";
    if (pixels * image.bands() > max_elements) {
        throw BadInput(claim + "over the limit of " + std::to_string(max_elements) + " elements");
    }
    if (static_cast<std::uintmax_t>(pixels) > file_size * most_pixels_per_byte) {
        throw BadInput(claim + "more than the file can hold");
    }
}

} // namespace

Array read_image(const std::filesystem::path& file) try {
    start_vips();
    const auto source = vips::VSource::new_from_file(file.c_str());
    const auto format = format_of(source);
    auto image =
        VImage::new_from_source(source, "", VImage::option()->set("fail_on", VIPS_FAIL_ON_ERROR));
    check_claims(format, image, std::filesystem::file_size(file));
    if (image.interpretation() == VIPS_INTERPRETATION_CMYK) {
        image = image.colourspace(VIPS_INTERPRETATION_sRGB);
    }
    image = image.autorot();
    std::size_t size = 0;
    const GlibMemory pixels(image.write_to_memory(&size), g_free);
    check_nothing_made_up();
    const auto* first = static_cast<const std::byte*>(pixels.get());
    return {{image.height(), image.width(), image.bands()},
            image.format() == VIPS_FORMAT_UCHAR ? DType::u8 : DType::u16,
            {first, first + size}};
} catch (const vips::VError&) {
    throw damaged();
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

std::string encode_image(ImageFormat format, const Array& array) try {
    start_vips();
    const auto size = [&](char letter) {
        return static_cast<int>(size_along(array.shape, letter));
    };
    const bool deep = array.dtype == DType::u16;
    const auto grey = deep ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_B_W;
    const auto colour = deep ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB;
    // libvips only reads the pixels, though its signature does not say so.
    const auto image =
        VImage::new_from_memory(const_cast<std::byte*>(array.data.data()), array.data.size(),
                                size('w'), size('h'), size('c'),
                                deep ? VIPS_FORMAT_USHORT : VIPS_FORMAT_UCHAR)
            .copy(VImage::option()->set("interpretation", size('c') < 3 ? grey : colour));
    void* buffer = nullptr;
    std::size_t length = 0;
    image.write_to_buffer(format == ImageFormat::png ? ".png" : ".jpg[Q=95]", &buffer, &length);
    const GlibMemory encoded(buffer, g_free);
    return {static_cast<const char*>(encoded.get()), length};
} catch (const vips::VError&) {
    throw std::runtime_error("the image could not be encoded: " + first_cause());
}

} // namespace demo
