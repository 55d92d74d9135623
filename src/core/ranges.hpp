// The algorithms of `std::ranges` that we use most. libc++ 14, which is Debian 12's, has none of
// them.

#pragma once

#include <algorithm>
#include <iterator>

namespace fragpool {

constexpr bool any_of(const auto& range, auto test) {
    return std::any_of(std::begin(range), std::end(range), test);
}

constexpr bool all_of(const auto& range, auto test) {
    return std::all_of(std::begin(range), std::end(range), test);
}

constexpr bool none_of(const auto& range, auto test) {
    return !any_of(range, test);
}

constexpr bool contains(const auto& range, const auto& value) {
    return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

/// Null if no element passes.
constexpr auto* first_of(auto&& range, auto test) {
    const auto found = std::find_if(std::begin(range), std::end(range), test);
    return found != std::end(range) ? &*found : nullptr;
}

} // namespace fragpool
