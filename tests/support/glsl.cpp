#include "support/glsl.hpp"

#include <GLES3/gl32.h>

#include <cctype>
#include <map>
#include <regex>
#include <set>
#include <sstream>
#include <vector>

namespace test {
namespace {

std::vector<std::string> words_of(std::string code) {
    for (auto& c : code) {
        c = std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' ? c : ' ';
    }
    std::istringstream stream(code);
    std::vector<std::string> words;
    for (std::string word; stream >> word;) {
        words.push_back(word);
    }
    return words;
}

/// For each function and macro, the words in it.
struct Mentions {
    std::map<std::string, std::vector<std::string>> of;
    std::vector<std::string> functions;

    explicit Mentions(const std::string& program) {
        std::istringstream lines(program);
        std::string inside;
        for (std::string line; std::getline(lines, line);) {
            line = line.substr(0, line.find("//"));
            const auto words = words_of(line);
            if (line.starts_with("#define")) {
                inside = words[1];
            } else if (!line.starts_with(" ") && !line.starts_with("layout") &&
                       line.find('{') != std::string::npos) {
                inside = functions.emplace_back(words_of(line.substr(0, line.find('('))).back());
            } else if (line.starts_with("}") || (line.ends_with(";") && !line.starts_with(" ")) ||
                       line.starts_with("layout")) {
                inside.clear();
            }
            of[inside].insert(of[inside].end(), words.begin(), words.end());
        }
    }

    void reach(const std::string& name, std::set<std::string>& reached) {
        if (of.contains(name) && reached.insert(name).second) {
            for (const auto& word : of[name]) {
                reach(word, reached);
            }
        }
    }
};

bool is_type(const std::string& word) {
    static const std::set<std::string> types{"bool",  "int",    "uint",     "float",
                                             "Value", "Values", "fp_Value", "fp_Values"};
    return types.contains(word) ||
           (word.size() <= 5 && (word.find("vec") <= 1 || word.starts_with("mat")) &&
            std::isdigit(word.back()) != 0);
}

/// A line that declares a variable and gives it no value, or an `out` parameter, which has none.
std::string unset_variable_in(const std::string& program) {
    std::istringstream lines(program);
    for (std::string line; std::getline(lines, line);) {
        line = line.substr(0, line.find("//"));
        std::istringstream statements(replaced(replaced(line, "{", "{;"), "for (", ";"));
        for (std::string statement; std::getline(statements, statement, ';');) {
            const auto words = words_of(statement);
            // An array cannot have one, since it may have no constructor.
            const bool is_bare =
                statement.find_first_of("=()[") == std::string::npos && !statements.eof();
            const bool has_out = statement.find("(out ") != std::string::npos ||
                                 statement.find(", out ") != std::string::npos;
            if (has_out || (is_bare && words.size() > 1 && is_type(words[0]))) {
                return line;
            }
        }
    }
    return "";
}

/// What some vendor's compiler is known to refuse or to get wrong.
std::string risky_construct_in(const std::string& code) {
    static const std::vector<std::pair<const char*, std::regex>> risks{
        {"Arm's compiler refuses an array's constructor or type",
         std::regex(R"(\b(float|u?int|bool|[biu]?vec[234])\s*\[)")},
        {"Arm's compiler refuses an array as a parameter",
         std::regex(R"(^\w.*[(,] ?\w+ \w+\[.*\{)")},
        {"NVIDIA's compiler loses a chain of assignments to a swizzle",
         std::regex(R"(\.[xyzw]+ = [\w.]+ = )")},
        {"several compilers misplace an index into a swizzle", std::regex(R"(\.[xyzw]{2,4}\[)")},
        {"Safari's compiler refuses to increment a swizzle",
         std::regex(R"(\.[xyzw]{2,4}(\+\+|--))")},
        {"several compilers get do and switch wrong", std::regex(R"(\b(do|switch)\b)")},
    };
    // Most lines come again and again, and a search is slow.
    thread_local std::set<std::string> sound;
    std::istringstream lines(code);
    for (std::string line; std::getline(lines, line);) {
        line = line.substr(0, line.find("//"));
        if (sound.contains(line)) {
            continue;
        }
        for (const auto& [why, pattern] : risks) {
            if (std::regex_search(line, pattern)) {
                return why + (": " + line);
            }
        }
        sound.insert(line);
    }
    return "";
}

/// Of arrays of `ivec4` whose lengths are numbers, which are all whose count varies.
std::size_t shared_bytes_in(const std::string& code) {
    std::size_t bytes = 0;
    for (auto at = code.find("shared ivec4"); at != std::string::npos;
         at = code.find("shared ivec4", at + 1)) {
        bytes += 16 * std::stoul(code.substr(code.find('[', at) + 1, 9));
    }
    return bytes;
}

} // namespace

std::string flaw_in(const std::string& program) {
    const auto ours = program.substr(0, program.find("// the app's own"));
    if (const auto line = unset_variable_in(ours); !line.empty()) {
        return "a variable is unset: " + line;
    }
    if (auto risk = risky_construct_in(ours); !risk.empty()) {
        return risk;
    }
    if (shared_bytes_in(ours) > 16384) {
        return "it shares more memory than ES 3.1 promises";
    }
    for (const auto& word : words_of(program)) {
        if (word == "struct") {
            return "it has a struct";
        }
    }
    Mentions mentions(program);
    std::set<std::string> reached;
    mentions.reach("main", reached);
    for (const auto& function : mentions.functions) {
        // This one is overloaded to take an expression of any type.
        if (reached.erase(function) == 0 && function != "fp_as_i32") {
            return function + " is never called, or is overloaded";
        }
    }
    return "";
}

void set_checked_source(unsigned shader, const std::string& program, const Rewrite& rewrite) {
    const auto flaw = flaw_in(program);
    const auto source = flaw.empty() ? (rewrite ? rewrite(program) : program)
                                     : "#version 300 es\n#error " + flaw + "\n";
    const char* text = source.c_str();
    glShaderSource(shader, 1, &text, nullptr);
}

std::ptrdiff_t loops_in(const std::string& program) {
    std::istringstream lines(program);
    std::ptrdiff_t loops = 0;
    for (std::string line; std::getline(lines, line);) {
        loops +=
            line.find("for (") != std::string::npos || line.find("while (") != std::string::npos
                ? 1
                : 0;
    }
    return loops;
}

Rewrite blending_as(int bits, const std::string& expression) {
    const auto prelude = "const float fault_steps = " + std::to_string(1 << bits) + R"(.0;
vec4 fault_texel(highp sampler2D x, vec2 at) {
    return texelFetch(x, clamp(ivec2(at), ivec2(0), textureSize(x, 0) - 1), 0);
}
vec4 fault_blend(highp sampler2D x, vec2 place, float level) {
    vec2 at = round((place * vec2(textureSize(x, 0)) - 0.5) * fault_steps) / fault_steps;
    vec2 first = floor(at);
    vec4 y = mix(mix(fault_texel(x, first), fault_texel(x, first + vec2(1, 0)), at.x - first.x),
                 mix(fault_texel(x, first + vec2(0, 1)), fault_texel(x, first + 1.0), at.x - first.x),
                 at.y - first.y);
    return )" + expression +
                         ";\n}\n";
    return [=](const std::string& program) {
        static const std::regex blend(R"(textureLod(\(\w+, (clamp\()?place))");
        const auto rewritten = std::regex_replace(program, blend, "fault_blend$1");
        return rewritten == program ? program
                                    : replaced(rewritten, "precision highp int;\n",
                                               "precision highp int;\n" + prelude);
    };
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

} // namespace test
