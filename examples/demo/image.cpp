#include "image.hpp"

#include "failure.hpp"
#include "jpeg_check.hpp"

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

[[noreturn]] void fail_to_decode() {
    if (first_cause().find("out of memory") != std::string::npos) {
        throw std::bad_alloc();
    }
    throw BadInput("it is cut short or damaged (" + first_cause() + ")");
}

/// By the loader's name, since libvips would give a phone's UltraHDR JPEG to another.
ImageFormat format_of(const vips::VSource& source) {
    if (vips_foreign_is_a_source("pngload_source", source.get_source()) != 0) {
        return ImageFormat::png;
    }
    if (vips_foreign_is_a_source("jpegload_source", source.get_source()) != 0) {
        return ImageFormat::jpeg;
    }
    throw BadInput("it is not a PNG or a JPEG, nor a .npy file");
}

std::int64_t size_along(const fragpool::Shape& shape, char letter) {
    const auto axis = name_of(shape.layout()).find(letter);
    return axis == std::string_view::npos ? 1 : shape[axis];
}

void check_claims(ImageFormat format, const VImage& image, std::size_t file_size) {
    // A PNG's pixel takes at least a bit, which deflate shrinks by 1032 to 1 at most.
    constexpr std::size_t most_pixels_per_byte = std::size_t{1032} * 8;
    const auto pixels = std::int64_t{image.width()} * image.height();
    const auto claim = "its header claims " + std::to_string(image.width()) + "x" +
                       std::to_string(image.height()) + " pixels, ";
    if (pixels * image.bands() > max_elements) {
        throw BadInput(claim + "over the limit of " + std::to_string(max_elements) + " elements");
    }
    if (format == ImageFormat::png &&
        static_cast<std::size_t>(pixels) > file_size * most_pixels_per_byte) {
        throw BadInput(claim + "more than the file can hold");
    }
}

} // namespace

bool is_animated_png(std::string_view file) {
    // The chunk that says so is 8 bytes long, and comes before the pixels.
    return file.starts_with("\x89PNG") &&
           file.substr(0, file.find("IDAT")).find(std::string_view("\0\0\0\bacTL", 8)) !=
               std::string_view::npos;
}

Array read_image(std::string_view file) try {
    start_vips();
    const auto source =
        vips::VSource::new_from_memory(file.empty() ? "" : file.data(), file.size());
    const auto format = format_of(source);
    auto* const strictly = VImage::option()->set("fail_on", VIPS_FAIL_ON_ERROR);
    auto image = format == ImageFormat::png ? VImage::pngload_source(source, strictly)
                                            : VImage::jpegload_source(source, strictly);
    check_claims(format, image, file.size());
    if (format == ImageFormat::jpeg) {
        check_jpeg(file);
    }
    if (image.interpretation() == VIPS_INTERPRETATION_CMYK) {
        image = image.colourspace(VIPS_INTERPRETATION_sRGB);
    }
    image = image.autorot();
    std::size_t size = 0;
    const GlibMemory pixels(image.write_to_memory(&size), g_free);
    // Where a decoder fails in the last rows, libvips paints them black and only warns.
    if (std::string_view(vips_error_buffer()).find("error in tile") != std::string_view::npos) {
        fail_to_decode();
    }
    const auto* first = static_cast<const std::byte*>(pixels.get());
    return {{image.height(), image.width(), image.bands()},
            image.format() == VIPS_FORMAT_UCHAR ? DType::u8 : DType::u16,
            {first, first + size}};
} catch (const vips::VError&) {
    fail_to_decode();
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
