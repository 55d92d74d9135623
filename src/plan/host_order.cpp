#include "plan/host_order.hpp"

#include "core/text.hpp"

namespace fragpool::plan {
namespace {

const char* function_for_bits(DType dtype) {
    switch (dtype) {
    case DType::f32: return "floatBitsToUint";
    case DType::f16: return "half_to_bits";
    default: return "code_to_bits";
    }
}

} // namespace

Script repack_script(const Shape& from, const Shape& to, std::int64_t row_length,
                     std::int64_t padding) {
    return {.name = "repack",
            .inputs = {"x"},
            .outputs = {"y"},
            .constants = {Script::flag("X_IS_FLAT", from.elements() == extent_of(from)[axis::w]),
                          Script::flag("X_CHANNELS_LAST", is_channels_last(from)),
                          Script::flag("Y_CHANNELS_LAST", is_channels_last(to)),
                          Script::flag("PADDED", padding > 0)},
            .parameters = {{"row_length", static_cast<int>(row_length)},
                           {"row_padding", static_cast<int>(padding)}}};
}

Script pack_bytes_script(const Shape& shape, DType dtype) {
    const bool channels_last = is_channels_last(shape);
    return {.name = "pack_bytes",
            .inputs = {"x"},
            .outputs = {"y"},
            .constants = {
                Script::flag("X_CHANNELS_LAST", channels_last),
                Script::flag("WHOLE_GROUPS", channels_last && extent_of(shape)[axis::c] % 4 == 0),
                {"ELEMENT_BYTES", cat(size_of(dtype))},
                {"TO_BITS", function_for_bits(dtype)}}};
}

} // namespace fragpool::plan
