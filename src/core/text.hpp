#pragma once

#include <fragpool/options.hpp>

#include <fmt/format.h>

#include <string>
#include <string_view>

// How messages and generated source show the library's own types.

namespace fragpool {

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
