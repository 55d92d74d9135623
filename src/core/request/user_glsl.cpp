#include "core/request/user_glsl.hpp"

#include "core/error.hpp"
#include "core/tensor/dtype.hpp"
#include "core/text.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>
#include <span>

namespace fragpool {
namespace {

bool is_word_character(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

/// Refuses a use of any name that is declared from `first` to the end of its statement.
Result<void> check_unread(std::span<const Token> tokens, std::size_t first) {
    int depth = 0;
    for (auto i = first; i + 1 < tokens.size() && (depth > 0 || tokens[i].text != ";"); ++i) {
        const auto& name = tokens[i].text;
        depth += name == "{" ? 1 : name == "}" ? -1 : 0;
        const auto& next = tokens[i + 1].text;
        if (!is_word_character(name.front()) || is_reserved_word(name) ||
            (next != ";" && next != "," && next != "[" && next != "=")) {
            continue;
        }
        for (auto use = i + 1; use < tokens.size(); ++use) {
            if (tokens[use].text == name && tokens[use - 1].text != ".") {
                return invalid("line {}: nothing can set the uniform '{}' that the GLSL declares "
                               "itself: list it among the uniforms instead",
                               tokens[use].line, name);
            }
        }
    }
    return {};
}

/// Whether the word is one of the stems and then one of the endings.
bool is_in_family(std::string_view word, std::initializer_list<std::string_view> stems,
                  std::string_view endings) {
    return any_of(stems, [&](std::string_view stem) {
        return word.starts_with(stem) && has_word(endings, word.substr(stem.size()));
    });
}

/// Of an integer input, as `x` or `x.bgra`, or of a whole number, as `255.` or `255.0`.
std::optional<CodeRange> range_of_term(std::span<const Token> term,
                                       const std::map<std::string, DType>& inputs) {
    if (term.empty() || term.size() > 3 || (term.size() > 1 && term[1].text != ".")) {
        return {};
    }
    const auto& head = term.front().text;
    if (const auto input = inputs.find(head); input != inputs.end()) {
        return is_float(input->second) ? std::nullopt : std::optional(codes_of(input->second));
    }
    int number = 0;
    const auto [end, error] = std::from_chars(head.data(), head.data() + head.size(), number);
    const bool is_whole = error == std::errc{} && end == head.data() + head.size() &&
                          (term.size() == 2 || (term.size() == 3 && term[2].text == "0"));
    return is_whole ? std::optional(CodeRange{number, number}) : std::nullopt;
}

} // namespace

std::vector<Token> tokens_of(std::string_view glsl) {
    // A backslash joins two lines before anything else is read, even within a word.
    std::string text;
    std::vector<int> lines;
    int line = 1;
    for (const char c : with_line_feeds(glsl)) {
        if (c == '\n' && text.ends_with('\\')) {
            text.pop_back();
            lines.pop_back();
        } else {
            text += c;
            lines.push_back(line);
        }
        line += c == '\n' ? 1 : 0;
    }

    std::vector<Token> tokens;
    for (std::string_view rest = text; !rest.empty();) {
        std::size_t length = 1;
        if (rest.starts_with("//")) {
            length = rest.find('\n');
        } else if (rest.starts_with("/*")) {
            length = std::min(rest.find("*/", 2), rest.size()) + 2;
        } else if (std::isspace(static_cast<unsigned char>(rest.front())) == 0) {
            const auto word =
                std::find_if_not(rest.begin(), rest.end(), is_word_character) - rest.begin();
            length = std::max(length, static_cast<std::size_t>(word));
            tokens.push_back(
                {std::string(rest.substr(0, length)), lines[text.size() - rest.size()]});
        }
        rest.remove_prefix(std::min(length, rest.size()));
    }
    return tokens;
}

Result<void> check_glsl(std::string_view glsl) {
    const auto tokens = tokens_of(glsl);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const auto& [text, line] = tokens[i];
        if (text == "discard") {
            return invalid("line {}: discard would leave a texel as it was: use return", line);
        }
        if (text.starts_with("gl_") && !text.starts_with("gl_Max") && !text.starts_with("gl_Min")) {
            return invalid(
                "line {}: {} depends on how a tensor is stored and drawn: a program has out_at",
                line, text);
        }
        if (text == "uniform") {
            TRY(check_unread(tokens, i));
        }
    }
    return {};
}

Result<void> check_expression(std::string_view glsl) {
    const auto tokens = tokens_of(glsl);
    if (tokens.empty()) {
        return invalid("the expression is empty");
    }
    std::vector<int> open_lines;
    for (const auto& [text, line] : tokens) {
        if (text == ";" || text == "{" || text == "}" || text == "#" ||
            (open_lines.empty() && (text == ")" || text == ","))) {
            return invalid("line {}: '{}' does not belong in the expression {}", line, text, glsl);
        }
        if (text == "(") {
            open_lines.push_back(line);
        } else if (text == ")") {
            open_lines.pop_back();
        }
    }
    if (!open_lines.empty()) {
        return invalid("line {}: '(' is never closed in the expression {}", open_lines.back(),
                       glsl);
    }
    return {};
}

bool gives_only_codes(std::string_view glsl, const std::map<std::string, DType>& inputs,
                      DType dtype) {
    // Up to here a float holds every partial sum, in whatever order a compiler adds.
    constexpr double exact_limit = 0x1p24;
    const auto is_sign = [](const Token& token) { return token.text == "+" || token.text == "-"; };
    const auto tokens = tokens_of(fmt::format("+ {}", glsl));
    double lowest = 0;
    double highest = 0;
    double magnitude = 0;
    for (std::span rest = tokens; !rest.empty();) {
        const bool subtracts = rest.front().text == "-";
        rest = rest.subspan(1);
        const auto length = static_cast<std::size_t>(
            std::find_if(rest.begin(), rest.end(), is_sign) - rest.begin());
        const auto term = range_of_term(rest.first(length), inputs);
        if (!term) {
            return false;
        }
        lowest += subtracts ? -1.0 * term->highest : term->lowest;
        highest += subtracts ? -1.0 * term->lowest : term->highest;
        magnitude += term->highest + 1.0;
        rest = rest.subspan(length);
    }
    const auto codes = codes_of(dtype);
    return !is_float(dtype) && magnitude <= exact_limit && lowest >= codes.lowest &&
           highest <= codes.highest;
}

std::string with_line_feeds(std::string_view glsl) {
    std::string text;
    for (std::size_t i = 0; i < glsl.size(); ++i) {
        const bool is_pair = glsl.substr(i, 2) == "\r\n" || glsl.substr(i, 2) == "\n\r";
        text += glsl[i] == '\r' ? '\n' : glsl[i];
        i += is_pair ? 1 : 0;
    }
    return text;
}

std::string lines_with_loops(std::string_view glsl) {
    std::string lines;
    int last = 0;
    for (const auto& [text, line] : tokens_of(glsl)) {
        if ((text == "for" || text == "while") && line != last) {
            lines += fmt::format("{}{}", last == 0 ? "" : ", ", line);
            last = line;
        }
    }
    return lines;
}

bool is_reserved_word(std::string_view word) {
    constexpr std::string_view keywords =
        "active asm atomic_uint attribute bool break buffer case cast centroid class coherent"
        " common const continue default discard do double else enum extern external false filter"
        " fixed flat float for goto half highp if in inline inout input int interface invariant"
        " layout long lowp mediump namespace noinline noperspective out output partition patch"
        " precise precision public readonly resource restrict return sample shared short sizeof"
        " smooth static struct subroutine superp switch template this true typedef uint uniform"
        " union unsigned using varying void volatile while writeonly";
    return has_word(keywords, word) ||
           is_in_family(word, {"vec", "bvec", "dvec", "fvec", "hvec", "ivec", "uvec"}, "2 3 4") ||
           is_in_family(word, {"mat", "dmat"}, "2 3 4 2x2 2x3 2x4 3x2 3x3 3x4 4x2 4x3 4x4") ||
           is_in_family(word, {"sampler", "isampler", "usampler", "image", "iimage", "uimage"},
                        "1D 1DArray 1DArrayShadow 1DShadow 2D 2DArray 2DArrayShadow 2DMS 2DMSArray"
                        " 2DRect 2DRectShadow 2DShadow 3D 3DRect Buffer Cube CubeArray"
                        " CubeArrayShadow CubeShadow ExternalOES");
}

} // namespace fragpool
