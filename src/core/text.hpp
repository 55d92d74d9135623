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

template <fragpool::one_of<fragpool::Sizes, fragpool::Reals, fragpool::Shape> T>
struct formatter<T> : formatter<string_view> {
    auto format(const T& value, format_context& context) const {
        return formatter<string_view>::format(text_of(value), context);
    }
};

template <fragpool::one_of<fragpool::DType, fragpool::Reduction> T>
struct formatter<T> : formatter<string_view> {
    auto format(T value, format_context& context) const {
        return formatter<string_view>::format(name_of(value), context);
    }
};

} // namespace fmt
