#include "c/twins.hpp"
#include "plan/planner.hpp"

#include <fuzzer/FuzzedDataProvider.h>

#include <algorithm>
#include <cstdlib>

namespace {

using namespace fragpool;

/// Zeros with a few words changed, in a block of the size that it claims, so that a sanitizer sees
/// any read past that.
template <class Struct>
std::vector<std::int32_t> any_struct(FuzzedDataProvider& bytes) {
    constexpr std::size_t first_word = sizeof(std::size_t) / 4;
    const auto words = bytes.ConsumeBool()
                           ? sizeof(Struct) / 4
                           : bytes.ConsumeIntegralInRange(first_word, sizeof(Struct) / 2);
    std::vector<std::int32_t> block(words);
    for (int changes = bytes.ConsumeIntegralInRange(0, 12); changes > 0; --changes) {
        block[bytes.ConsumeIntegralInRange<std::size_t>(0, words - 1)] =
            bytes.ConsumeBool() ? bytes.ConsumeIntegralInRange(0, 5)
                                : bytes.ConsumeIntegral<std::int32_t>();
    }
    const auto size = 4 * words;
    std::memcpy(block.data(), &size, sizeof size);
    return block;
}

Request any_request(FuzzedDataProvider& bytes) {
    switch (bytes.ConsumeIntegralInRange(0, 2)) {
    case 0:
        return c::twin(reinterpret_cast<const fragpool_peak_options*>(
            any_struct<fragpool_peak_options>(bytes).data()));
    case 1:
        return c::twin(reinterpret_cast<const fragpool_unpool_options*>(
            any_struct<fragpool_unpool_options>(bytes).data()));
    default: break;
    }
    auto block = any_struct<fragpool_pool_options>(bytes);
    // A wild pointer is beyond any check.
    for (const auto pointer :
         {offsetof(fragpool_pool_options, glsl), offsetof(fragpool_pool_options, uniforms)}) {
        const auto end = std::min(block.size(), (pointer + sizeof(char*)) / 4);
        for (auto word = pointer / 4; word < end; ++word) {
            block[word] = 0;
        }
    }
    return PoolRequest{static_cast<Reduction>(bytes.ConsumeIntegralInRange(-1, 12)),
                       c::twin(reinterpret_cast<const fragpool_pool_options*>(block.data()))};
}

} // namespace

// Any bits in a struct from C are refused with a message, or planned.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    FuzzedDataProvider bytes(data, size);
    const fragpool_shape shape{{bytes.ConsumeIntegralInRange(-1, 6), {2, 9, 9, 4, 3}},
                               bytes.ConsumeIntegralInRange(-1, 14)};
    const auto status = c::guarded([&] {
        const auto request = any_request(bytes);
        c::must(check(request));
        c::must(plan::make_plan(
            request, {{c::twin(&shape), c::from_c<DType>(bytes.ConsumeIntegralInRange(0, 8))}},
            {}));
    });
    if (status != FRAGPOOL_OK && *fragpool_error_message() == '\0') {
        std::abort();
    }
    return 0;
}
