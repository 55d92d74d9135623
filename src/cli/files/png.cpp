#include "cli/files/codecs.hpp"
#include "cli/files/failure.hpp"

#include <png.h>

#include <algorithm>
#include <array>
#include <span>

namespace cli {
namespace {

using fragpool::DType;

/// libpng hands these over unread, since it would drop one that disagrees with another.
constexpr std::string_view colour_chunks{"gAMA\0cHRM\0sRGB\0cICP\0", 20};

/// One reading or writing.
class Png {
public:
    enum class Use { read, write };

    explicit Png(Use use) : use_(use) {
        const auto fail = [](png_structp failed, const char* cause) {
            auto& self = *static_cast<Png*>(png_get_error_ptr(failed));
            std::string_view(cause).copy(self.cause_.data(), self.cause_.size() - 1);
            std::longjmp(self.failure_, 1);
        };
        const auto create = use == Use::read ? png_create_read_struct : png_create_write_struct;
        state = create(PNG_LIBPNG_VER_STRING, this, fail, [](png_structp, const char*) {});
        info = png_create_info_struct(state);
        if (info == nullptr) {
            destroy();
            throw std::bad_alloc();
        }
        png_set_keep_unknown_chunks(state, PNG_HANDLE_CHUNK_ALWAYS,
                                    reinterpret_cast<png_const_bytep>(colour_chunks.data()),
                                    colour_chunks.size() / 5);
    }
    Png(const Png&) = delete;
    Png& operator=(const Png&) = delete;
    ~Png() { destroy(); }

    void attempt(const auto& calls) {
        if (completes(failure_, calls)) {
            return;
        }
        if (use_ == Use::read) {
            throw BadInput(std::string("it is cut short or damaged (") + cause_.data() + ")");
        }
        throw std::runtime_error(std::string("the PNG could not be encoded: ") + cause_.data());
    }

    png_structp state;
    png_infop info;

private:
    void destroy() {
        use_ == Use::read ? png_destroy_read_struct(&state, &info, nullptr)
                          : png_destroy_write_struct(&state, &info);
    }

    Use use_;
    std::jmp_buf failure_{};
    std::array<char, 128> cause_{};
};

void take_bytes(png_structp state, png_bytep bytes, std::size_t count) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(state));
    if (count > rest.size()) {
        png_error(state, "the file ends early");
    }
    rest.remove_prefix(rest.copy(reinterpret_cast<char*>(bytes), count));
}

/// Writing only reads the rows, though libpng's signature does not say so.
std::vector<png_bytep> rows_of(const Array& pixels) {
    std::vector<png_bytep> rows(static_cast<std::size_t>(pixels.shape[0]));
    auto* first = reinterpret_cast<png_bytep>(const_cast<std::byte*>(pixels.data.data()));
    for (std::size_t y = 0; y < rows.size(); ++y) {
        rows[y] = first + y * (pixels.data.size() / rows.size());
    }
    return rows;
}

Colour colour_of(const Png& png) {
    Colour colour;
    png_charp name = nullptr;
    png_bytep profile = nullptr;
    png_uint_32 size = 0;
    if (png_get_iCCP(png.state, png.info, &name, nullptr, &profile, &size) != 0) {
        colour.icc_profile.assign(profile, profile + size);
    }
    png_unknown_chunkp chunks = nullptr;
    const auto count = png_get_unknown_chunks(png.state, png.info, &chunks);
    for (const auto& chunk : std::span(chunks, static_cast<std::size_t>(count))) {
        colour.png_chunks[{chunk.name, chunk.name + 4}].assign(chunk.data, chunk.data + chunk.size);
    }
    return colour;
}

void set_colour(const Png& png, const Colour& colour) {
    if (const auto& profile = colour.icc_profile; !profile.empty()) {
        png_set_iCCP(png.state, png.info, "ICC profile", PNG_COMPRESSION_TYPE_BASE,
                     reinterpret_cast<png_const_bytep>(profile.data()),
                     static_cast<png_uint_32>(profile.size()));
    }
    for (const auto& [name, data] : colour.png_chunks) {
        png_unknown_chunk chunk{{},
                                reinterpret_cast<png_bytep>(const_cast<char*>(data.data())),
                                data.size(),
                                PNG_HAVE_IHDR};
        std::copy(name.begin(), name.end(), chunk.name);
        png_set_unknown_chunks(png.state, png.info, &chunk, 1);
    }
}

} // namespace

Decoded decode_png(std::string_view file, Palette palette) {
    Png png(Png::Use::read);
    auto rest = file;
    png.attempt([&] {
        png_set_read_fn(png.state, &rest, take_bytes);
        png_set_user_limits(png.state, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
        png_read_info(png.state, png.info);
    });
    const std::int64_t height = png_get_image_height(png.state, png.info);
    const std::int64_t width = png_get_image_width(png.state, png.info);
    check_claim(height, width, png_get_channels(png.state, png.info));
    // Deflate shrinks by 1032 to 1 at most.
    if (png_get_rowbytes(png.state, png.info) * static_cast<std::size_t>(height) >
        1032 * file.size()) {
        throw BadInput("its header claims " + std::to_string(width) + "x" + std::to_string(height) +
                       " pixels, more than the file can hold");
    }
    const auto type = png_get_color_type(png.state, png.info);
    const bool as_indices = (palette != Palette::colours && type == PNG_COLOR_TYPE_PALETTE) ||
                            (palette == Palette::labels && type == PNG_COLOR_TYPE_GRAY);
    png.attempt([&] {
        as_indices ? png_set_packing(png.state) : png_set_expand(png.state);
        png_set_swap(png.state);
        png_set_interlace_handling(png.state);
        png_read_update_info(png.state, png.info);
    });
    const std::int64_t channels = png_get_channels(png.state, png.info);
    check_claim(height, width, channels);

    Decoded decoded;
    auto& [pixels, colour, is_indices] = decoded.picture;
    is_indices = as_indices;
    pixels = {{height, width, channels},
              png_get_bit_depth(png.state, png.info) == 16 ? DType::u16 : DType::u8,
              {}};
    pixels.data.resize(static_cast<std::size_t>(pixels.shape.elements()) * size_of(pixels.dtype));
    auto rows = rows_of(pixels);
    png.attempt([&] {
        png_read_image(png.state, rows.data());
        png_read_end(png.state, png.info);
    });
    colour = as_indices ? Colour{} : colour_of(png);
    png_bytep exif = nullptr;
    if (png_uint_32 size = 0; png_get_eXIf_1(png.state, png.info, &size, &exif) != 0) {
        decoded.exif.assign(exif_signature).append(exif, exif + size);
    }
    return decoded;
}

std::string encode_png(const Picture& picture) {
    constexpr std::array types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                               PNG_COLOR_TYPE_RGB_ALPHA};
    const auto& pixels = picture.pixels;
    const auto append = [](png_structp state, png_bytep bytes, std::size_t count) {
        static_cast<std::string*>(png_get_io_ptr(state))->append(bytes, bytes + count);
    };
    auto rows = rows_of(pixels);
    std::string file;
    Png png(Png::Use::write);
    png.attempt([&] {
        png_set_write_fn(png.state, &file, append, [](png_structp) {});
        png_set_benign_errors(png.state, 1); // Such as a profile that it knows to be a little off.
        png_set_IHDR(png.state, png.info, static_cast<png_uint_32>(pixels.shape[1]),
                     static_cast<png_uint_32>(pixels.shape[0]), pixels.dtype == DType::u16 ? 16 : 8,
                     types.at(static_cast<std::size_t>(pixels.shape[2] - 1)), PNG_INTERLACE_NONE,
                     PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        set_colour(png, picture.colour);
        png_set_rows(png.state, png.info, rows.data());
        png_write_png(png.state, png.info, PNG_TRANSFORM_SWAP_ENDIAN, nullptr);
    });
    return file;
}

} // namespace cli
