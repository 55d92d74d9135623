#include "core/spelling.hpp"

#include <algorithm>
#include <cctype>

namespace fragpool {
namespace {

char upper(char letter) {
    return static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
}

std::string spell_choice(const Enumeration& choices, std::string_view name) {
    std::string constant(name);
    std::transform(name.begin(), name.end(), constant.begin(), upper);
    switch (callers_language()) {
    case Language::cpp: return fmt::format("{}::{}", choices.type, name);
    case Language::c: return fmt::format("FRAGPOOL_{}_{}", choices.c_prefix, constant);
    case Language::javascript: return fmt::format("'{}'", name);
    case Language::command_line: break;
    }
    return spell_word(name);
}

} // namespace

Language& callers_language() {
    thread_local auto language = Language::cpp;
    return language;
}

std::string spell_word(std::string_view word) {
    std::string spelled(word);
    if (callers_language() == Language::command_line) {
        std::replace(spelled.begin(), spelled.end(), '_', '-');
    } else if (callers_language() == Language::javascript) {
        for (auto gap = spelled.find('_'); gap != std::string::npos; gap = spelled.find('_')) {
            spelled.replace(gap, 2, 1, upper(spelled[gap + 1]));
        }
    }
    return spelled;
}

std::string spell(std::string_view option) {
    switch (callers_language()) {
    case Language::javascript: return spell_word(option);
    case Language::command_line: return option == "quirks" ? "--quirk" : "--" + spell_word(option);
    default: return "." + spell_word(option);
    }
}

std::string spell(std::string_view option, const Enumeration& choices, int choice) {
    if (choices[choice].empty()) {
        return spell(option, choice);
    }
    const auto name = spell_choice(choices, choices[choice]);
    // On the command line these two name files, so their choices have flags of their own.
    if (callers_language() == Language::command_line && option == "weighting") {
        return spell(name);
    }
    if (callers_language() == Language::command_line && option == "indices") {
        return "--indices with --index " + name;
    }
    return spell(option, name);
}

} // namespace fragpool
