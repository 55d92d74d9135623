#include "cli/flags/option_values.hpp"

#include "cli/files/failure.hpp"
#include "core/enumerations.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <string_view>
#include <vector>

namespace cli {
namespace {

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (auto end = text.find(separator); end != std::string_view::npos;
         end = text.find(separator)) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    parts.push_back(text);
    return parts;
}

/// Reads the numbers of one option, and says what the option takes if one is no number.
struct Reader {
    const std::string& flag;
    const std::string& text;
    const char* notation;

    [[noreturn]] void refuse() const {
        throw BadInput(flag + " '" + text + "' is not " + notation);
    }

    template <class Number>
    Number number(std::string_view part) const {
        part.remove_prefix(std::min(part.find_first_not_of(" +"), part.size()));
        Number value{};
        const auto [end, error] = std::from_chars(part.begin(), part.end(), value);
        if (error != std::errc{} || end != part.end()) {
            refuse();
        }
        return value;
    }

    template <class Number, std::size_t Count>
    fragpool::UniformValue uniform(std::string_view list) const {
        const auto parts = split(list, ',');
        if (parts.size() != Count) {
            refuse();
        }
        std::array<Number, Count> numbers{};
        std::transform(parts.begin(), parts.end(), numbers.begin(),
                       [this](std::string_view part) { return number<Number>(part); });
        if constexpr (Count == 1) {
            return numbers[0];
        } else {
            return numbers;
        }
    }
};

} // namespace

int parse_whole(const std::string& flag, const std::string& text) {
    return Reader{flag, text, "a whole number"}.number<int>(text);
}

float parse_real(const std::string& flag, const std::string& text) {
    return Reader{flag, text, "an f32 number"}.number<float>(text);
}

fragpool::Sizes parse_sizes(const std::string& flag, const std::string& text) {
    const Reader reader{flag, text, "a whole number or a list such as 3,5"};
    std::vector<std::int64_t> sizes;
    for (const auto part : split(text, ',')) {
        sizes.push_back(reader.number<std::int64_t>(part));
    }
    return sizes;
}

double parse_double(const std::string& flag, const std::string& text) {
    return Reader{flag, text, "a number"}.number<double>(text);
}

fragpool::Reals parse_reals(const std::string& flag, const std::string& text) {
    const Reader reader{flag, text, "an f32 number or a list such as 0.5,2"};
    std::vector<float> reals;
    for (const auto part : split(text, ',')) {
        reals.push_back(reader.number<float>(part));
    }
    return reals;
}

void check_whole_bounds(const std::string& flag, const std::string& text) {
    for (const auto part : split(text, ',')) {
        const double bound = parse_double(flag, std::string(part));
        if (bound == std::floor(bound) && std::abs(bound) <= 0x1p32 &&
            static_cast<float>(bound) != bound) {
            throw BadInput(flag + " has the bound " + std::string(part) +
                           ", which f32 would make " +
                           std::to_string(std::llround(static_cast<float>(bound))));
        }
    }
}

std::vector<fragpool::Reals> parse_taps(const std::string& flag, const std::string& text) {
    std::vector<fragpool::Reals> lists;
    for (const auto list : split(text, '/')) {
        lists.push_back(parse_reals(flag, std::string(list)));
    }
    return lists;
}

std::vector<fragpool::Reduction> parse_reductions(const std::string& flag,
                                                  const std::string& text) {
    const auto& names = fragpool::enumeration<fragpool::Reduction>.names;
    std::vector<fragpool::Reduction> reductions;
    for (const auto name : split(text, ',')) {
        const auto* found = std::find(names.begin(), names.end(), name);
        if (found == names.end() || name.empty()) {
            Reader{flag, text, "a list of reductions, such as min,max"}.refuse();
        }
        reductions.push_back(static_cast<fragpool::Reduction>(found - names.begin()));
    }
    return reductions;
}

std::vector<fragpool::Range> parse_ranges(const std::string& flag, const std::string& text) {
    const Reader reader{flag, text, "a range for each spatial axis, such as 0:4,2:8"};
    std::vector<fragpool::Range> ranges;
    for (const auto axis : split(text, ',')) {
        const auto ends = split(axis, ':');
        if (ends.size() != 2) {
            reader.refuse();
        }
        ranges.push_back(
            {reader.number<std::int64_t>(ends[0]), reader.number<std::int64_t>(ends[1])});
    }
    return ranges;
}

std::variant<fragpool::Sizes, fragpool::Range> parse_channels(const std::string& flag,
                                                              const std::string& text) {
    const Reader reader{flag, text, "a list such as 2,1,0 or a range such as 2:8"};
    const auto ends = split(text, ':');
    if (ends.size() > 2) {
        reader.refuse();
    }
    if (ends.size() == 1) {
        return parse_sizes(flag, text);
    }
    return fragpool::Range{reader.number<std::int64_t>(ends[0]),
                           reader.number<std::int64_t>(ends[1])};
}

fragpool::Padding parse_padding(const std::string& flag, const std::string& text) {
    using fragpool::Padding;
    if (text == "valid") {
        return {};
    }
    if (text == "same" || text == "same-lower") {
        return text == "same" ? Padding::same() : Padding::same_lower();
    }
    const Reader reader{flag, text, "valid, same, same-lower, or pads such as 1 or 1,2 or 0:1,0:1"};
    std::vector<std::int64_t> before;
    std::vector<std::int64_t> after;
    for (const auto axis : split(text, ',')) {
        const auto sides = split(axis, ':');
        if (sides.size() > 2) {
            reader.refuse();
        }
        before.push_back(reader.number<std::int64_t>(sides.front()));
        after.push_back(reader.number<std::int64_t>(sides.back()));
    }
    return Padding::uneven(before, after);
}

std::pair<std::string, bool> parse_switch(const std::string& flag, const std::string& text) {
    const auto parts = split(text, '=');
    if (parts.size() != 2 || (parts[1] != "on" && parts[1] != "off")) {
        Reader{flag, text, "NAME=on or NAME=off"}.refuse();
    }
    return {std::string(parts[0]), parts[1] == "on"};
}

fragpool::ProgramOptions::Uniform parse_uniform(const std::string& flag, const std::string& text) {
    using Parse = fragpool::UniformValue (Reader::*)(std::string_view) const;
    static const std::map<std::string, Parse> types{
        {"int", &Reader::uniform<int, 1>},     {"ivec2", &Reader::uniform<int, 2>},
        {"ivec3", &Reader::uniform<int, 3>},   {"ivec4", &Reader::uniform<int, 4>},
        {"float", &Reader::uniform<float, 1>}, {"vec2", &Reader::uniform<float, 2>},
        {"vec3", &Reader::uniform<float, 3>},  {"vec4", &Reader::uniform<float, 4>},
        {"mat3", &Reader::uniform<float, 9>},  {"mat4", &Reader::uniform<float, 16>}};
    const Reader reader{flag, text,
                        "a GLSL type, a name and that type's numbers, such as vec2:gain=0.5,2"};
    const auto colon = text.find(':');
    const auto equals = text.find('=', colon);
    const auto type = types.find(text.substr(0, colon));
    if (equals == std::string::npos || type == types.end()) {
        reader.refuse();
    }
    const auto value = (reader.*type->second)(std::string_view(text).substr(equals + 1));
    return {text.substr(colon + 1, equals - colon - 1),
            static_cast<fragpool::UniformType>(value.index()), value};
}

fragpool::Clamp parse_clamp(const std::string& flag, const std::string& text) {
    const Reader reader{flag, text, "two f32 bounds such as 0,6 or -inf,1.5"};
    const auto bounds = split(text, ',');
    if (bounds.size() != 2) {
        reader.refuse();
    }
    return {reader.number<float>(bounds[0]), reader.number<float>(bounds[1])};
}

} // namespace cli
