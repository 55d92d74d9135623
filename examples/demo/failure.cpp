#include "failure.hpp"

#include <algorithm>
#include <cctype>
#include <iterator>
#include <sstream>
#include <vector>

namespace demo {
namespace {

std::string hyphenated(std::string word) {
    std::replace(word.begin(), word.end(), '_', '-');
    return word;
}

std::string as_flag(const std::string& word, const std::string& next) {
    if (word == ".indices" && next.starts_with("IndexKind::")) {
        return "--index";
    }
    if (word == ".weighting") {
        return "";
    }
    if (word.starts_with("Weighting::")) {
        return "--" + word.substr(word.rfind(':') + 1);
    }
    if (word == ".quirks") {
        return "--quirk";
    }
    if (word.starts_with("(")) {
        return std::string("(").append(as_flag(word.substr(1), next));
    }
    if (word.starts_with(".") && std::islower(static_cast<unsigned char>(word[1])) != 0) {
        return "--" + hyphenated(word.substr(1));
    }
    if (const auto scope = word.find("::"); scope != std::string::npos) {
        auto value = hyphenated(word.substr(scope + 2));
        std::erase_if(value, [](char c) { return c == '(' || c == ')'; });
        return value;
    }
    return word;
}

} // namespace

std::string with_flags(const std::string& message) {
    std::istringstream stream(message);
    const std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
    std::string text;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const auto flag = as_flag(words[i], i + 1 < words.size() ? words[i + 1] : "");
        text.append(text.empty() || flag.empty() ? "" : " ").append(flag);
    }
    return text;
}

} // namespace demo
