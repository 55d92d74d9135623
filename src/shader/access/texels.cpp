// A place counts through its letters as a number does through its digits.

#include "shader/access/texels.hpp"

namespace fragpool::shader {
namespace {

/// Of a cell, for an axis's letter.
char component_of(char letter) {
    return "wzyx"[axis_of(letter)];
}

} // namespace

std::string stored_size(const std::string& name, const Structure& structure) {
    return name + (structure.is_moved ? "_stored_size" : "_size");
}

std::string place_in(std::string_view part, const std::string& name, const Structure& structure) {
    const auto digit_and_base = [&](char letter) -> std::pair<std::string, std::string> {
        switch (letter) {
        case 's': return {"g", name + "_stored_groups"};
        case 'c': return {"channel", name + "_stored_channels"};
        default:
            return {fmt::format("at.{}", component_of(letter)),
                    fmt::format("{}.{}", stored_size(name, structure), component_of(letter))};
        }
    };
    std::string place = "0";
    for (std::size_t i = 0; i < part.size(); ++i) {
        const auto [digit, base] = digit_and_base(part[i]);
        place = i == 0 ? digit
                       : fmt::format("{} * {} + {}", i > 1 ? fmt::format("({})", place) : place,
                                     base, digit);
    }
    return place;
}

std::string texel_of(const std::string& name, const Structure& structure) {
    const auto along = [&](std::size_t part) {
        return place_in(structure.packing.parts()[part], name, structure);
    };
    if (structure.is_folded()) {
        return fmt::format("folded_texel({}, {}_folding)", along(0), name);
    }
    return has_layers(structure.medium)
               ? fmt::format("ivec3({}, {}, {})", along(0), along(1), along(2))
               : fmt::format("ivec2({}, {})", along(0), along(1));
}

void split_place(Lines& body, std::string place, std::string_view part, const Divisors& divisors) {
    for (auto letter = part.rbegin(); letter != part.rend(); ++letter) {
        const bool is_group = axis_of(*letter) == axis::c;
        const auto lane = is_group ? "" : fmt::format(".{}", component_of(*letter));
        const auto digit = is_group ? "group" : "cell" + lane;
        if (letter + 1 == part.rend()) {
            body.push_back(fmt::format("{} = {};", digit, place));
            return;
        }
        const auto base = is_group ? divisors.groups : divisors.size + lane;
        const auto outer = fmt::format("outside_{}", *letter);
        body.push_back(divisors.reciprocals_of.empty()
                           ? fmt::format("int {} = long_quotient({}, {});", outer, place, base)
                           : fmt::format("int {} = quotient({}, {}{}{});", outer, place,
                                         divisors.reciprocals_of,
                                         is_group ? "_per_group" : "_reciprocals", lane));
        body.push_back(fmt::format("{} = {} - {} * {};", digit, place, outer, base));
        place = outer;
    }
}

} // namespace fragpool::shader
