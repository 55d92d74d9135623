#include "ops/backend_state.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace fragpool {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

template <class Out, class In>
Result<std::vector<Out>> pooled(Backend& backend, Reduction reduction, const std::vector<In>& row,
                                const PoolOptions& options) {
    const auto x = backend.upload({1, std::ssize(row)}, row);
    const auto y = x ? backend.pool(reduction, *x, options) : x;
    return y ? backend.download<Out>(*y) : y.error();
}

template <class T>
Result<bool> equals(const Result<std::vector<T>>& got, const std::vector<T>& expected) {
    return got ? Result(*got == expected) : got.error();
}

Result<bool> keeps_f32(Backend& backend) {
    const std::vector row{16777215.0F, 16777214.0F, -infinity, -3e38F, 1e-30F, infinity};
    return equals(pooled<float>(backend, Reduction::max, row, {.window = {1, 2}}),
                  {16777215.0F, -3e38F, infinity});
}

Result<bool> propagates_nan(Backend& backend) {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    const auto got = pooled<float>(backend, Reduction::max, std::vector{1.0F, nan, nan, 1.0F},
                                   {.window = {1, 2}});
    return got ? Result(std::isnan((*got)[0]) && std::isnan((*got)[1])) : got.error();
}

Result<bool> rounds_f16(Backend& backend) {
    const std::vector row{2049.0F, 2051.0F, 0.7F, 65520.0F};
    return equals(
        pooled<Half>(backend, Reduction::max, row, {.window = 1, .out_dtype = DType::f16}),
        {{0x6800}, {0x6802}, {0x399a}, {0x7c00}});
}

Result<bool> rounds_bytes(Backend& backend) {
    const std::vector<std::uint8_t> row{0, 1, 127, 128, 254, 255};
    return equals(pooled<std::uint8_t>(backend, Reduction::avg, row, {.window = {1, 2}}),
                  {1, 128, 255});
}

Result<bool> keeps_sign(Backend& backend) {
    const std::vector<std::int16_t> row{-32768, -32767, -1, 0, 32767, 32766};
    return equals(pooled<std::int16_t>(backend, Reduction::avg, row, {.window = {1, 2}}),
                  {-32768, -1, 32767});
}

/// The sum passes 2^32, and the mean is one part in 70,000 below a half.
Result<bool> carries_sums(Backend& backend) {
    std::vector<std::uint16_t> row(70'000, 65534);
    std::fill_n(row.begin(), row.size() / 2 - 1, 65535);
    return equals(pooled<std::uint16_t>(backend, Reduction::avg, row, {.global = true}), {65534});
}

/// The window starts two billion cells before the input, and the index counts from there.
Result<bool> keeps_high_bits(Backend& backend) {
    constexpr std::int32_t before = 2'000'000'001;
    const auto x = backend.upload({1, 3}, std::vector{0.0F, 0.0F, 1.0F});
    const auto y = x ? backend.pool_with_indices(Reduction::max, *x,
                                                 {.window = {1, before + 3},
                                                  .pad = Padding::uneven({0, before}, 0),
                                                  .indices = IndexKind::window})
                     : x.error();
    return y ? equals(backend.download<std::int32_t>(y->indices), {before + 2}) : y.error();
}

} // namespace

Result<std::vector<Check>> Backend::self_test() {
    using Item = std::pair<const char*, Result<bool> (*)(Backend&)>;
    static constexpr std::array items{
        Item{"f32 precision and infinities", keeps_f32},
        Item{"NaN propagation", propagates_nan},
        Item{"f16 rounding", rounds_f16},
        Item{"u8 rounding", rounds_bytes},
        Item{"signed 16-bit textures", keeps_sign},
        Item{"sums above 32 bits", carries_sums},
        Item{"high bits of integers", keeps_high_bits},
    };
    return ops::guarded(state_, [&]() -> Result<std::vector<Check>> {
        std::vector<Check> checks;
        for (const auto& [name, check] : items) {
            const auto passed = check(*this);
            if (!passed) {
                return passed.error();
            }
            checks.push_back({name, *passed});
        }
        return checks;
    });
}

} // namespace fragpool
