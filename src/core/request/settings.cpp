#include "core/request/settings.hpp"

#include "core/error.hpp"
#include "core/tensor/dtype.hpp"
#include "core/tensor/shape.hpp"

#include <cmath>

namespace fragpool {

Result<void> check_conversion(const PoolOptions& options, const TensorType& output) {
    const auto channels = extent_of(output.shape)[axis::c];
    for (const auto& [name, values] : {std::pair{"scale", &options.scale},
                                       {"offset", &options.offset},
                                       {"fill", &options.fill}}) {
        if (values->size() > 1 && (std::ssize(*values) != channels || channels > 4)) {
            return invalid(
                "{} needs one number, or one for each of up to 4 channels; the output has {}",
                spell(name, *values), channels);
        }
        if (values != &options.fill && !values->empty() && output.dtype == DType::i32 &&
            !is_unscaled(options)) {
            return invalid("{} conflicts with an i32 result: give another {}", spell(name),
                           spell("out_dtype"));
        }
    }
    if (const auto codes = clamp_for(options.clamp, output.dtype); codes.lo > codes.hi) {
        return invalid("{} holds no {} value",
                       spell("clamp", Reals{options.clamp.lo, options.clamp.hi}), output.dtype);
    }
    return {};
}

Result<void> check_small_scale(const PoolOptions& options, DType result) {
    const auto& scale = options.scale;
    const auto is_small = [](float factor) { return std::abs(factor) < 1.0F / 16; };
    if (!options.out_dtype && !is_float(result) && !scale.empty() && all_of(scale, is_small)) {
        return invalid("{} would leave few codes of a {} result: give {}, or {} if that is meant",
                       spell("scale", scale), result, spell("out_dtype", DType::f32),
                       spell("out_dtype", result));
    }
    return {};
}

glm::vec4 by_lane(const Reals& values, float otherwise) {
    glm::vec4 lanes(values.empty() ? otherwise : values[0]);
    for (std::size_t lane = 1; lane < std::min<std::size_t>(values.size(), 4); ++lane) {
        lanes[static_cast<int>(lane)] = values[lane];
    }
    return lanes;
}

glm::dvec4 fill_for(const PoolOptions& options, DType dtype) {
    glm::dvec4 lanes = by_lane(options.fill, 0);
    for (int lane = 0; lane < 4; ++lane) {
        lanes[lane] = nearest_in(dtype, lanes[lane]);
    }
    return lanes;
}

glm::vec2 box_scale_of(const PoolOptions& options) {
    const auto& scale = options.box_scale;
    return scale.empty() ? glm::vec2(1) : glm::vec2(scale[scale.size() - 1], scale[0]);
}

bool is_unscaled(const PoolOptions& options) {
    return by_lane(options.scale, 1) == glm::vec4(1) && by_lane(options.offset, 0) == glm::vec4(0);
}

Clamp clamp_for(const Clamp& clamp, DType dtype) {
    return is_float(dtype) ? clamp
                           : Clamp{static_cast<float>(nearest_in(dtype, std::ceil(clamp.lo))),
                                   static_cast<float>(nearest_in(dtype, std::floor(clamp.hi)))};
}

} // namespace fragpool
