#pragma once

#include "cli/files/failure.hpp"
#include "cli/files/npy.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

// Files hold f64 and integers of 32 and 64 bits, which the GPU's arithmetic does not.

namespace cli {

template <class From>
class Numbers {
public:
    explicit Numbers(const Array& wide) : wide_(wide) {}
    /// Questions then go only to those that take part.
    Numbers(const Array& wide, const Narrowing& narrowing)
        : wide_(wide), skip_(narrowing.skip),
          masked_(narrowing.masked ? narrowing.masked(wide.shape) : std::vector<bool>()) {}

    std::optional<From> first_that(const auto& predicate) const {
        for (std::int64_t i = 0, count = wide_.shape.elements(); i < count; ++i) {
            if (const auto number = element<From>(wide_, i); takes_part(i) && predicate(number)) {
                return number;
            }
        }
        return std::nullopt;
    }

    Array converted(const auto& convert) const {
        using To = decltype(convert(From{}));
        const auto count = static_cast<std::size_t>(wide_.shape.elements());
        Array array{wide_.shape, fragpool::dtype_of<To>(),
                    std::vector<std::byte>(count * sizeof(To))};
        for (std::size_t i = 0; i < count; ++i) {
            const To number = convert(element<From>(wide_, static_cast<std::int64_t>(i)));
            std::memcpy(&array.data[i * sizeof number], &number, sizeof number);
        }
        return array;
    }

    /// The first that `f32` moves by more than `leeway`.
    std::optional<From> first_moved(long double leeway) const {
        return first_that([&](From number) {
            const auto exact = static_cast<long double>(number);
            return std::isfinite(exact) && std::abs(static_cast<float>(number) - exact) > leeway;
        });
    }

    /// From the least finite number to the greatest, or their size if those are equal.
    long double span() const {
        auto least = HUGE_VALL;
        auto greatest = -HUGE_VALL;
        for (std::int64_t i = 0, count = wide_.shape.elements(); i < count; ++i) {
            if (const auto number = static_cast<long double>(element<From>(wide_, i));
                takes_part(i) && std::isfinite(number)) {
                least = std::min(least, number);
                greatest = std::max(greatest, number);
            }
        }
        return greatest > least ? greatest - least : std::abs(greatest);
    }

private:
    bool takes_part(std::int64_t i) const {
        return static_cast<double>(element<From>(wide_, i)) != skip_ &&
               (masked_.empty() || !masked_[static_cast<std::size_t>(i)]);
    }

    const Array& wide_;
    std::optional<double> skip_{};
    std::vector<bool> masked_{};
};

template <class From>
[[noreturn]] void refuse_loss(From number, const char* also = "") {
    throw BadInput("it holds " + digits_of(number) + ", which f32 makes " +
                   digits_of(static_cast<float>(number)) + also + ": pass --narrow to accept that");
}

/// Nothing if they are to be `f32`.
template <std::integral From>
std::optional<Array> as_i32(const Numbers<From>& numbers, Holds holds, bool accepts_loss) {
    const auto is_too_wide = [](From number) { return !std::in_range<std::int32_t>(number); };
    if (holds == Holds::values || holds == Holds::ranks ||
        (holds == Holds::extremes && (accepts_loss || !numbers.first_moved(0)))) {
        return std::nullopt;
    }
    if (const auto too_wide = numbers.first_that(is_too_wide);
        too_wide && holds != Holds::indices) {
        if (holds == Holds::extremes) {
            refuse_loss(*numbers.first_moved(0), ", and i32 cannot hold them all");
        }
        throw BadInput("it holds " + digits_of(*too_wide) + ", which i32 cannot");
    }
    return numbers.converted(
        [&](From number) { return is_too_wide(number) ? -1 : static_cast<std::int32_t>(number); });
}

/// The numbers of `wide`, which are `From`s whatever its dtype says. With `accepts_loss`, what
/// would be refused for its digits becomes `f32`.
template <class From>
Array narrow(const Array& wide, const Narrowing& narrowing) {
    const auto holds = narrowing.holds;
    const Numbers<From> numbers(wide);
    if (holds == Holds::mask) {
        return numbers.converted(
            [](From number) { return static_cast<std::uint8_t>(number != 0); });
    }
    if constexpr (std::integral<From>) {
        if (auto exact = as_i32(numbers, holds, narrowing.accepts_loss)) {
            return std::move(*exact);
        }
    }
    if (!narrowing.accepts_loss) {
        const Numbers<From> judged(wide, narrowing);
        const bool must_be_exact = holds == Holds::ranks && std::integral<From>;
        if (const auto moved = judged.first_moved(must_be_exact ? 0 : judged.span() / 1000)) {
            refuse_loss(*moved);
        }
    }
    return numbers.converted([](From number) { return static_cast<float>(number); });
}

} // namespace cli
