#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

namespace cli {

/// What a picture says about the meaning of its codes.
struct Colour {
    std::string icc_profile;
    /// A PNG's `gAMA`, `cHRM`, `sRGB` and `cICP`, by name and as they were stored.
    std::map<std::string, std::string> png_chunks;
};

/// For a format that knows only profiles: the picture's own, or one made from its gamma and
/// primaries. Empty if it says nothing, or sRGB.
std::string as_icc_profile(const Colour& colour, bool is_grey);

/// Converts pixels of four inks to sRGB, through the profile if it is one for inks.
std::vector<std::byte> srgb_from_cmyk(const std::vector<std::byte>& inks,
                                      const std::string& icc_profile);

} // namespace cli
