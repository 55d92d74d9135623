// Their uniforms and macros, and the finish of a summary.

#include "shader/reduce/answers.hpp"

#include "core/arithmetic.hpp"

#include "shader/reduce/tap.hpp"

#include <algorithm>
#include <cmath>

namespace fragpool::shader {
namespace {

std::array<double, 2> range_in(const Draw& draw) {
    return draw.settings().range_for(draw.reduce().method.element);
}

int bins_in(const Draw& draw) {
    return static_cast<int>(draw.reduce().method.bins);
}

void add_counting(Builder& builder, const ReduceForm& reduce) {
    // A later pass unpacks the counters of the one before.
    const auto& earlier = reduce.sources.front().members;
    builder.macro(
        "COUNTER_BITS",
        std::to_string(
            (earlier.empty() ? reduce.members : earlier).front().accumulator.counter_bits));
    builder.macro("BIN_OF", reduce.binning == Binning::bytes ? "bin_of_byte"
                            : is_float(reduce.element)       ? "bin_of_real"
                                                             : "bin_of_code");
    builder.uniform("bin_count", bins_in);
    builder.uniform("bin_range", [](const Draw& draw) {
        return glm::vec2(range_in(draw)[0], range_in(draw)[1]);
    });
    builder.uniform("range_scale", [](const Draw& draw) {
        const auto [low, high] = range_in(draw);
        const double unit = std::ldexp(1.0, std::clamp(-std::ilogb(high - low), -126, 126));
        return glm::vec4(unit, low * unit, (high - low) * unit,
                         bins_in(draw) / ((high - low) * unit));
    });
    builder.uniform("whole_range", [](const Draw& draw) {
        const auto [low, high] = range_in(draw);
        // Only between whole ends are integers counted exactly.
        if (low != std::floor(low) || high != std::floor(high) || std::max(-low, high) > 0x1p31) {
            return glm::ivec4(0);
        }
        return glm::ivec4(low, std::min<double>(high, count_limit),
                          static_cast<std::uint32_t>(std::llround(high - low)), 1);
    });
}

void add_locating(Builder& builder, const ReduceForm& reduce) {
    builder.flag("BY_VALUE", reduce.locating == Locating::value);
    builder.uniform("beta", [](const Draw& draw) { return *draw.settings().softmax; });
    builder.uniform("threshold", [](const Draw& draw) {
        const auto& settings = draw.settings();
        const float threshold = settings.threshold.value_or(settings.softmax ? -HUGE_VALF : 0);
        // Between two codes, which may be read unrounded.
        return is_float(draw.reduce().method.element) ? threshold : std::floor(threshold) + 0.5F;
    });
}

std::string value_of(Reduction statistic, const ReduceForm& reduce) {
    const auto source = plan::source_of(statistic, reduce);
    const auto* member =
        first_of(reduce.members, [&](const plan::Member& it) { return it.reduction == source; });
    const auto suffix = suffix_of(reduce, static_cast<std::size_t>(member - reduce.members.data()));
    auto finished = fmt::format("finish{0}(total{0}(), vec4(count))", suffix);
    if (statistic == Reduction::avg) {
        return source.is_linear() ? finished + " / vec4(count)" : fmt::format("mean{}()", suffix);
    }
    return statistic == Reduction::std ? fmt::format("root_of({})", finished) : finished;
}

} // namespace

void add_rows(Builder& builder, const ReduceForm& reduce) {
    builder.declare("own_channel", "int own_channel = 0;");
    builder.declare("own_block", "int own_block = 0;");
    builder.uniform("groups_per_channel",
                    [rows = reduce.accumulator().rows_in_texel](const Draw& draw) {
                        return static_cast<int>(draw.reduce().method.rows / rows);
                    });
    if (reduce.binning) {
        add_counting(builder, reduce);
    } else if (reduce.locating) {
        add_locating(builder, reduce);
    }
}

void write_statistics(Lines& body, const ReduceForm& reduce, const std::string& is_nothing) {
    const auto outputs = numbered_names("y", reduce.statistics.size());
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        const auto statistic = reduce.statistics[i];
        auto value = statistic == Reduction::count ? "vec4(count)" : value_of(statistic, reduce);
        if (statistic != Reduction::count && !is_nothing.empty()) {
            value = fmt::format("select({}, empty, {})", value, is_nothing);
        }
        body.push_back(fmt::format("write_{}({});", outputs[i], value));
    }
}

} // namespace fragpool::shader
