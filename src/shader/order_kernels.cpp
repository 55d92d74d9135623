#include "shader/order_kernels.hpp"

#include "core/text.hpp"
#include "shader/accessors.hpp"

namespace fragpool::shader {
namespace {

Description reading(const Ordered& from, const Storage& to) {
    Description program{{{"x", from.storage}}, {{"y", to}}, {}, {}};
    program.uniform("x_shape", host_sizes(from.storage));
    program.body = cat("#define VALUES ", values_type(from.storage.dtype), "\n");
    program.constant("X_CHANNELS_LAST", from.channels_last);
    program.include("kernels/host_order.glsl");
    return program;
}

std::string_view bits_of_values(DType dtype) {
    switch (dtype) {
    case DType::f32: return "floatBitsToUint(values)";
    case DType::f16: return "half_to_bits(values)";
    default: return "uvec4(ivec4(values))";
    }
}

} // namespace

glm::ivec4 host_sizes(const Storage& storage) {
    const auto& extent = storage.extent;
    return ints(extent[axis::c], extent[axis::w], extent[axis::h], extent[axis::d]);
}

Description describe_repack(const Ordered& from, const Ordered& to) {
    auto program = reading(from, to.storage);
    program.uniform("y_shape", host_sizes(to.storage));
    program.constant("X_IS_FLAT", elements_of(from.storage.extent) == from.storage.extent[axis::w]);
    program.constant("Y_CHANNELS_LAST", to.channels_last);
    program.include("kernels/repack.glsl");
    return program;
}

Description describe_pack_bytes(const Ordered& from, const Storage& words) {
    const auto& storage = from.storage;
    auto program = reading(from, words);
    program.uniform("x_images", ints(storage.extent[axis::n]));
    program.constant("X_HAS_WHOLE_GROUPS", from.channels_last && storage.extent[axis::c] % 4 == 0);
    program.body +=
        cat("const int ELEMENT_BYTES = ", size_of(storage.dtype), ";\n",
            "uvec4 bits_of(VALUES values) { return ", bits_of_values(storage.dtype), "; }\n");
    program.include("kernels/pack_bytes.glsl");
    return program;
}

} // namespace fragpool::shader
