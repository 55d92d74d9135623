// Mostly the divisor: how much took part is known to the host, to the windows, to a table or to an
// accumulator.

#include "shader/reduce/finish.hpp"

#include "shader/access/conversion.hpp"
#include "shader/reduce/answers.hpp"
#include "shader/reduce/spans.hpp"

namespace fragpool::shader {
namespace {

/// Of an average, the sum of the real taps' weights. Of a sum, only whether that of their sizes is
/// 0.
Lines weigh_real_taps(const NamedSweep& sweep, Axis a) {
    return {fmt::format("ivec3 real = {};", sweep.span("o")),
            fmt::format("if (real.z == {}_taps) {{ return 1.0; }}", sweep.name),
            "float mass = 0.0;",
            fmt::format("for (int i = 0; i < real.z; ++i) {{ mass += abs(weight_{}({})); }}",
                        axis::letter(a), sweep.tap_at("nth(real, i)", "o")),
            "return mass;"};
}

/// The product over the axes of how many taps are real, or of what they weigh. Those whose windows
/// are all full share one uniform.
std::string real_in_windows(Builder& builder, const FinishForm& finish, bool weighs) {
    const auto& counted = finish.counted;
    builder.uniform("full_count", [](const Draw& draw) {
        return static_cast<int>(draw.reduce().finish->full_count());
    });
    builder.uniform("band_length", [](const Draw& draw) {
        return static_cast<int>(draw.reduce().finish->bands->step);
    });
    std::string product = weighs              ? "vec4(full_weight)"
                          : finish.full_count ? fmt::format("ivec4({})", *finish.full_count)
                                              : "ivec4(full_count)";
    for (const Axis a : axis::all) {
        if (counted[a]) {
            const NamedSweep sweep{fmt::format("count_{}", axis::letter(a)), *counted[a]};
            sweep.add_uniforms(builder, [a](const Draw& draw) {
                return plan::Sweep{*draw.reduce().finish->counted[a]};
            });
            const auto name = fmt::format("taps_on_{}", axis::letter(a));
            builder.function(weighs ? "float" : "int", name, "int o",
                             weighs ? weigh_real_taps(sweep, a)
                                    : Lines{fmt::format("return {}.z;", sweep.span("o"))});
            const auto in_band = [&](int lane) {
                return fmt::format("{}({} + {} * band_length)", name, own_coordinate(a), lane);
            };
            product += a == finish.band_axis
                           ? fmt::format(" * {}({}, {}, {}, {})", weighs ? "vec4" : "ivec4",
                                         in_band(0), in_band(1), in_band(2), in_band(3))
                           : fmt::format(" * {}({})", name, own_coordinate(a));
        }
    }
    return product;
}

/// How much took part in a cell, in GLSL.
struct Amount {
    std::string count{};      ///< An `ivec4`, if it is a whole number.
    std::string weight{};     ///< Otherwise a `vec4`.
    std::string is_nothing{}; ///< A `bvec4`, if it can be.
};

Amount amount_of(Builder& builder, Lines& body, const ReduceForm& reduce) {
    if (reduce.reduction.counts()) {
        return {};
    }
    if (reduce.members.size() > 1 && reduce.members.back().reduction.counts()) {
        const auto* none = "equal(total_count(), vec4(0.0))";
        return reduce.members.back().accumulator.is_exact_sum
                   ? Amount{.count = "low_word_count()", .is_nothing = none}
                   : Amount{.weight = "total_count()", .is_nothing = none};
    }
    const bool may_be_empty = reduce.admit.has_holes() || reduce.has_bin_table();
    switch (reduce.statistics.empty() ? reduce.accumulator().knows
                                      : plan::Accumulator::Knows::nothing) {
    case plan::Accumulator::Knows::count:
        return {.count = "counted()",
                .is_nothing = may_be_empty ? "equal(counted(), ivec4(0))" : ""};
    case plan::Accumulator::Knows::weight:
        return {.weight = "weighed()",
                .is_nothing = may_be_empty ? "equal(weighed(), vec4(0.0))" : ""};
    case plan::Accumulator::Knows::nothing: break;
    }
    if (reduce.admit.has_holes()) {
        return {.is_nothing = reduce.accumulator().tracks_position() ? "found_nothing()"
                                                                     : "not(is_finite(total()))"};
    }
    if (reduce.weight == Weight::table) {
        body.push_back(
            fmt::format("vec4 real_weight = {};", real_in_windows(builder, *reduce.finish, true)));
        return {.weight = "real_weight", .is_nothing = "equal(real_weight, vec4(0.0))"};
    }
    const auto* no_bin = "bvec4(min(length_of(h_bin), length_of(w_bin)) <= 0.0)";
    if (reduce.weight == Weight::area && !reduce.has_bin_table()) {
        builder.uniform("bin_area", [](const Draw& draw) {
            double area = 1;
            for (const auto& window : draw.reduce().finish->counted) {
                area *= window ? static_cast<double>(window->inputs) /
                                     static_cast<double>(window->outputs)
                               : 1;
            }
            return static_cast<float>(area);
        });
        return {.weight = "vec4(bin_area)"};
    }
    if (reduce.weight == Weight::area) {
        return {.weight = "vec4(length_of(h_bin) * length_of(w_bin))", .is_nothing = no_bin};
    }
    if (reduce.weight != Weight::none) {
        return {.weight = "vec4(1.0)", .is_nothing = "bvec4(samples_of(w_bin) == 0)"};
    }
    if (reduce.has_bin_table()) {
        return {.count = "ivec4(int(length_of(h_bin)) * int(length_of(w_bin)))",
                .is_nothing = no_bin};
    }
    return {.count = real_in_windows(builder, *reduce.finish, false)};
}

void add_empty(Builder& builder, DType dtype) {
    builder.uniform_in(dtype, "empty", [dtype](const Draw& draw) {
        const auto& settings = draw.settings();
        return glm::dvec4(nearest_in(dtype, settings.empty.value_or(settings.skip.value_or(0))));
    });
}

Unconverted result_of(const ReduceForm& reduce, DType dtype) {
    Unconverted result{"result", reduce.element, "x_channels", reduce.is_whole};
    if (reduce.is_whole && reduce.reduction.averages() && !is_float(dtype)) {
        result.rounded = !reduce.has_short_sums ? "round_quotient(result, low_word(), count)"
                         : codes_of(reduce.element).lowest < 0
                             ? "round_short_quotient(result, count)"
                             : "round_unsigned_quotient(result, count)";
    }
    return result;
}

} // namespace

void add_finish(Builder& builder, Lines& body, const Key& key) {
    const auto& reduce = key.reduce();
    if (reduce.binning) {
        body.emplace_back("write_y(total());");
        return;
    }
    if (reduce.digit && !reduce.digit->is_last) {
        body.emplace_back("write_y(longer_prefix());");
        return;
    }
    const auto amount = amount_of(builder, body, reduce);
    std::string divisor = "vec4(1.0)";
    if (reduce.reduction.divides && !amount.count.empty()) {
        body.push_back(fmt::format("ivec4 count = {};", amount.count));
        divisor = "vec4(count)";
    } else if (reduce.reduction.divides) {
        divisor = amount.weight;
    }
    const auto dtype = key.result().dtype;
    add_empty(builder, dtype);
    if (!reduce.statistics.empty()) {
        write_statistics(body, reduce, amount.is_nothing);
        return;
    }
    body.push_back(fmt::format("Values result = finish(total({}), {});",
                               reduce.accumulator().needs_count ? "count" : "", divisor));

    auto values = converted(builder, reduce.conversion, result_of(reduce, dtype), dtype);
    auto indices = NamedNumbering{"order", reduce.numbers_within_window}.indices("found()", "cell");
    if (!amount.is_nothing.empty()) {
        body.push_back(fmt::format("bvec4 is_empty = {};", amount.is_nothing));
        values = fmt::format("{}{}, empty, is_empty)", dtype == DType::i32 ? "pick(" : "select(",
                             values);
        indices = fmt::format("pick({}, ivec4(-1), is_empty)", indices);
    }
    body.push_back(
        fmt::format("write_y({});", reduce.finish->gives_only_indices ? indices : values));
    if (key.outputs.size() > 1) {
        body.push_back(fmt::format("write_y2({});", indices));
    }
}

} // namespace fragpool::shader
