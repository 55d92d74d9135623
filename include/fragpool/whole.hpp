#pragma once

#include <concepts>
#include <optional>

namespace fragpool {

/// A `std::optional` that takes no fraction, where a plain one would cut 2.5 to 2 without a word.
template <std::integral T>
struct OptionalWhole : std::optional<T> {
    OptionalWhole() = default;
    OptionalWhole(std::nullopt_t /*none*/) {}
    OptionalWhole(T value) : std::optional<T>(value) {}
    template <std::integral Other>
    OptionalWhole(std::optional<Other> value) : std::optional<T>(value) {}
    OptionalWhole(std::floating_point auto fraction) = delete;
};

} // namespace fragpool
