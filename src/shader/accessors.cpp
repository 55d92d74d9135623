#include "shader/accessors.hpp"

#include "core/dtype.hpp"
#include "core/text.hpp"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <bit>

namespace fragpool::shader {
namespace {

std::string_view prefix_of(const TexelFormat& format) {
    switch (format.scalar()) {
    case ScalarKind::unsigned_integer: return "u";
    case ScalarKind::signed_integer: return "i";
    case ScalarKind::real: break;
    }
    return "";
}

std::string_view dimensions_of(const TextureSpec& texture) {
    switch (texture.sampler) {
    case SamplerKind::array: return "2DArray";
    case SamplerKind::external: return "ExternalOES";
    case SamplerKind::plain: break;
    }
    return "2D";
}

glm::ivec4 sizes_of(const Storage& storage) {
    const auto& extent = storage.extent;
    return ints(storage.groups(), extent[axis::w], extent[axis::h], extent[axis::d]);
}

/// A single group is structure, not size: it takes a multiplication out of every tap.
std::string size_uniform(Description& program, const Operand& operand) {
    const auto size = program.uniform(operand.name + "_size", sizes_of(operand.storage));
    return operand.storage.groups() == 1 ? cat("ivec4(1, ", size, ".yzw)") : size;
}

std::string fold_uniform(Description& program, const Operand& operand) {
    const auto bits = [](int side) { return std::bit_width(static_cast<unsigned>(side - 1)); };
    const auto& texture = operand.storage.texture;
    return program.uniform(operand.name + "_fold", ints(bits(texture.width), bits(texture.height),
                                                        operand.storage.texels()));
}

std::string sample_external(Description& program, const Operand& input, const std::string& texel) {
    const auto& texture = input.storage.texture;
    const glm::vec3 texel_size = 1.0F / glm::vec3(texture.width, texture.height, 1);
    const auto to_unit = glm::translate(glm::scale(glm::mat4(1), texel_size), {0.5F, 0.5F, 0});
    const auto rows = glm::transpose(glm::make_mat4(input.storage.transform.data()) * to_unit);
    const auto s = program.uniform(input.name + "_s", rows[0]);
    const auto t = program.uniform(input.name + "_t", rows[1]);
    const auto q = program.uniform(input.name + "_q", rows[3]);
    return cat("texture(", input.name, ", external_coordinates(", texel, ", ", s, ", ", t, ", ", q,
               "))");
}

std::string fetch(Description& program, const Operand& input) {
    const auto size = size_uniform(program, input);
    const auto texel = input.storage.is_folded()
                           ? cat("folded_texel(at, ", size, ", ", fold_uniform(program, input), ")")
                           : cat("picture_texel(at, ", size, ")");
    return input.storage.texture.sampler == SamplerKind::external
               ? sample_external(program, input, texel)
               : cat("texelFetch(", input.name, ", ", texel, ", 0)");
}

/// From `stored`, a texel, to values.
std::string decode(const Storage& storage) {
    if (storage.holds_float_bits()) {
        return storage.dtype == DType::f32 ? "uintBitsToFloat(stored)" : "bits_to_half(stored)";
    }
    if (storage.texture.format.component == Component::unorm8) {
        return "roundEven(stored * 255.0)";
    }
    return cat(values_type(storage.dtype), "(stored)");
}

/// From `values` to a texel.
std::string encode(const Storage& storage) {
    const bool bits = storage.holds_float_bits();
    switch (storage.dtype) {
    case DType::f32: return bits ? "floatBitsToUint(values)" : "values";
    case DType::f16: return bits ? "half_to_bits(round_to_half(values))" : "round_to_half(values)";
    case DType::i32: return "values";
    default: break;
    }
    // Saturating turns the infinity that stands for "no element" into the neutral code.
    const auto codes = codes_of(storage.dtype);
    const auto code = cat("clamp(values, float(", codes.lowest, "), float(", codes.highest, "))");
    return storage.texture.format.component == Component::unorm8
               ? cat(code, " * (1.0 / 255.0)")
               : cat(prefix_of(storage.texture.format), "vec4(", code, ")");
}

/// Spare lanes become opaque black, so that an app can show the texture, and the compiler can drop
/// the arithmetic behind them.
std::string fill_spare_lanes(const Storage& storage) {
    const auto channels = static_cast<std::size_t>(storage.extent[axis::c]);
    if (channels >= 4) {
        return "";
    }
    const auto lanes = std::string_view("xyzw").substr(channels);
    return cat("    values.", lanes, " = ", values_type(storage.dtype), "(0, 0, 0, ",
               storage.dtype == DType::u8 ? 255 : 1, ").", lanes, ";\n");
}

} // namespace

std::string_view values_type(DType dtype) {
    return dtype == DType::i32 ? "ivec4" : "vec4";
}

std::string reader(Description& program, const Operand& input) {
    const auto& storage = input.storage;
    const auto prefix = prefix_of(storage.texture.format);
    return cat("\nuniform highp ", prefix, "sampler", dimensions_of(storage.texture), " ",
               input.name, ";\n",                                                 //
               values_type(storage.dtype), " read_", input.name, "(Cell at) {\n", //
               "    ", prefix, "vec4 stored = ", fetch(program, input), ";\n",    //
               "    return ", decode(storage), ";\n}\n");
}

std::string writer(const Operand& output, std::size_t index, Dispatch stage) {
    const auto& storage = output.storage;
    const auto prefix = prefix_of(storage.texture.format);
    const bool compute = stage == Dispatch::compute;
    const auto declaration =
        compute ? cat("layout(binding = ", index, ", ", storage.texture.format.name(),
                      ") uniform writeonly highp ", prefix, "image", dimensions_of(storage.texture))
                : cat("layout(location = ", index, ") out highp ", prefix, "vec4");
    const auto store =
        compute ? cat("imageStore(", output.name, ", ", storage.is_folded() ? "texel" : "texel.xy",
                      ", ", encode(storage), ")")
                : cat(output.name, " = ", encode(storage));
    return cat("\n", declaration, " ", output.name, ";\n",                                  //
               "void write_", output.name, "(", values_type(storage.dtype), " values) {\n", //
               fill_spare_lanes(storage), "    ", store, ";\n}\n");
}

std::string call_kernel(Description& program, const Operand& output) {
    const auto size = size_uniform(program, output);
    if (output.storage.is_folded()) {
        const auto fold = fold_uniform(program, output);
        return cat("    uint serial = folded_serial(texel, ", fold, ");\n", //
                   "    if (serial < uint(", fold, ".z)) { kernel(serial_cell(int(serial), ", size,
                   ")); }\n");
    }
    const auto reciprocal =
        program.uniform(output.name + "_reciprocal", 1.0F / glm::vec4(sizes_of(output.storage)));
    return cat("    kernel(picture_cell(texel.xy, ", size, ", ", reciprocal, "));\n");
}

} // namespace fragpool::shader
