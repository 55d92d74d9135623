#pragma once

#include "cli/flags/option_values.hpp"
#include "core/request/option_table.hpp"
#include "core/spelling.hpp"

#include <CLI/CLI.hpp>

// Flags that write straight into a field, in the notation of the field's type.

namespace cli {

template <class Value>
struct Notation {
    Value (*parse)(const std::string& flag, const std::string& text);
    const char* name;
};

// clang-format off
inline Notation<int> notation_of(int /*any*/) { return {parse_whole, "N"}; }
inline Notation<float> notation_of(float /*any*/) { return {parse_real, "X"}; }
inline Notation<double> notation_of(double /*any*/) { return {parse_double, "X"}; }
inline Notation<fragpool::Sizes> notation_of(const fragpool::Sizes& /*any*/) { return {parse_sizes, "N[,N...]"}; }
inline Notation<fragpool::Reals> notation_of(const fragpool::Reals& /*any*/) { return {parse_reals, "X[,X...]"}; }
inline Notation<fragpool::Clamp> notation_of(const fragpool::Clamp& /*any*/) { return {parse_clamp, "LO,HI"}; }
inline Notation<std::vector<fragpool::Reals>> notation_of(const std::vector<fragpool::Reals>& /*any*/) { return {parse_taps, "X,X...[/X,X...]"}; }
inline Notation<std::vector<fragpool::Reduction>> notation_of(const std::vector<fragpool::Reduction>& /*any*/) { return {parse_reductions, "min,max,..."}; }
// clang-format on

inline Notation<fragpool::Padding> notation_of(const fragpool::Padding& /*any*/) {
    return {parse_padding, "valid|same|same-lower|N[,N...]|BEFORE:AFTER[,...]"};
}

template <class Value>
concept has_notation = std::is_same_v<decltype(notation_of(Value{})), Notation<Value>>;

/// Calls `choose` with the number of the name that is given.
inline CLI::Option* add_choice(CLI::App& app, const std::string& flag,
                               const fragpool::Enumeration& choices,
                               const std::function<void(int)>& choose, const std::string& help) {
    std::map<std::string, int> numbers;
    std::string notation;
    for (int number = 0; !choices[number].empty(); ++number) {
        const auto name = fragpool::spell_word(choices[number]);
        numbers.emplace(name, number);
        notation.append(number > 0 ? "|" : "").append(name);
    }
    const auto assign = [=](const std::string& name) { choose(numbers.at(name)); };
    return app.add_option_function<std::string>(flag, assign, help)
        ->check(CLI::IsMember(numbers).description(""))
        ->type_name(notation);
}

template <class Field>
auto without_optional(const Field& field) {
    if constexpr (requires { field.has_value(); }) {
        return std::remove_cvref_t<decltype(*field)>{};
    } else {
        return field;
    }
}

template <class Field>
CLI::Option* add_flag(CLI::App& app, const std::string& flag, Field& field,
                      const std::string& help) {
    using Value = decltype(without_optional(field));
    if constexpr (std::is_same_v<Value, bool>) {
        return app.add_flag(flag, field, help);
    } else if constexpr (std::is_enum_v<Value>) {
        const auto choose = [&field](int number) { field = static_cast<Value>(number); };
        return add_choice(app, flag, fragpool::enumeration<Value>, choose, help);
    } else {
        const auto notation = notation_of(Value{});
        const auto assign = [=, &field](const std::string& text) {
            field = notation.parse(flag, text);
        };
        return app.add_option_function<std::string>(flag, assign, help)->type_name(notation.name);
    }
}

/// One flag for each row. Those that the command does not take stay out of its help, and are left
/// for the library to refuse.
template <class Options>
void add_flags(CLI::App& app, Options& options) {
    fragpool::for_each_option<Options>([&](auto field, auto /*in_c*/, const fragpool::Option& row) {
        using Value = decltype(without_optional(options.*field));
        if constexpr (std::is_enum_v<Value> || std::is_same_v<Value, bool> || has_notation<Value>) {
            if (row.has_own_flag) {
                return;
            }
            auto* flag =
                add_flag(app, fragpool::spell(row.name), options.*field, std::string(row.help));
            if (!row.is_for(app.get_name())) {
                flag->group("");
            }
        }
    });
}

} // namespace cli
