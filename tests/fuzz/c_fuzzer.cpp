#include "c/twins.hpp"
#include "core/request/option_table.hpp"
#include "core/tensor/storage.hpp"
#include "plan/operators/planner.hpp"
#include "support/shared_memory.hpp"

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

/// One that is accepted can be read, and written or refused, with no crash of the driver. Most
/// drivers import nothing: `./run imports sanitize` has one that does.
void check_any_dma_buf(FuzzedDataProvider& bytes, const fragpool_shape& shape) {
    static const test::SharedMemory memory(8192);
    static auto* const gpu = [] {
        fragpool_backend* made = nullptr;
        return fragpool_headless(nullptr, &made) == FRAGPOOL_OK ? made : nullptr;
    }();
    const auto number = [&](std::int32_t usual_most) {
        return bytes.ConsumeIntegralInRange(0, 15) < 15
                   ? bytes.ConsumeIntegralInRange(0, usual_most)
                   : bytes.ConsumeIntegral<std::int32_t>();
    };
    const auto length = [&](std::int32_t most) {
        const std::size_t unit = bytes.ConsumeBool() ? 16 : 1;
        return static_cast<std::size_t>(number(most)) / unit * unit;
    };
    fragpool_dma_buf buffer{sizeof buffer, 0, number(40), number(40), {}, 0, number(2), number(1)};
    std::memcpy(
        &buffer.fourcc,
        bytes.PickValueInArray({"NV12", "YU12", "YUYV", "R8  ", "XR24", "RG24", "AB4H", "P010"}),
        4);
    buffer.modifier = number(0) == 0 ? 0 : bytes.ConsumeIntegral<std::uint64_t>();
    for (auto& plane : buffer.planes) {
        plane = {number(0) == 0 ? memory.fd : -1, length(8192), length(400)};
    }
    fragpool_tensor* made = nullptr;
    if ((bytes.ConsumeBool() ? fragpool_borrow_dma_buf(gpu, &buffer, &made)
                             : fragpool_borrow_dma_buf_elements(gpu, &buffer.planes[0], &shape,
                                                                number(6), &made)) != FRAGPOOL_OK) {
        return;
    }
    const auto tensor = c::held(made);
    fragpool_tensor_release(made);
    std::vector<std::byte> elements(tensor.bytes());
    c::must(c::held(gpu).download(tensor, elements));
    c::must(c::held(gpu).refill(tensor, tensor.dtype(), elements));
}

} // namespace

// Any bits in a struct from C are refused with a message, or planned.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    FuzzedDataProvider bytes(data, size);
    const fragpool_shape shape{{bytes.ConsumeIntegralInRange(-1, 6), {2, 9, 9, 4, 3}},
                               bytes.ConsumeIntegralInRange(-1, 14)};
    const auto status = c::guarded([&] {
        switch (bytes.ConsumeIntegralInRange(0, 7)) {
        case 6: return check_any_dma_buf(bytes, shape);
        case 7: return check_any_packing(bytes, c::twin(&shape));
        default: break;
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
