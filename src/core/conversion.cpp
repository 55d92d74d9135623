#include "core/conversion.hpp"

#include "core/checks.hpp"
#include "core/dtype.hpp"
#include "core/error.hpp"

#include <algorithm>
#include <cmath>

namespace fragpool {
namespace {

Result<Clamp> resolve_clamp(const Clamp& clamp, DType dtype) {
    if (is_float(dtype)) {
        return clamp;
    }
    const Clamp inward{static_cast<float>(nearest_in(dtype, std::ceil(clamp.lo))),
                       static_cast<float>(nearest_in(dtype, std::floor(clamp.hi)))};
    if (inward.lo > inward.hi) {
        return invalid(".clamp ", clamp.lo, ",", clamp.hi, " holds no ", dtype, " value");
    }
    return inward;
}

Result<glm::vec4> by_lane(std::string_view name, const Reals& values, std::int64_t channels,
                          float fallback) {
    glm::vec4 lanes(values.empty() ? fallback : values[0]);
    if (values.size() <= 1) {
        return lanes;
    }
    if (std::ssize(values) != channels || channels > 4) {
        return invalid(name, " ", values,
                       " needs one number, or one for each of up to 4 channels; ",
                       "the output has ", channels);
    }
    for (int lane = 0; lane < channels; ++lane) {
        lanes[lane] = values[static_cast<std::size_t>(lane)];
    }
    return lanes;
}

} // namespace

Result<Conversion> resolve_conversion(const PoolOptions& options, DType dtype,
                                      std::int64_t channels) {
    Conversion conversion{.empty =
                              nearest_in(dtype, options.empty.value_or(options.skip.value_or(0)))};
    const auto scale = TRY(by_lane(".scale", options.scale, channels, 1));
    const auto offset = TRY(by_lane(".offset", options.offset, channels, 0));
    if (scale != glm::vec4(1) || offset != glm::vec4(0)) {
        conversion.affine = {scale, offset};
    }
    if (is_bounded(options.clamp)) {
        conversion.clamp = TRY(resolve_clamp(options.clamp, dtype));
    }
    return conversion;
}

} // namespace fragpool
