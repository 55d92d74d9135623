// Its body clears the accumulators, walks each source, merges lanes and teams, and then finishes or
// writes the words.

#include "shader/reduce/reduce.hpp"

#include "shader/access/accessors.hpp"
#include "shader/access/entry.hpp"
#include "shader/reduce/answers.hpp"
#include "shader/reduce/blends.hpp"
#include "shader/reduce/finish.hpp"
#include "shader/reduce/sorting.hpp"
#include "shader/reduce/spans.hpp"
#include "shader/reduce/tap.hpp"
#include "shader/reduce/teams.hpp"
#include "shader/reduce/walk.hpp"

#include <cmath>
#include <functional>
#include <utility>

namespace fragpool::shader {
namespace {

/// For the accumulators that find an element by its rank.
void add_ranking(Builder& builder, const ReduceForm& reduce) {
    Sorter::add_macros(builder, reduce);
    builder.macro("THOUSANDTHS",
                  reduce.reduction.name == name_of(Reduction::median) ? "50000" : "thousandths");
    builder.uniform("thousandths", [](const Draw& draw) {
        return static_cast<int>(std::lround(1000 * *draw.settings().percent));
    });
    builder.uniform("digit_shift",
                    [](const Draw& draw) { return draw.reduce().method.digit->shift; });
    builder.uniform("lowest_code", [](const Draw& draw) {
        return static_cast<float>(codes_of(draw.reduce().method.element).lowest);
    });
}

void add_arithmetic(Builder& builder, const ReduceForm& reduce) {
    builder.flag("NAN_WINS", reduce.nan_wins());
    builder.flag("FLOATS", is_float(reduce.element));
    builder.flag("TIES_LAST", reduce.ties == Ties::last);
    builder.uniform("p", [](const Draw& draw) {
        const float p = draw.settings().p.value_or(2);
        return glm::vec2(p, 1 / p);
    });
    NamedNumbering{"order", false}.add_uniforms(builder, &plan::Method::numbering);
    NamedNumbering{"match", false}.add_uniforms(builder, &plan::Method::matching);
    add_ranking(builder, reduce);
    add_tables(builder, reduce);
    add_rows(builder, reduce);
    builder.uniform_in(reduce.element, "fill", [](const Draw& draw) {
        return draw.settings().fill_for(draw.input(0).structure.dtype);
    });

    for (const auto* file :
         {"window", "borders", "bin_table", "weights", "numbering", "counting"}) {
        builder.include(fmt::format("{}.glsl", file));
    }
    for (std::size_t i = 0; i < reduce.members.size(); ++i) {
        const auto& [reduction, accumulator] = reduce.members[i];
        Lines files{fmt::format("accumulators/{}.glsl", accumulator.name)};
        if (reduction.is_users) {
            builder.user_code(reduce.code,
                              "vec4 neutral();\nvec4 load(vec4 x);\nvec4 combine(vec4 a, vec4 b);\n"
                              "vec4 finish(vec4 combined, vec4 count);\n");
        } else if (!accumulator.needs_no_reduction) {
            files.insert(files.begin(), fmt::format("reductions/{}.glsl",
                                                    reduction.ranks() ? "rank" : reduction.name));
        }
        builder.instantiate(files, suffix_of(reduce, i));
    }
}

/// Leaves the reduction of all four lanes in each.
void merge_lanes(Lines& body, const ReduceForm& reduce) {
    for (const auto* rotation : {"yzwx", "zwxy"}) {
        for (std::size_t i = 0; i < reduce.members.size(); ++i) {
            std::string rotated;
            for (const auto& word : words_of(reduce, i)) {
                rotated += fmt::format("{}.{}, ", word, rotation);
            }
            body.push_back(fmt::format("merge{}({}ALL);", suffix_of(reduce, i), rotated));
        }
    }
}

Lines for_each_lane(const Lines& walk, const Key& key) {
    Lines body{
        fmt::format("for (lane = 0; lane < {}; ++lane) {{",
                    key.inputs.front().one_channel ? "1" : "min(x_channels - 4 * group, 4)")};
    for (const auto& line : walk) {
        body.push_back("    " + line);
    }
    body.insert(body.end(), {"    end_lane();", "}"});
    return body;
}

void write_words(Lines& body, const ReduceForm& reduce, const Lines& outputs) {
    auto output = outputs.begin();
    for (std::size_t i = 0; i < reduce.members.size(); ++i) {
        for (const auto& word : words_of(reduce, i)) {
            body.push_back(fmt::format("write_{}({});", *output++, word));
        }
    }
}

/// Whether some source gives the first member normalised bytes. What a mask holds is no matter.
bool reduces_bytes(const Key& key) {
    const auto& reduce = key.reduce();
    std::size_t first = 0;
    return any_of(reduce.sources, [&](const auto& source) {
        const auto& elements =
            key.inputs[std::exchange(first, first + count_inputs(source, reduce.admit))];
        return elements.is_normalised() && elements.dtype == DType::u8;
    });
}

/// What the planner allows, where the texture's format and the driver do too.
bool reads_unrounded(const Key& key) {
    using enum plan::Precision::Codes;
    const auto codes = key.reduce().codes;
    return reduces_bytes(key) &&
           (codes == unrounded || (codes == unrounded_if_fine && !key.quirks.coarse_unorm));
}

/// A normalised store rounds by itself, which serves for a value that is one of the codes.
bool store_rounds(const Key& key) {
    return key.reduce().reduction.picks() && key.result().is_normalised() &&
           !key.reduce().conversion.scales;
}

/// Whether the first accumulator is rounded after the last tap.
bool rounds_value(const Key& key, bool rounds_late) {
    const auto& reduce = key.reduce();
    const auto dtype = key.result().dtype;
    if (reduce.sums_halves) {
        return !reduce.finish && dtype == DType::u8;
    }
    if (any_of(reduce.sources, std::mem_fn(&SourceForm::blends))) {
        // The few blends of a pass are off by so little that the rounding of an average serves.
        return !reduce.has_short_sums || is_float(dtype) || reduce.conversion.scales;
    }
    return rounds_late && reduce.rounds_total && !store_rounds(key);
}

Lines all_inputs_of(const ReduceForm& reduce) {
    Lines inputs;
    for (std::size_t source = 0; source < reduce.sources.size(); ++source) {
        const auto names = inputs_of(reduce, source);
        inputs.insert(inputs.end(), names.begin(), names.end());
    }
    if (reduce.has_bin_table()) {
        inputs.emplace_back("bins");
    }
    if (reduce.digit && !reduce.digit->is_first) {
        inputs.emplace_back("prefixes");
    }
    return inputs;
}

Lines take_all_taps(Builder& builder, const Key& key, bool rounds_late) {
    const auto& reduce = key.reduce();
    Lines body;
    for (std::size_t i = 0; i < reduce.members.size(); ++i) {
        body.push_back(fmt::format("clear{}();", suffix_of(reduce, i)));
    }
    for (std::size_t source = 0; source < reduce.sources.size(); ++source) {
        if (reduce.sources[source].blends()) {
            add_blended_walk(builder, body, key, source);
        } else {
            add_walk(builder, body, key, source, rounds_late);
        }
    }
    if (reduce.accumulator().walks_each_lane) {
        body = for_each_lane(body, key);
    }
    if (reduce.splits_edges) {
        body = split_at_edges(builder, body);
    }
    return body;
}

} // namespace

std::string add_kernel(Builder& builder, const Key& key, const ReduceForm& reduce) {
    const auto inputs = all_inputs_of(reduce);
    const auto outputs = numbered_names("y", key.outputs.size());
    add_arithmetic(builder, reduce);
    add_accessors(builder, key, inputs, outputs);

    const bool rounds_late = reads_unrounded(key);
    auto body = take_all_taps(builder, key, rounds_late);
    if (reduce.sources.front().gathers()) {
        builder.require_es31();
        merge_lanes(body, reduce);
    }
    if (rounds_value(key, rounds_late)) {
        body.emplace_back("value = roundEven(value);");
    }
    if (key.team && reduce.accumulator().team_texels == 0) {
        merge_team(builder, body, reduce);
    }
    if (reduce.finish) {
        if (const auto& channels = reduce.sources.front().sweeps[axis::c];
            channels && !channels->transposed) {
            merge_lanes(body, reduce);
        }
        add_finish(builder, body, key);
    } else {
        write_words(body, reduce, outputs);
    }
    builder.function("void", "kernel", "", body);
    add_main(builder, key, outputs);
    return fmt::format("{} ({})", reduce.reduction.name, reduce.accumulator().name);
}

} // namespace fragpool::shader
