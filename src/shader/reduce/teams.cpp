// The invocations of a team are dealt a cell's taps as cells are dealt chunks.

#include "shader/reduce/teams.hpp"

#include "shader/reduce/tap.hpp"

namespace fragpool::shader {

/// The two innermost axes are dealt out.
PartOfTeam part_of_team(const Key& key, const SourceForm& source, Axis a) {
    const auto is_swept = [](const auto& sweep) { return sweep.has_value(); };
    const auto within = std::span(source.sweeps).subspan(a + 1);
    const auto inner = std::count_if(within.begin(), within.end(), is_swept);
    if (!key.team || inner > 1) {
        return {"0"};
    }
    if (std::count_if(source.sweeps.begin(), source.sweeps.end(), is_swept) == 1) {
        return {"invocation()", key.team->invocations};
    }
    return {fmt::format("invocation() {} {}", inner == 0 ? '%' : '/', group_width),
            inner == 0 ? group_width : group_height};
}

/// The words go through shared memory as bits, in as many turns as it takes to stay within what
/// ES 3.1 promises.
void merge_team(Builder& builder, Lines& body, const ReduceForm& reduce) {
    constexpr std::size_t team_size = plan::Team{}.invocations;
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

} // namespace fragpool::shader
