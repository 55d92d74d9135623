// Messages name options as their caller writes them. Everything here takes the names that C++ has.

#pragma once

#include "core/enumerations.hpp"
#include "core/text.hpp"

#include <string>
#include <string_view>
#include <type_traits>

namespace fragpool {

/// Each binding has its own, as a constant.
struct Spelling {
    /// A function or a field by itself, such as `output_gradient`.
    std::string (*word)(std::string_view name) = [](std::string_view name) {
        return std::string(name);
    };
    /// An option, such as `.count_pad`.
    std::string (*option)(std::string_view name) = [](std::string_view name) {
        return fmt::format(".{}", name);
    };
    /// An option with one of its choices, such as `.border Border::wrap`.
    std::string (*choice)(std::string_view option, const Enumeration& choices, int chosen);
};

/// Of whoever is calling on this thread. A binding sets it around its calls.
const Spelling*& callers_spelling();

std::string spell_word(std::string_view word);
std::string spell(std::string_view option);

// With its value.
std::string spell(std::string_view option, const Enumeration& choices, int chosen);
std::string spell(std::string_view option, const Padding& pad);
std::string spell(std::string_view option, const Clamp& clamp);

template <class Value>
std::string spell(std::string_view option, const Value& value) {
    if constexpr (std::is_enum_v<Value>) {
        return spell(option, enumeration<Value>, static_cast<int>(value));
    } else {
        return fmt::format("{} {}", spell(option), value);
    }
}

} // namespace fragpool
