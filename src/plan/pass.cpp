// What a pass costs, and how it is described.

#include "plan/pass.hpp"

#include "core/request/user_glsl.hpp"
#include "core/tensor/storage.hpp"

namespace fragpool::plan {

bool is_in_place(const Map& map, const Map::Argument& argument) {
    const auto* code = std::get_if<UserCode>(&map.function);
    const auto tokens = tokens_of(code != nullptr ? code->glsl : "");
    const auto is_accessor = [&name = argument.name](const Token& token) {
        return token.text.starts_with(name + "_at") || token.text.starts_with(name + "_texel") ||
               token.text == name + "_sample";
    };
    return !argument.broadcasts && !std::holds_alternative<Sampler>(map.function) &&
           none_of(tokens, is_accessor);
}

bool Pass::may_blend() const {
    const auto blends_rows = [](const Map& map) {
        const auto* sampler = std::get_if<Sampler>(&map.function);
        return sampler != nullptr && sampler->blends_rows;
    };
    const auto has_pairs = [](const Source& source) {
        return any_of(source.sweeps, [](const auto& sweep) { return sweep && sweep->pairs; });
    };
    const auto* reduce = std::get_if<Reduce>(&kernel);
    return any_of(fusion.maps, blends_rows) ||
           (reduce != nullptr && any_of(reduce->sources, has_pairs));
}

/// A dozen tokens of an app's GLSL are taken as one fetch, and a warp's sample as seven more.
double cost_of_maps(const Pass& pass) {
    auto cost = static_cast<double>(pass.inputs.size() - pass.fusion.maps.size() -
                                    (pass.fusion.tail ? 1 : 0));
    for (const auto& map : pass.fusion.maps) {
        const auto* code = std::get_if<UserCode>(&map.function);
        cost += std::holds_alternative<Sampler>(map.function) ? 7 : 0;
        cost += 1 + (code != nullptr ? static_cast<double>(tokens_of(code->glsl).size()) / 12 : 0);
    }
    return cost;
}

double cost_of(const Pass& pass, const Extent& extent, const CostModel& model) {
    // By a Mali's statistics, a tap that is sorted in takes as long as so many fetches.
    constexpr double sorting = 3;
    const auto lanes = static_cast<double>(std::min<std::int64_t>(extent[axis::c], 4));
    auto fetches = cost_of_maps(pass);
    if (const auto* reduce = std::get_if<Reduce>(&pass.kernel)) {
        fetches *= static_cast<double>(reduce->taps()) *
                   (reduce->method.reduction.ranks() ? sorting * lanes : 1);
    } else if (const auto* script = std::get_if<Script>(&pass.kernel)) {
        fetches *= script->reads;
    } else if (const auto* program = std::get_if<UserProgram>(&pass.kernel)) {
        fetches += static_cast<double>(tokens_of(program->code.glsl).size()) / 12;
    }
    return model.pass_cost(static_cast<double>(texels_of(extent)), fetches, sizeof(glm::vec4));
}

std::string describe(const Pass& pass) {
    auto text = pass.has_only_maps() ? "maps" : describe(pass.kernel);
    text += pass.team ? ", in teams" : "";
    if (const auto& strip = pass.strip) {
        text += fmt::format(", strip {} {}:{}", axis::letter(strip->axis), strip->cells.begin,
                            strip->cells.end);
    }
    for (const auto& map : pass.fusion.maps) {
        const auto* code = std::get_if<UserCode>(&map.function);
        const bool is_behind = pass.fusion.tail && map.result > pass.fusion.tail->result;
        text += fmt::format("\n  {} {}",
                            pass.has_only_maps() ? "map"
                            : is_behind          ? "fused into its write:"
                                                 : "fused into its read:",
                            code != nullptr                                 ? code->glsl
                            : std::holds_alternative<Sampler>(map.function) ? "a warp's samples"
                                                                            : "a conversion");
    }
    return text;
}

std::string summarise(const Pass& pass) {
    const auto* reduce = std::get_if<Reduce>(&pass.kernel);
    auto text = reduce != nullptr
                    ? fmt::format("{} of {} taps", reduce->method.reduction.name, reduce->taps())
                : pass.has_only_maps() ? ""
                                       : describe(pass.kernel);
    const auto& maps = pass.fusion.maps;
    constexpr std::size_t most_named = 2;
    if (maps.size() > most_named) {
        return fmt::format("{}{}{} maps", text, text.empty() ? "" : ", ", maps.size());
    }
    for (const auto& map : maps) {
        constexpr std::array kinds{"map", "convert", "warp"}; // As `Map::function` has them.
        text += fmt::format("{}{}", text.empty() ? "" : ", ", kinds[map.function.index()]);
    }
    return text;
}

} // namespace fragpool::plan
