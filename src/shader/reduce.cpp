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
    builder.include("borders.glsl");
    builder.include("bins.glsl");
    builder.include("numbering.glsl");
    builder.include("admit.glsl");
    builder.include("finishing.glsl");
    builder.include(cat("reductions/", reduce.reduction->name, ".glsl"));
    builder.include(cat("accumulators/", reduce.accumulator->name, ".glsl"));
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

/// Rounding each code of each tap would cost a desktop GPU more than the fetch.
bool may_skim(const Key& key, const ReduceForm& reduce) {
    const auto is_bytes = [](const Structure& input) {
        return input.format.component == Component::unorm8;
    };
    const bool sums =
        !key.quirks.coarse_unorm &&
        (reduce.accumulator == &plan::accumulators::codes || reduce.fractions != Fractions::none);
    return std::any_of(key.inputs.begin(), key.inputs.end(), is_bytes) &&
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
    const auto outputs = numbered_names("y", key.outputs.size());
    add_arithmetic(builder, reduce);
    add_accessors(builder, key, inputs, outputs);

    const bool skims = may_skim(key, reduce);
    std::vector<std::string> body{"clear();"};
    for (std::size_t source = 0; source < reduce.sources.size(); ++source) {
        add_walk(builder, body, key, source, skims);
    }
    if (reduce.sources.front().gathers) {
        builder.require_es31();
        merge_lanes(body, *reduce.accumulator);
    }
    if (skims && must_settle(key, reduce)) {
        body.emplace_back("value = roundEven(value);");
    }
    if (reduce.finish) {
        if (const auto& channels = reduce.sources.front().sweeps[axis::c];
            channels && !channels->transposed) {
            merge_lanes(body, *reduce.accumulator);
        }
        add_finish(builder, body, key);
    } else {
        for (std::size_t i = 0; i < outputs.size(); ++i) {
            body.push_back(
                cat("write_", outputs[i], "(", reduce.accumulator->words[i].expression, ");"));
        }
    }
    builder.function("void", "kernel", "", body);
    add_main(builder, key, outputs);
    return cat(reduce.reduction->name, " (", reduce.accumulator->name, ")");
}

} // namespace fragpool::shader
