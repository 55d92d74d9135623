#pragma once

#include <fragpool/options.hpp>

#include <fuzzer/FuzzedDataProvider.h>

#include <algorithm>
#include <bit>

namespace fuzz {

using namespace fragpool;

/// Mostly values that pass the checks, so that the fuzzer gets as far as the planner.
class Arguments {
public:
    Arguments(const std::uint8_t* data, std::size_t size) : bytes_(data, size) {}

    int up_to(int most) { return bytes_.ConsumeIntegralInRange(0, most); }
    bool one_in(int odds) { return up_to(odds - 1) == odds - 1; }

    /// Now and then, one past `last`.
    template <class Enum>
    Enum choice(Enum last) {
        return static_cast<Enum>(one_in(64) ? static_cast<int>(last) + 1
                                            : up_to(static_cast<int>(last)));
    }

    /// Of every magnitude, and often at the top of one.
    std::int64_t size(std::int64_t least) {
        if (one_in(64)) {
            return bytes_.ConsumeIntegral<std::int64_t>();
        }
        const auto most = std::int64_t{1} << up_to(one_in(3) ? 31 : 7);
        return one_in(4) ? std::max(least, most - up_to(3))
                         : bytes_.ConsumeIntegralInRange(least, most);
    }

    Sizes sizes(std::size_t count, std::int64_t least) {
        std::vector<std::int64_t> values(count);
        std::generate(values.begin(), values.end(), [&] { return size(least); });
        return values;
    }

    float any_float() {
        return one_in(2) ? static_cast<float>(up_to(8)) / 4
                         : std::bit_cast<float>(bytes_.ConsumeIntegral<std::uint32_t>());
    }

    std::optional<DType> dtype_or_none() {
        return one_in(4) ? std::optional(choice(DType::i32)) : std::nullopt;
    }

    /// Of a range of numbers that is not empty, within `0` to `size`.
    Range range_in(std::int64_t size) {
        const auto begin = bytes_.ConsumeIntegralInRange<std::int64_t>(0, size - 1);
        return {begin, size - bytes_.ConsumeIntegralInRange<std::int64_t>(0, size - begin - 1)};
    }

    bool is_spent() { return bytes_.remaining_bytes() == 0; }

private:
    FuzzedDataProvider bytes_;
};

} // namespace fuzz
