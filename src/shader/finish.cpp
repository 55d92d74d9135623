#include "shader/finish.hpp"

#include "core/arithmetic.hpp"
#include "core/text.hpp"
#include "shader/spans.hpp"

#include <algorithm>

namespace fragpool::shader {
namespace {

/// Axes whose windows are all full share one uniform.
std::string count_in_windows(Builder& builder, const FinishForm& finish) {
    const auto& counted = finish.counted;
    builder.uniform("full_count", [](const Call& call) {
        std::int64_t count = 1;
        for (const auto& window : call.reduce().finish->counted) {
            count *= window && window->is_always_full() ? window->taps : 1;
        }
        return static_cast<int>(count);
    });
    builder.uniform("band_length", [](const Call& call) {
        return static_cast<int>(call.reduce().finish->bands->step);
    });
    std::string count = "ivec4(full_count)";
    for (const Axis a : axis::all) {
        if (counted[a]) {
            const NamedSweep sweep{cat("count_", axis::letter(a)), *counted[a]};
            sweep.add_uniforms(builder, [a](const Call& call) {
                return plan::Sweep{*call.reduce().finish->counted[a]};
            });
            const auto name = cat("taps_on_", axis::letter(a));
            builder.function("int", name, "int o", {cat("return ", sweep.span("o"), ".z;")});
            const auto in_band = [&](int lane) {
                return cat(name, "(", own_coordinate(a), " + ", lane, " * band_length)");
            };
            count += a == finish.band_axis ? cat(" * ivec4(", in_band(0), ", ", in_band(1), ", ",
                                                 in_band(2), ", ", in_band(3), ")")
                                           : cat(" * ", name, "(", own_coordinate(a), ")");
        }
    }
    return count;
}

/// How much took part in a cell, in GLSL.
struct Amount {
    std::string count{};      ///< An `ivec4`, if it is a whole number.
    std::string weight{};     ///< Otherwise a `vec4`.
    std::string is_nothing{}; ///< A `bvec4`, if it can be.
};

Amount amount_of(Builder& builder, const ReduceForm& reduce) {
    if (reduce.reduction->kind == ReductionTraits::Kind::counts) {
        return {};
    }
    const bool may_be_empty = reduce.has_holes || reduce.is_listed();
    switch ((reduce.tally != nullptr ? reduce.tally : reduce.accumulator)->knows) {
    case plan::Accumulator::Knows::count:
        return {.count = "counted()",
                .is_nothing = may_be_empty ? "equal(counted(), ivec4(0))" : ""};
    case plan::Accumulator::Knows::weight:
        return {.weight = "weighed()",
                .is_nothing = may_be_empty ? "equal(weighed(), vec4(0.0))" : ""};
    case plan::Accumulator::Knows::nothing: break;
    }
    if (reduce.has_holes) {
        return {.is_nothing = reduce.accumulator->tracks_position ? "found_nothing()"
                                                                  : "not(is_finite(total()))"};
    }
    const auto* no_bin = "bvec4(min(length_of(h_bin), length_of(w_bin)) <= 0.0)";
    if (reduce.fractions == Fractions::area && !reduce.is_listed()) {
        builder.uniform("bin_area", [](const Call& call) {
            double area = 1;
            for (const auto& window : call.reduce().finish->counted) {
                area *= window ? static_cast<double>(window->inputs) /
                                     static_cast<double>(window->outputs)
                               : 1;
            }
            return static_cast<float>(area);
        });
        return {.weight = "vec4(bin_area)"};
    }
    if (reduce.fractions == Fractions::area) {
        return {.weight = "vec4(length_of(h_bin) * length_of(w_bin))", .is_nothing = no_bin};
    }
    if (reduce.fractions != Fractions::none) {
        return {.weight = "vec4(1.0)", .is_nothing = "bvec4(samples_of(w_bin) == 0)"};
    }
    if (reduce.is_listed()) {
        return {.count = "ivec4(int(length_of(h_bin)) * int(length_of(w_bin)))",
                .is_nothing = no_bin};
    }
    return {.count = count_in_windows(builder, *reduce.finish)};
}

const Conversion& conversion_of(const Call& call) {
    return call.reduce().finish->conversion;
}

std::string converted_as_i32(Builder& builder, const FinishForm& finish,
                             const std::string& result) {
    builder.uniform("limits", [](const Call& call) {
        const auto& clamp = *conversion_of(call).clamp;
        return glm::ivec2(std::min<double>(clamp.lo, count_limit),
                          std::min<double>(clamp.hi, count_limit));
    });
    builder.uniform("empty", [](const Call& call) {
        return glm::ivec4(static_cast<int>(conversion_of(call).empty));
    });
    return finish.clamps ? cat("clamp(", result, ", limits.x, limits.y)") : result;
}

std::string converted(Builder& builder, const Key& key, std::string result) {
    const auto& reduce = std::get<ReduceForm>(key.kernel);
    const auto dtype = key.outputs.front().dtype;
    builder.uniform("scale", [](const Call& call) { return conversion_of(call).affine->scale; });
    builder.uniform("offset", [](const Call& call) { return conversion_of(call).affine->offset; });
    builder.uniform("limits", [](const Call& call) {
        const auto& clamp = *conversion_of(call).clamp;
        return glm::vec2(clamp.lo, clamp.hi);
    });
    builder.uniform("empty", [](const Call& call) {
        return glm::vec4(static_cast<float>(conversion_of(call).empty));
    });

    const auto& finish = *reduce.finish;
    const bool adds_codes = reduce.accumulator == &plan::accumulators::codes ||
                            reduce.accumulator == &plan::accumulators::wide;
    const bool is_exact =
        !finish.scales &&
        (adds_codes ||
         ((reduce.reduction->selects() || reduce.reduction->ranks()) && !reduce.nan_wins));
    if (reduce.whole) {
        result = cat("vec4(", result, ")");
    }
    if (finish.scales) {
        result += " * scale + offset";
    }
    if (is_exact && reduce.reduction->averages() && !is_float(dtype)) {
        result = finish.short_sums ? cat("round_short_quotient(", result, ", count)")
                                   : cat("round_quotient(", result, ", low_word(), count)");
    }
    if (finish.clamps) {
        result = cat("clamp_numbers(", result, ", limits)");
    }
    return is_exact ? result : rounded_for(dtype, result);
}

} // namespace

std::string rounded_for(DType dtype, const std::string& values) {
    if (is_float(dtype)) {
        return values;
    }
    const auto* rounding = codes_of(dtype).lowest < 0 ? "round_away(" : "round_unsigned(";
    return cat(dtype == DType::i32 ? "to_i32(" : rounding, values, ")");
}

void add_finish(Builder& builder, std::vector<std::string>& body, const Key& key) {
    const auto& reduce = std::get<ReduceForm>(key.kernel);
    if (reduce.finish->narrows) {
        body.emplace_back("write_y(longer_prefix());");
        return;
    }
    const auto amount = amount_of(builder, reduce);
    std::string divisor = "vec4(1.0)";
    if (reduce.reduction->divides && !amount.count.empty()) {
        body.push_back(cat("ivec4 count = ", amount.count, ";"));
        divisor = "vec4(count)";
    } else if (reduce.reduction->divides) {
        divisor = amount.weight;
    }

    const auto dtype = key.outputs.front().dtype;
    auto values = cat("finish(total(), ", divisor, ")");
    values = dtype == DType::i32 ? converted_as_i32(builder, *reduce.finish, values)
                                 : converted(builder, key, values);
    auto indices = NamedNumbering{"order", reduce.numbers_within_window}.indices("found()", "cell");
    if (!amount.is_nothing.empty()) {
        body.push_back(cat("bvec4 is_empty = ", amount.is_nothing, ";"));
        values = cat(dtype == DType::i32 ? "pick(" : "select(", values, ", empty, is_empty)");
        indices = cat("pick(", indices, ", ivec4(-1), is_empty)");
    }
    body.push_back(cat("write_y(", values, ");"));
    if (key.outputs.size() > 1) {
        body.push_back(cat("write_y2(", indices, ");"));
    }
}

} // namespace fragpool::shader
