#include "support/glsl.hpp"

#include <GLES3/gl32.h>

#include <cctype>
#include <map>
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
            } else if (!line.starts_with(" ") && line.find('{') != std::string::npos) {
                inside = functions.emplace_back(words_of(line.substr(0, line.find('('))).back());
            } else if (!line.empty() && !line.starts_with(" ")) {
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

} // namespace

std::string flaw_in(const std::string& program) {
    for (const auto& word : words_of(program)) {
        if (word == "struct") {
            return "it has a struct";
        }
    }
    Mentions mentions(program);
    std::set<std::string> reached;
    mentions.reach("main", reached);
    for (const auto& function : mentions.functions) {
        if (reached.erase(function) == 0) {
            return function + " is never called, or is overloaded";
        }
    }
    return "";
}

void set_checked_source(unsigned shader, const std::string& program) {
    const auto flaw = flaw_in(program);
    const auto source = flaw.empty() ? program : "#version 300 es\n#error " + flaw + "\n";
    const char* text = source.c_str();
    glShaderSource(shader, 1, &text, nullptr);
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

} // namespace test
