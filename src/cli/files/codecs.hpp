#pragma once

#include "cli/files/image.hpp"

#include <csetjmp>

// PNG and JPEG, each decoded once, in memory, by the library that defines it.

namespace cli {

/// As it is stored: not yet upright.
struct Decoded {
    Picture picture;
    std::string exif; ///< From its signature, `Exif`, on. Empty if there is none.
};

inline constexpr std::string_view exif_signature{"Exif\0\0", 6};

Decoded decode_png(std::string_view file, Palette palette);
Decoded decode_jpeg(std::string_view file);

std::string encode_png(const Picture& picture);
std::string encode_jpeg(const Picture& picture);

/// Refuses a header that claims more elements than a tensor can have.
void check_claim(std::int64_t height, std::int64_t width, std::int64_t channels);

/// Both libraries report a failure by a long jump, so `calls` must own nothing. Returns false then.
template <class Calls>
bool completes(std::jmp_buf& failure, const Calls& calls) {
    if (setjmp(failure) != 0) {
        return false;
    }
    calls();
    return true;
}

} // namespace cli
