// Helpers for text, and how messages and generated source show the library's own types.

#pragma once

#include <fragpool/options.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "core/ranges.hpp"

namespace fragpool {

/// Whether a list such as "max min" has the word.
constexpr bool has_word(std::string_view words, std::string_view word) {
    const auto end = std::min(words.find(' '), words.size());
    return words.substr(0, end) == word ||
           (end < words.size() && has_word(words.substr(end + 1), word));
}

std::string text_of(const Sizes& sizes);
std::string text_of(const Reals& reals);
std::string text_of(const Shape& shape);

/// Each line behind its number.
std::string numbered(std::string_view source);

template <class T, class... Candidates>
concept one_of = (std::is_same_v<T, Candidates> || ...);

} // namespace fragpool

namespace fmt {

/// They take no format specification, whose parser would add to the library's size.
template <fragpool::one_of<fragpool::Sizes, fragpool::Reals, fragpool::Shape, fragpool::DType,
                           fragpool::Reduction>
              T>
struct formatter<T> {
    static constexpr auto parse(format_parse_context& context) { return context.begin(); }

    static auto format(const T& value, format_context& context) {
        if constexpr (std::is_enum_v<T>) {
            return fmt::format_to(context.out(), "{}", name_of(value));
        } else {
            return fmt::format_to(context.out(), "{}", text_of(value));
        }
    }
};

} // namespace fmt
