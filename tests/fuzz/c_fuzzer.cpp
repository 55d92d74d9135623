#include "c/twins.hpp"
#include "core/request/option_table.hpp"
#include "core/tensor/storage.hpp"
#include "plan/operators/planner.hpp"

#include <fuzzer/FuzzedDataProvider.h>

#include <algorithm>
#include <cstdlib>

namespace {

using namespace fragpool;

// A wild pointer is beyond any check. The table of options says where they all are.

template <class Struct, class Field>
void clear_pointer(Struct& given, Field Struct::*field) {
    if constexpr (std::is_pointer_v<Field>) {
        given.*field = nullptr;
    }
}

template <class Struct, class Field>
void clear_pointer(Struct& given, Flagged<Struct, Field> place) {
    clear_pointer(given, place.field);
}

template <class Struct, class Element>
void clear_pointer(Struct& given, Counted<Struct, Element> place) {
    clear_pointer(given, place.first);
}

/// From zeros with a few words changed, in a block of the size that it claims, so that a sanitizer
/// sees any read past that.
template <class Struct>
auto any_options(FuzzedDataProvider& bytes) {
    using Options = decltype(c::twin(std::declval<const Struct*>()));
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

    Struct given{};
    const auto known = std::min(4 * words, sizeof given);
    std::memcpy(&given, block.data(), known);
    given.struct_size = 4 * words;
    for_each_option<Options>([&](auto, auto in_c, const Option&) { clear_pointer(given, in_c); });
    std::memcpy(block.data(), &given, known);
    return c::twin(reinterpret_cast<const Struct*>(block.data()));
}

Request any_request(FuzzedDataProvider& bytes) {
    switch (bytes.ConsumeIntegralInRange(0, 9)) {
    case 0: return any_options<fragpool_peak_options>(bytes);
    case 1: return any_options<fragpool_unpool_options>(bytes);
    case 2: return any_options<fragpool_warp_options>(bytes);
    case 3: return any_options<fragpool_summary_options>(bytes);
    case 4: return any_options<fragpool_histogram_options>(bytes);
    case 5: return any_options<fragpool_locate_options>(bytes);
    case 6: return any_options<fragpool_detect_options>(bytes);
    case 7: return any_options<fragpool_convert_options>(bytes);
    case 8: return any_options<fragpool_gather_options>(bytes);
    default:
        return PoolRequest{static_cast<Reduction>(bytes.ConsumeIntegralInRange(-1, 12)),
                           any_options<fragpool_pool_options>(bytes)};
    }
}

/// One that is accepted gives each texel a place of its own.
void check_any_packing(FuzzedDataProvider& bytes, const Shape& shape) {
    c::must(check_tensor(shape, DType::u8, ""));
    const auto parts = bytes.ConsumeIntegralInRange<std::size_t>(1, 3);
    const auto packing =
        c::must(Packing::parse(bytes.ConsumeRandomLengthString(), shape, parts, ""));
    const auto [width, height, layers] = packing.size_for(extent_of(shape));
    if (width * height * layers != texels_of(extent_of(shape))) {
        std::abort();
    }
}

} // namespace

// Any bits in a struct from C are refused with a message, or planned.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    FuzzedDataProvider bytes(data, size);
    const fragpool_shape shape{{bytes.ConsumeIntegralInRange(-1, 6), {2, 9, 9, 4, 3}},
                               bytes.ConsumeIntegralInRange(-1, 14)};
    const auto status = c::guarded([&] {
        if (bytes.ConsumeIntegralInRange(0, 7) == 7) {
            check_any_packing(bytes, c::twin(&shape));
            return;
        }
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
