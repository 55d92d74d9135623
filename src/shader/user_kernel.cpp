#include "shader/user_kernel.hpp"

#include "core/text.hpp"
#include "core/user_program.hpp"
#include "shader/accessors.hpp"
#include "shader/finish.hpp"

namespace fragpool::shader {
namespace {

/// Adds `checked_<x>`, for which all that lies outside the tensor is 0.
void add_checked_reader(Builder& builder, const std::string& x, const Structure& structure) {
    const auto* type = structure.dtype == DType::i32 ? "ivec4" : "vec4";
    // What the structure fixes is spelled out, so that a compiler can drop its tests.
    const auto size = structure.one_plane ? cat("ivec4(", x, "_size.xy, 1, 1)") : x + "_size";
    const auto groups = structure.one_group ? "1" : x + "_groups";
    std::vector body{
        cat("bool is_inside = all(lessThan(uvec4(at), uvec4(", size, "))) && uint(g) < uint(",
            groups, ");"),
        cat(type, " values = read_", x, "(is_inside ? at : ivec4(0), is_inside ? g : 0);")};
    if (structure.last_lanes < 4) {
        const auto spare =
            std::string_view("xyzw").substr(static_cast<std::size_t>(structure.last_lanes));
        body.push_back(
            cat("if (g == ", groups, " - 1) { values.", spare, " = ", type, "(0).", spare, "; }"));
    }
    body.push_back(is_float(structure.dtype) ? "return is_inside ? values : vec4(0.0);"
                                             : cat("return values * ", type, "(is_inside);"));
    builder.function(type, "checked_" + x, "ivec4 at, int g", body);
}

void offer_input(Builder& builder, const std::string& name, const std::string& x, DType dtype) {
    const auto texel = cat("fp_checked_", x, "(fp_at, fp_g)");
    const auto offer_pair = [&](const char* suffix, const char* scalar, const char* vector,
                                const std::string& values) {
        builder.offer(cat(name, "_texel", suffix),
                      cat(vector, " ", name, "_texel", suffix, "(ivec4 fp_at, int fp_g) { return ",
                          values, "; }"));
        builder.offer(cat(name, "_at", suffix),
                      cat(scalar, " ", name, "_at", suffix, "(ivec4 fp_at, int fp_c) { return ",
                          name, "_texel", suffix, "(fp_at, fp_c >> 2)[fp_c & 3]; }"));
    };
    offer_pair("", "float", "vec4", cat("vec4(", texel, ")"));
    offer_pair("_int", "int", "ivec4", cat(is_float(dtype) ? "fp_to_i32(" : "ivec4(", texel, ")"));
    for (const auto* suffix : {"_size", "_channels"}) {
        builder.offer(name + suffix, cat("#define ", name, suffix, " fp_", x, suffix));
    }
}

/// The body's writes go to a global, so that an output that it skips is 0.
void offer_output(Builder& builder, const std::string& name, const std::string& y, DType dtype) {
    const auto* type = dtype == DType::i32 ? "ivec4" : "vec4";
    builder.declare(y + "_values", cat(type, " ", y, "_values = ", type, "(0);"));
    builder.function("void", "keep_" + y, "vec4 values",
                     {cat(y, "_values = ", rounded_for(dtype, "values"), ";")});
    builder.offer(name + "_write",
                  cat("void ", name, "_write(vec4 fp_values) { fp_keep_", y, "(fp_values); }"));
    builder.offer(name + "_write_int", cat("void ", name, "_write_int(ivec4 fp_values) { fp_", y,
                                           "_values = ", type, "(fp_values); }"));
}

} // namespace

void add_user_kernel(Builder& builder, const Key& key, const plan::Script& script) {
    auto inputs = numbered_names("x", script.inputs.size());
    inputs.resize(script.inputs.size());
    const auto outputs = numbered_names("y", script.outputs.size());
    builder.include("finishing.glsl");
    add_accessors(builder, key, inputs, outputs);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        add_checked_reader(builder, inputs[i], key.inputs[i]);
        offer_input(builder, script.inputs[i], inputs[i], key.inputs[i].dtype);
    }
    std::vector<std::string> body{"kernel();"};
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        offer_output(builder, script.outputs[i], outputs[i], key.outputs[i].dtype);
        body.push_back(cat("write_", outputs[i], "(", outputs[i], "_values);"));
    }
    for (const auto& [name, zero] : script.parameters) {
        builder.offer(name, cat("uniform ", glsl_type(zero.index()), " ", name, ";"),
                      [value = zero](const Call& /*call*/) { return value; });
    }
    // The plus keeps a body from assigning to them.
    for (const auto& [name, ours] : {std::pair{"out_at", "cell"},
                                     {"out_group", "group"},
                                     {"out_size", "y_size"},
                                     {"out_channels", "y_channels"}}) {
        builder.offer(name, cat("#define ", name, " (+fp_", ours, ")"));
    }
    builder.user_text(script.body, "void kernel();\n");
    builder.function("void", "run_body", "", body);
    add_main(builder, key, outputs, "run_body");
}

} // namespace fragpool::shader
