#include "cli/files/colour.hpp"

#include <lcms2.h>

#include <array>
#include <memory>

namespace cli {
namespace {

using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;

/// A PNG's fractions are big-endian words that count hundred-thousandths.
template <std::size_t Count>
std::array<double, Count> fractions_in(const Colour& colour, const char* name,
                                       std::array<double, Count> numbers) {
    const auto chunk = colour.png_chunks.find(name);
    if (chunk != colour.png_chunks.end() && chunk->second.size() == 4 * Count) {
        numbers = {};
        for (std::size_t i = 0; i < 4 * Count; ++i) {
            numbers[i / 4] =
                256 * numbers[i / 4] + static_cast<unsigned char>(chunk->second[i]) / 1e5;
        }
    }
    return numbers;
}

} // namespace

std::string as_icc_profile(const Colour& colour, bool is_grey) {
    const auto& chunks = colour.png_chunks;
    if (!colour.icc_profile.empty() || chunks.contains("sRGB") ||
        !(chunks.contains("gAMA") || chunks.contains("cHRM"))) {
        return colour.icc_profile;
    }
    // What is not stated is as in sRGB.
    const auto gamma = 1 / fractions_in<1>(colour, "gAMA", {1 / 2.2})[0];
    const auto xy =
        fractions_in<8>(colour, "cHRM", {0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06});
    const cmsCIExyY white{xy[0], xy[1], 1};
    const cmsCIExyYTRIPLE primaries{{xy[2], xy[3], 1}, {xy[4], xy[5], 1}, {xy[6], xy[7], 1}};
    const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> curve(
        cmsBuildGamma(nullptr, gamma), cmsFreeToneCurve);
    std::array curves{curve.get(), curve.get(), curve.get()};
    const Profile profile(is_grey ? cmsCreateGrayProfile(&white, curve.get())
                                  : cmsCreateRGBProfile(&white, &primaries, curves.data()),
                          cmsCloseProfile);
    cmsUInt32Number size = 0;
    if (!profile || cmsSaveProfileToMem(profile.get(), nullptr, &size) == 0) {
        return {};
    }
    std::string bytes(size, '\0');
    cmsSaveProfileToMem(profile.get(), bytes.data(), &size);
    return bytes;
}

std::vector<std::byte> srgb_from_cmyk(const std::vector<std::byte>& inks,
                                      const std::string& icc_profile) {
    const auto pixels = inks.size() / 4;
    std::vector<std::byte> rgb(3 * pixels);
    const Profile from(
        cmsOpenProfileFromMem(icc_profile.data(), static_cast<cmsUInt32Number>(icc_profile.size())),
        cmsCloseProfile);
    const Profile to(cmsCreate_sRGBProfile(), cmsCloseProfile);
    // A JPEG stores inks reversed: 255 is none.
    const std::unique_ptr<void, decltype(&cmsDeleteTransform)> transform(
        from ? cmsCreateTransform(from.get(), TYPE_CMYK_8_REV, to.get(), TYPE_RGB_8,
                                  INTENT_RELATIVE_COLORIMETRIC, 0)
             : nullptr,
        cmsDeleteTransform);
    if (transform) {
        cmsDoTransform(transform.get(), inks.data(), rgb.data(),
                       static_cast<cmsUInt32Number>(pixels));
        return rgb;
    }
    for (std::size_t i = 0; i < rgb.size(); ++i) {
        const auto ink = [&](std::size_t which) {
            return std::to_integer<int>(inks[i / 3 * 4 + which]);
        };
        rgb[i] = static_cast<std::byte>((ink(i % 3) * ink(3) + 127) / 255);
    }
    return rgb;
}

} // namespace cli
