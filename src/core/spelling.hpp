#pragma once

#include "core/enumerations.hpp"
#include "core/text.hpp"

// Messages name options as their caller writes them. These take the names that C++ has.

namespace fragpool {

enum class Language { cpp, c, javascript, command_line };

/// Of whoever is calling on this thread. A binding sets it around its calls.
Language& callers_language();

/// A function or a field by itself: `output_gradient`, `outputGradient`.
std::string spell_word(std::string_view word);

/// An option: `.count_pad`, `countPad`, `--count-pad`.
std::string spell(std::string_view option);

/// With one of its choices: `.border Border::wrap`, `border 'wrap'`, `--border wrap`.
std::string spell(std::string_view option, const Enumeration& choices, int choice);

/// With its value.
template <class Value>
std::string spell(std::string_view option, const Value& value) {
    if constexpr (std::is_enum_v<Value>) {
        return spell(option, enumeration<Value>, static_cast<int>(value));
    } else {
        return fmt::format("{} {}", spell(option), value);
    }
}

} // namespace fragpool
