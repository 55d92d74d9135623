// Each step is in the text only if the conversion has it, and its numbers are uniforms.

#include "shader/access/conversion.hpp"

#include "core/arithmetic.hpp"

namespace fragpool::shader {

std::string rounded_for(DType dtype, const std::string& values) {
    if (is_float(dtype)) {
        return values;
    }
    const auto* rounding = codes_of(dtype).lowest < 0 ? "round_away(" : "round_unsigned(";
    return fmt::format("{}{})", dtype == DType::i32 ? "to_i32(" : rounding, values);
}

std::string converted(Builder& builder, const Conversion& conversion, const Unconverted& from,
                      DType dtype, std::optional<std::size_t> map) {
    const auto uniform = [&](std::string_view name, auto get) {
        auto own = map ? fmt::format("map{}_{}", *map + 1, name) : std::string(name);
        builder.uniform(own, [=](const Draw& draw) { return get(draw.settings(map)); });
        return own;
    };
    const auto& [scales, starts_unscaled, clamps, unpremultiplies] = conversion;
    if (dtype == DType::i32) {
        const auto limits = uniform("limits", [](const Settings& settings) {
            const auto [lo, hi] = settings.clamp_for(DType::i32);
            return glm::ivec2(std::min<double>(lo, count_limit), std::min<double>(hi, count_limit));
        });
        return clamps ? fmt::format("clamp({0}, {1}.x, {1}.y)", from.values, limits) : from.values;
    }
    const auto scale = uniform("scale", [](const Settings& it) { return by_lane(it.scale, 1); });
    const auto offset = uniform("offset", [](const Settings& it) { return by_lane(it.offset, 0); });
    const auto unscaled =
        uniform("unscaled", [](const Settings& it) { return it.is_unscaled() ? 1 : 0; });
    const auto limits = uniform("limits", [dtype](const Settings& settings) {
        const auto [lo, hi] = settings.clamp_for(dtype);
        return glm::vec2(lo, hi);
    });

    auto values = from.dtype == DType::i32 ? fmt::format("vec4({})", from.values) : from.values;
    if (unpremultiplies) {
        values = fmt::format("unpremultiplied({}, {})", values, from.channels);
    }
    if (scales) {
        values = fmt::format("{} * {} + {}", values, scale, offset);
    }
    if (!from.rounded.empty() && (!scales || starts_unscaled)) {
        values = scales ? fmt::format("select({}, {}, bvec4({}))", values, from.rounded, unscaled)
                        : from.rounded;
    }
    if (clamps) {
        values = fmt::format("clamp_numbers({}, {})", values, limits);
    }
    return from.is_whole && !scales ? values : rounded_for(dtype, values);
}

} // namespace fragpool::shader
