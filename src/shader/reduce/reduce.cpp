#include "shader/reduce/reduce.hpp"

#include "core/text.hpp"
#include "shader/access/accessors.hpp"
#include "shader/reduce/answers.hpp"
#include "shader/reduce/finish.hpp"
#include "shader/reduce/sorting.hpp"
#include "shader/reduce/spans.hpp"
#include "shader/reduce/tap.hpp"
#include "shader/reduce/walk.hpp"

#include <algorithm>
#include <cmath>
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
    builder.uniform("digit_shift", [](const Draw& draw) { return draw.reduce().digit->shift; });
    builder.uniform("lowest_code", [](const Draw& draw) {
        return static_cast<float>(codes_of(draw.reduce().reducer.element).lowest);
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
    NamedNumbering{"order", false}.add_uniforms(builder, &Reducer::numbering);
    NamedNumbering{"match", false}.add_uniforms(builder, &Reducer::matching);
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

/// The expressions of a member's words.
Lines words_of(const ReduceForm& reduce, std::size_t member) {
    Lines words;
    for (const auto& word : reduce.members[member].accumulator.words) {
        words.emplace_back(word.expression)
            .insert(std::min(word.expression.find('('), word.expression.size()),
                    suffix_of(reduce, member));
    }
    return words;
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

/// Leaves the reduction of all a team's members in each. The words go through shared memory as
/// bits, in as many turns as it takes to stay within what ES 3.1 promises.
void merge_team(Builder& builder, Lines& body, const ReduceForm& reduce) {
    constexpr std::size_t most_words = shared_bytes / (team_size * sizeof(glm::ivec4));
    const auto shared = numbered_names("team_word", most_words);
    for (const auto& name : shared) {
        builder.declare(name, fmt::format("shared ivec4 {}[{}];", name, team_size));
    }
    for (std::size_t i = 0; i < reduce.members.size();) {
        Lines offers;
        Lines merges;
        for (;
             i < reduce.members.size() && offers.size() + words_of(reduce, i).size() <= most_words;
             ++i) {
            const auto words = words_of(reduce, i);
            std::string others;
            for (std::size_t word = 0; word < words.size(); ++word) {
                const auto& name = shared[offers.size()];
                const bool is_real = !reduce.members[i].accumulator.words[word].is_i32;
                offers.push_back(fmt::format("    {}[invocation()] = {}({});", name,
                                             is_real ? "floatBitsToInt" : "", words[word]));
                others += fmt::format("{}({}[invocation() ^ apart]), ",
                                      is_real ? "intBitsToFloat" : "", name);
            }
            merges.push_back(fmt::format("    merge{}({}ALL);", suffix_of(reduce, i), others));
        }
        body.emplace_back("for (int apart = TEAM / 2; apart > 0; apart >>= 1) {");
        for (const auto* lines : {&offers, &merges}) {
            body.insert(body.end(), lines->begin(), lines->end());
            body.emplace_back("    meet();");
        }
        body.emplace_back("}");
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
        return elements.format.component == Component::unorm8;
    });
}

/// Rounding each code of each tap would cost a desktop GPU more than the fetch.
bool may_round_late(const Key& key) {
    const auto& reduce = key.reduce();
    if (reduce.has_rows() || !reduce.statistics.empty()) {
        return reduce.sources.front().reads == plan::Reads::elements && !key.quirks.coarse_unorm &&
               (reduce.counting ? reduce.counting->bins == Counting::Bins::bytes
                                : reduce.locating && reduce.locating != Locating::softmax);
    }
    // Whole taps must give an exact sum.
    const bool weighs =
        reduce.weight == Weight::table ? reduce.reduction.divides : reduce.weight != Weight::none;
    const bool sums = reduce.accumulator().is_exact_sum || weighs || reduce.sums_halves;
    return (reduce.accumulator().is_one_value || reduce.digit) && reduce.element != DType::i32 &&
           !reduce.admit.peaks && reduces_bytes(key) &&
           (sums ? !key.quirks.coarse_unorm
                 : reduce.reduction.selects() || reduce.reduction.ranks());
}

/// Whether what was read unrounded must still be rounded before it is used.
bool must_round(const Key& key, const ReduceForm& reduce) {
    const bool store_rounds = (reduce.reduction.selects() || reduce.reduction.ranks()) &&
                              key.result().is_normalised() && !reduce.conversion.scales;
    return !store_rounds && !reduce.weighs() && !reduce.digit && !reduce.has_rows();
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
        add_walk(builder, body, key, source, rounds_late);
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

    const bool rounds_late = may_round_late(key);
    auto body = take_all_taps(builder, key, rounds_late);
    if (reduce.sources.front().gathers()) {
        builder.require_es31();
        merge_lanes(body, reduce);
    }
    if (rounds_late && must_round(key, reduce)) {
        body.emplace_back("value = roundEven(value);");
    }
    if (key.has_teams && reduce.accumulator() != plan::accumulators::team_counters) {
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
