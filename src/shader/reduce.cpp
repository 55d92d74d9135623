#include "shader/reduce.hpp"

#include "core/arithmetic.hpp"
#include "core/dtype.hpp"
#include "core/text.hpp"
#include "shader/accessors.hpp"
#include "shader/spans.hpp"
#include "shader/taps.hpp"

#include <algorithm>

namespace fragpool::shader {
namespace {

void add_arithmetic(Builder& builder, const ReduceForm& reduce) {
    builder.flag("NAN_WINS", reduce.nan_wins);
    builder.flag("TIES_LAST", reduce.ties == Ties::last);
    builder.uniform("p", [](const Call& call) {
        return glm::vec2(call.reduce().arithmetic.p, 1 / call.reduce().arithmetic.p);
    });
    NamedNumbering{"order", false}.add_uniforms(builder, &plan::Arithmetic::numbering);
    NamedNumbering{"match", false}.add_uniforms(builder, &plan::Arithmetic::matching);

    builder.include(reduce.long_products ? "products/long.glsl" : "products/short.glsl");
    builder.include("window.glsl");
    builder.include("numbering.glsl");
    builder.include("admit.glsl");
    builder.include("finishing.glsl");
    builder.include(cat("reductions/", reduce.reduction->name, ".glsl"));
    builder.include(cat("accumulators/", reduce.accumulator->name, ".glsl"));
}

/// Axes whose windows are all full share one uniform.
std::string add_count(Builder& builder, const FinishForm& finish) {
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

/// Leaves the reduction of all four lanes in each.
void merge_lanes(std::vector<std::string>& body, const plan::Accumulator& accumulator) {
    for (const auto* rotation : {".yzwx, ", ".zwxy, "}) {
        std::string words;
        for (const auto& word : accumulator.words) {
            words += cat(word.expression, rotation);
        }
        body.push_back(cat("merge(", words, "ALL);"));
    }
}

void finish(Builder& builder, std::vector<std::string>& body, const Key& key,
            const ReduceForm& reduce) {
    if (const auto& channels = reduce.sources.front().sweeps[axis::c];
        channels && !channels->transposed) {
        merge_lanes(body, *reduce.accumulator);
    }
    std::string result = "finish(total(), vec4(1.0))";
    if (reduce.reduction->divides) {
        body.push_back(cat("ivec4 count = ", add_count(builder, *reduce.finish), ";"));
        result = "finish(total(), vec4(count))";
    }
    if (reduce.reduction->averages() && !is_float(key.outputs.front().dtype)) {
        result = reduce.finish->short_sums ? cat("round_short_quotient(", result, ", count)")
                                           : cat("round_quotient(", result, ", low_word(), count)");
    }
    const bool gives_i32 = key.outputs.front().dtype == DType::i32;
    if (reduce.whole && !gives_i32) {
        result = cat("vec4(", result, ")");
    }
    if (reduce.finish->clamps && gives_i32) {
        builder.uniform("limits", [](const Call& call) {
            const auto& clamp = *call.reduce().finish->clamp;
            return glm::ivec2(std::min<double>(clamp.lo, count_limit),
                              std::min<double>(clamp.hi, count_limit));
        });
        result = cat("clamp(", result, ", limits.x, limits.y)");
    } else if (reduce.finish->clamps) {
        builder.uniform("limits", [](const Call& call) {
            const auto& clamp = *call.reduce().finish->clamp;
            return glm::vec2(clamp.lo, clamp.hi);
        });
        result = cat("clamp_numbers(", result, ", limits)");
    }
    body.push_back(cat("write_y(", result, ");"));
    if (key.outputs.size() > 1) {
        const NamedNumbering order{"order", reduce.numbers_within_window};
        body.push_back(cat("write_y2(", order.indices("found()", "cell"), ");"));
    }
}

/// Rounding each code of each tap would cost a desktop GPU more than the fetch.
bool may_skim(const Key& key, const ReduceForm& reduce) {
    const auto is_bytes = [](const Structure& input) {
        return input.format.component == Component::unorm8;
    };
    const bool sums = reduce.accumulator == &plan::accumulators::codes && !key.quirks.coarse_unorm;
    return std::any_of(key.inputs.begin(), key.inputs.end(), is_bytes) &&
           (sums ||
            (reduce.accumulator == &plan::accumulators::plain && reduce.reduction->selects()));
}

} // namespace

std::string add_kernel(Builder& builder, const Key& key, const ReduceForm& reduce) {
    std::vector<std::string> inputs;
    for (std::size_t source = 0; source < reduce.sources.size(); ++source) {
        const auto names = inputs_of(reduce, source);
        inputs.insert(inputs.end(), names.begin(), names.end());
    }
    const auto outputs = numbered_names("y", key.outputs.size());
    add_arithmetic(builder, reduce);
    add_accessors(builder, key, inputs, outputs);

    const bool skims = may_skim(key, reduce);
    std::vector<std::string> body{"clear();"};
    for (std::size_t source = 0; source < reduce.sources.size(); ++source) {
        add_taps(builder, body, reduce, source, skims);
    }
    if (reduce.sources.front().gathers) {
        builder.require_es31();
        merge_lanes(body, *reduce.accumulator);
    }
    // A normalised store rounds by itself.
    if (skims && (!reduce.reduction->selects() || !key.outputs.front().is_normalised())) {
        body.emplace_back("value = roundEven(value);");
    }
    if (reduce.finish) {
        finish(builder, body, key, reduce);
    } else {
        for (std::size_t i = 0; i < outputs.size(); ++i) {
            body.push_back(
                cat("write_", outputs[i], "(", reduce.accumulator->words[i].expression, ");"));
        }
    }
    builder.function("void", "kernel", "", body);
    add_main(builder, key, outputs.front());
    return cat(reduce.reduction->name, " (", reduce.accumulator->name, ")");
}

} // namespace fragpool::shader
