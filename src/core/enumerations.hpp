// Each enumeration that an option can hold, described once for all languages.

#pragma once

#include <fragpool/answers.hpp>
#include <fragpool/backend_options.hpp>
#include <fragpool/options.hpp>
#include <fragpool/warp.hpp>
#include <fragpool/yuv.hpp>

#include <array>
#include <string_view>

namespace fragpool {

struct Enumeration {
    std::string_view type;
    std::string_view c_prefix;              ///< Its constants are `FRAGPOOL_<prefix>_<NAME>`.
    std::array<std::string_view, 16> names; ///< In the order of the enumerators, and then empty.
    int first_in_c = 0;                     ///< 1 where C keeps 0 for the default.

    /// Empty for a number outside the enumeration.
    constexpr std::string_view operator[](auto value) const {
        const auto number = static_cast<std::size_t>(value);
        return number < names.size() ? names[number] : "";
    }
};

template <class Enum>
inline constexpr Enumeration enumeration{};

// clang-format off
template <> inline constexpr Enumeration enumeration<Antialias>{
    "Antialias", "ANTIALIAS", {"none", "linear", "cubic"}};
template <> inline constexpr Enumeration enumeration<Border>{
    "Border", "BORDER", {"none", "edge", "reflect", "symmetric", "wrap", "constant"}};
template <> inline constexpr Enumeration enumeration<Dispatch>{
    "Dispatch", "DISPATCH", {"automatic", "fragment", "compute"}};
template <> inline constexpr Enumeration enumeration<DType>{
    "DType", "DTYPE", {"f32", "f16", "u8", "i8", "u16", "i16", "i32"}, 1};
template <> inline constexpr Enumeration enumeration<Fit>{
    "Fit", "FIT", {"stretch", "contain", "cover", "letterbox"}};
template <> inline constexpr Enumeration enumeration<IndexKind>{
    "IndexKind", "INDEX", {"plane", "image", "batch", "nchw", "window"}, 1};
template <> inline constexpr Enumeration enumeration<Layout>{
    "Layout", "LAYOUT", {"hw", "hwc", "chw", "nc", "nw", "nwc", "ncw", "nhwc", "nchw", "ndhwc",
                         "ncdhw", "w", "nhw"}, 1};
template <> inline constexpr Enumeration enumeration<Padding::Mode>{
    "Padding", "PAD", {"given", "same", "same_lower"}};
template <> inline constexpr Enumeration enumeration<Plateau>{
    "Plateau", "PLATEAU", {"all", "first"}};
template <> inline constexpr Enumeration enumeration<Reduction>{
    "Reduction", "REDUCTION", {"avg", "max", "min", "sum", "rms", "lp", "count", "var", "std",
                               "median", "percentile", "custom"}};
template <> inline constexpr Enumeration enumeration<Rounding>{
    "Rounding", "ROUNDING", {"floor", "ceil", "round"}};
template <> inline constexpr Enumeration enumeration<Sampling>{
    "Sampling", "SAMPLING", {"cells", "rounded", "area", "bilinear", "bilinear_legacy"}};
template <> inline constexpr Enumeration enumeration<Ties>{
    "Ties", "TIES", {"first", "last"}};
template <> inline constexpr Enumeration enumeration<Weigh>{
    "Weigh", "WEIGH", {"flat", "value"}};
template <> inline constexpr Enumeration enumeration<Weighting>{
    "Weighting", "WEIGHTING", {"none", "mask", "weights", "alpha"}};
template <> inline constexpr Enumeration enumeration<YuvFormat>{
    "YuvFormat", "YUV", {"nv12", "nv21", "i420", "yv12", "yuyv", "uyvy"}};
template <> inline constexpr Enumeration enumeration<YuvMatrix>{
    "YuvMatrix", "YUV_MATRIX", {"bt601", "bt709", "bt2020"}};
template <> inline constexpr Enumeration enumeration<YuvRange>{
    "YuvRange", "YUV_RANGE", {"automatic", "limited", "full"}};
// clang-format on

} // namespace fragpool
