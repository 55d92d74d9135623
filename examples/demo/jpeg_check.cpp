#include "jpeg_check.hpp"

#include "failure.hpp"

#include <array>
#include <csetjmp>
#include <cstdio>

// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

// libvips can fail on every warning of libjpeg's or on none, and shows only the first. Cameras
// write harmless ones, so libjpeg itself is asked.

namespace demo {
namespace {

struct Decoder {
    jpeg_decompress_struct state{};
    jpeg_error_mgr errors{};
    std::jmp_buf failed{};
};

void give_up(j_common_ptr state) {
    std::longjmp(static_cast<Decoder*>(state->client_data)->failed, 1);
}

void give_up_on_loss(j_common_ptr state, int level) {
    const int code = state->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_NOT_SEQUENTIAL &&
        code != JWRN_JFIF_MAJOR && code != JWRN_ADOBE_XFORM && code != JWRN_BOGUS_PROGRESSION) {
        give_up(state);
    }
}

bool decodes(Decoder& decoder, std::string_view file) {
    auto* state = &decoder.state;
    if (setjmp(decoder.failed) != 0) {
        return false;
    }
    jpeg_create_decompress(state);
    jpeg_mem_src(state, reinterpret_cast<const unsigned char*>(file.data()), file.size());
    jpeg_read_header(state, TRUE);
    state->scale_denom = 8;
    jpeg_start_decompress(state);
    auto* row = state->mem->alloc_sarray(
        reinterpret_cast<j_common_ptr>(state), JPOOL_IMAGE,
        state->output_width * static_cast<JDIMENSION>(state->output_components), 1);
    while (state->output_scanline < state->output_height) {
        jpeg_read_scanlines(state, row, 1);
    }
    return true;
}

} // namespace

void check_jpeg(std::string_view file) {
    Decoder decoder;
    decoder.state.err = jpeg_std_error(&decoder.errors);
    decoder.state.client_data = &decoder;
    decoder.errors.error_exit = give_up;
    decoder.errors.emit_message = give_up_on_loss;
    const bool is_whole = decodes(decoder, file);
    std::array<char, JMSG_LENGTH_MAX> cause{};
    decoder.errors.format_message(reinterpret_cast<j_common_ptr>(&decoder.state), cause.data());
    jpeg_destroy_decompress(&decoder.state);
    if (!is_whole) {
        throw BadInput("it is cut short or damaged (" + std::string(cause.data()) + ")");
    }
}

} // namespace demo
