#include "cli/files/codecs.hpp"
#include "cli/files/failure.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <memory>

// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

namespace cli {
namespace {

using Malloced = std::unique_ptr<unsigned char, decltype(&std::free)>;

/// Cameras write files with these, and no pixel is lost by them.
bool is_harmless(int warning) {
    return warning == JWRN_EXTRANEOUS_DATA || warning == JWRN_NOT_SEQUENTIAL ||
           warning == JWRN_JFIF_MAJOR || warning == JWRN_ADOBE_XFORM ||
           warning == JWRN_BOGUS_PROGRESSION || warning == JWRN_BOGUS_ICC;
}

/// A camera's stream may leave it out. A sequential Huffman decoder warns again if a pixel is
/// missing, and the other kinds would not.
bool only_lacks_end_marker(j_common_ptr warned) {
    if (warned->err->msg_code != JWRN_JPEG_EOF) {
        return false;
    }
    const auto& state = *reinterpret_cast<j_decompress_ptr>(warned);
    // A component has its table once its scan has begun.
    const auto has_begun = [](const jpeg_component_info& it) { return it.quant_table != nullptr; };
    return state.comp_info != nullptr && state.progressive_mode == 0 && state.arith_code == 0 &&
           std::all_of(state.comp_info, state.comp_info + state.num_components, has_begun);
}

/// One reading or writing, by the type of its state.
template <class State>
class Jpeg {
public:
    Jpeg() {
        state.err = jpeg_std_error(&errors_);
        state.client_data = &failure_;
        errors_.error_exit = [](j_common_ptr failed) {
            std::longjmp(*static_cast<std::jmp_buf*>(failed->client_data), 1);
        };
        errors_.emit_message = [](j_common_ptr warned, int level) {
            if (level < 0 && !is_harmless(warned->err->msg_code) &&
                !only_lacks_end_marker(warned)) {
                warned->err->error_exit(warned);
            }
        };
    }
    Jpeg(const Jpeg&) = delete;
    Jpeg& operator=(const Jpeg&) = delete;
    ~Jpeg() { jpeg_destroy(common()); }

    void attempt(const auto& calls) {
        if (completes(failure_, calls)) {
            return;
        }
        std::array<char, JMSG_LENGTH_MAX> text{};
        errors_.format_message(common(), text.data());
        const auto cause = std::string(" (") + text.data() + ")";
        switch (errors_.msg_code) {
        case JERR_OUT_OF_MEMORY: throw std::bad_alloc();
        case JERR_BAD_PRECISION:
        case JERR_SOF_UNSUPPORTED:
            throw BadInput("this kind of JPEG is not supported: save it with 8 bits" + cause);
        default: throw BadInput("it is cut short or damaged" + cause);
        }
    }

    State state{};

private:
    j_common_ptr common() { return reinterpret_cast<j_common_ptr>(&state); }

    jpeg_error_mgr errors_{};
    std::jmp_buf failure_{};
};

using Decompressor = Jpeg<jpeg_decompress_struct>;

std::string icc_profile_of(Decompressor& jpeg) {
    unsigned char* bytes = nullptr;
    unsigned size = 0;
    jpeg.attempt([&] { jpeg_read_icc_profile(&jpeg.state, &bytes, &size); });
    const Malloced owner(bytes, std::free);
    return {bytes, bytes + size};
}

std::string exif_of(const Decompressor& jpeg) {
    for (const auto* marker = jpeg.state.marker_list; marker != nullptr; marker = marker->next) {
        if (std::string data(marker->data, marker->data + marker->data_length);
            data.starts_with(exif_signature)) {
            return data;
        }
    }
    return {};
}

} // namespace

Decoded decode_jpeg(std::string_view file) {
    Decompressor jpeg;
    auto* state = &jpeg.state;
    jpeg.attempt([&] {
        jpeg_create_decompress(state);
        jpeg_mem_src(state, reinterpret_cast<const unsigned char*>(file.data()), file.size());
        for (const int marker : {JPEG_APP0 + 1, JPEG_APP0 + 2}) {
            jpeg_save_markers(state, marker, 0xffff);
        }
        jpeg_read_header(state, TRUE);
    });
    const std::int64_t height = state->image_height;
    const std::int64_t width = state->image_width;
    check_claim(height, width, state->num_components);
    Decoded decoded{{{{height, width, state->num_components}, fragpool::DType::u8, {}},
                     {icc_profile_of(jpeg), {}}},
                    exif_of(jpeg)};
    auto& pixels = decoded.picture.pixels;
    auto& colour = decoded.picture.colour;

    // Row by row, so that a header that lies costs no memory.
    const auto row_bytes = static_cast<std::size_t>(width * state->num_components);
    jpeg.attempt([&] { jpeg_start_decompress(state); });
    while (state->output_scanline < state->output_height) {
        pixels.data.resize(pixels.data.size() + row_bytes);
        auto* row = reinterpret_cast<JSAMPROW>(&pixels.data[pixels.data.size() - row_bytes]);
        jpeg.attempt([&] { jpeg_read_scanlines(state, &row, 1); });
    }
    if (state->out_color_space == JCS_CMYK) {
        pixels = {
            {height, width, 3}, pixels.dtype, srgb_from_cmyk(pixels.data, colour.icc_profile)};
        colour = {};
    }
    return decoded;
}

std::string encode_jpeg(const Picture& picture) {
    constexpr int quality = 95;
    const auto& pixels = picture.pixels;
    const bool is_grey = pixels.shape[2] == 1;
    const auto profile = as_icc_profile(picture.colour, is_grey);
    // libjpeg only reads the rows, though its signature does not say so.
    auto* row = reinterpret_cast<JSAMPROW>(const_cast<std::byte*>(pixels.data.data()));
    unsigned char* bytes = nullptr;
    unsigned long size = 0;
    Jpeg<jpeg_compress_struct> jpeg;
    auto* state = &jpeg.state;
    jpeg.attempt([&] {
        jpeg_create_compress(state);
        jpeg_mem_dest(state, &bytes, &size);
        state->image_height = static_cast<JDIMENSION>(pixels.shape[0]);
        state->image_width = static_cast<JDIMENSION>(pixels.shape[1]);
        state->input_components = is_grey ? 1 : 3;
        state->in_color_space = is_grey ? JCS_GRAYSCALE : JCS_RGB;
        jpeg_set_defaults(state);
        jpeg_set_quality(state, quality, TRUE);
        state->comp_info[0].h_samp_factor = state->comp_info[0].v_samp_factor = 1; // Full chroma.
        jpeg_start_compress(state, TRUE);
        if (!profile.empty()) {
            jpeg_write_icc_profile(state, reinterpret_cast<const JOCTET*>(profile.data()),
                                   static_cast<unsigned>(profile.size()));
        }
        for (; state->next_scanline < state->image_height;
             row += pixels.shape[1] * pixels.shape[2]) {
            jpeg_write_scanlines(state, &row, 1);
        }
        jpeg_finish_compress(state);
    });
    const Malloced owner(bytes, std::free);
    return {bytes, bytes + size};
}

} // namespace cli
