#include "shader/reduce.hpp"

#include "core/text.hpp"
#include "shader/accessors.hpp"
#include "shader/finish.hpp"
#include "shader/spans.hpp"
#include "shader/tap.hpp"
#include "shader/walk.hpp"

#include <algorithm>

namespace fragpool::shader {
namespace {

using Lines = std::vector<std::string>;

void add_ranking(Builder& builder, const ReduceForm& reduce) {
    const auto& sorting = reduce.sorting;
    const auto& sweeps = reduce.sources.front().sweeps;
    builder.flag("UNROLLED", std::all_of(sweeps.begin(), sweeps.end(), [](const auto& sweep) {
                     return !sweep || sweep->unrolled > 0;
                 }));
    constexpr int at_top = 100'000;
    const bool from_top = sorting.thousandths > at_top / 2;
    const int rank = sorting.thousandths * (sorting.taps - 1) / at_top;
    const int kept = from_top ? sorting.taps - rank : rank + 1;
    std::string zeros = "0.0";
    for (int place = 1; place < kept; ++place) {
        zeros += ", 0.0";
    }
    builder.macro("THOUSANDTHS", cat(sorting.thousandths));
    builder.flag("FROM_TOP", from_top);
    builder.macro("KEPT", cat(kept));
    builder.macro("KEPT_ZEROS", zeros);
    builder.uniform("thousandths",
                    [](const Call& call) { return call.reduce().arithmetic.ranking.thousandths; });
    builder.uniform("digit_shift",
                    [](const Call& call) { return *call.reduce().arithmetic.ranking.shift; });
    builder.uniform("lowest_code", [](const Call& call) {
        return static_cast<float>(codes_of(call.reduce().arithmetic.element).lowest);
    });
}

void add_arithmetic(Builder& builder, const ReduceForm& reduce) {
    builder.flag("NAN_WINS", reduce.nan_wins);
    builder.flag("TIES_LAST", reduce.ties == Ties::last);
    builder.uniform("p", [](const Call& call) {
        return glm::vec2(call.reduce().arithmetic.p, 1 / call.reduce().arithmetic.p);
    });
    NamedNumbering{"order", false}.add_uniforms(builder, &plan::Arithmetic::numbering);
    NamedNumbering{"match", false}.add_uniforms(builder, &plan::Arithmetic::matching);

    add_ranking(builder, reduce);

    builder.include(reduce.long_products ? "products/long.glsl" : "products/short.glsl");
    builder.include("window.glsl");
    builder.include("borders.glsl");
    builder.include("bins.glsl");
    builder.include("numbering.glsl");
    builder.include("admit.glsl");
    builder.include("finishing.glsl");
    if (reduce.reduction->is_users) {
        builder.user_text(reduce.glsl,
                          "vec4 neutral();\nvec4 load(vec4 x);\nvec4 combine(vec4 a, vec4 b);\n"
                          "vec4 finish(vec4 combined, vec4 count);\n");
    } else {
        builder.include(cat("reductions/", reduce.reduction->name, ".glsl"));
    }
    builder.include(cat("accumulators/", reduce.accumulator->name, ".glsl"));
    if (reduce.tally != nullptr) {
        builder.include(cat("accumulators/", reduce.tally->name, ".glsl"));
    }
}

/// Leaves the reduction of all four lanes in each.
void merge_lanes(Lines& body, const ReduceForm& reduce) {
    for (const auto* rotation : {".yzwx, ", ".zwxy, "}) {
        std::string words;
        for (const auto& word : reduce.accumulator->words) {
            words += cat(word.expression, rotation);
        }
        body.push_back(cat("merge(", words, "ALL);"));
        if (reduce.tally != nullptr) {
            body.push_back(cat("add_to_tally(tally", rotation, "ALL);"));
        }
    }
}

Lines for_each_lane(const Lines& walk, const Key& key) {
    Lines body{cat("for (lane = 0; lane < ",
                   key.inputs.front().one_channel ? "1" : "min(x_channels - 4 * group, 4)",
                   "; ++lane) {")};
    for (const auto& line : walk) {
        body.push_back("    " + line);
    }
    body.insert(body.end(), {"    end_lane();", "}"});
    return body;
}

void write_words(Lines& body, const Key& key, const ReduceForm& reduce,
                 std::span<const std::string> outputs) {
    const auto words = plan::words_of(*reduce.accumulator, reduce.tally);
    for (std::size_t i = 0; i < words.size(); ++i) {
        auto word = cat(words[i].expression);
        if (words[i].type == plan::Accumulator::Word::Type::count) {
            word = cat(key.outputs[i].dtype == DType::i32 ? "ivec4(" : "vec4(", word, ")");
        }
        body.push_back(cat("write_", outputs[i], "(", word, ");"));
    }
}

/// Rounding each code of each tap would cost a desktop GPU more than the fetch.
bool may_skim(const Key& key, const ReduceForm& reduce) {
    const auto is_bytes = [](const Structure& input) {
        return input.format.component == Component::unorm8;
    };
    const bool sums =
        !key.quirks.coarse_unorm &&
        (reduce.accumulator == &plan::accumulators::codes || reduce.fractions != Fractions::none);
    return !reduce.whole && std::any_of(key.inputs.begin(), key.inputs.end(), is_bytes) &&
           (sums ||
            (reduce.accumulator == &plan::accumulators::plain && reduce.reduction->selects()));
}

bool must_settle(const Key& key, const ReduceForm& reduce) {
    const bool store_rounds = reduce.reduction->selects() && key.outputs.front().is_normalised() &&
                              !(reduce.finish && reduce.finish->scales);
    return !store_rounds && reduce.fractions == Fractions::none;
}

} // namespace

std::string add_kernel(Builder& builder, const Key& key, const ReduceForm& reduce) {
    std::vector<std::string> inputs;
    for (std::size_t source = 0; source < reduce.sources.size(); ++source) {
        const auto names = inputs_of(reduce, source);
        inputs.insert(inputs.end(), names.begin(), names.end());
    }
    if (reduce.is_listed()) {
        inputs.emplace_back("bins");
    }
    if (reduce.has_prefix) {
        inputs.emplace_back("prefixes");
    }
    const auto outputs = numbered_names("y", key.outputs.size());
    add_arithmetic(builder, reduce);
    add_accessors(builder, key, inputs, outputs);

    const bool skims = may_skim(key, reduce);
    Lines body{"clear();"};
    if (reduce.tally != nullptr) {
        body.emplace_back("clear_tally();");
    }
    for (std::size_t source = 0; source < reduce.sources.size(); ++source) {
        add_walk(builder, body, key, source, skims);
    }
    if (reduce.accumulator == &plan::accumulators::sorted) {
        body = for_each_lane(body, key);
    }
    if (reduce.sources.front().gathers) {
        builder.require_es31();
        merge_lanes(body, reduce);
    }
    if (skims && must_settle(key, reduce)) {
        body.emplace_back("value = roundEven(value);");
    }
    if (reduce.finish) {
        if (const auto& channels = reduce.sources.front().sweeps[axis::c];
            channels && !channels->transposed) {
            merge_lanes(body, reduce);
        }
        add_finish(builder, body, key);
    } else {
        write_words(body, key, reduce, outputs);
    }
    builder.function("void", "kernel", "", body);
    add_main(builder, key, outputs);
    return cat(reduce.reduction->name, " (", reduce.accumulator->name, ")");
}

} // namespace fragpool::shader
