#include "shader/kernels/user_program.hpp"

#include "core/request/user_program.hpp"
#include "core/text.hpp"
#include "shader/access/accessors.hpp"
#include "shader/access/readers.hpp"
#include "shader/access/sampler.hpp"
#include "shader/reduce/finish.hpp"

namespace fragpool::shader {
namespace {

/// Adds `checked_<x>`, for which all that lies outside the tensor is 0.
void add_checked_reader(Builder& builder, const std::string& x, const Structure& structure) {
    const auto type = values_type(structure.dtype);
    // What the structure fixes is spelled out, so that a compiler can drop its tests.
    const auto size = structure.one_plane ? fmt::format("ivec4({}_size.xy, 1, 1)", x) : x + "_size";
    const auto groups = structure.one_group ? "1" : x + "_groups";
    std::vector body{
        fmt::format("bool is_inside = all(lessThan(uvec4(at), uvec4({}))) && uint(g) < uint({});",
                    size, groups),
        fmt::format("{} values = read_{}(is_inside ? at : ivec4(0), is_inside ? g : 0);", type, x)};
    if (structure.last_lanes < 4) {
        const auto spare = spare_lanes(structure);
        body.push_back(fmt::format("if (g == {} - 1) {{ values.{} = {}(0).{}; }}", groups, spare,
                                   type, spare));
    }
    body.push_back(is_float(structure.dtype) ? "return is_inside ? values : vec4(0.0);"
                                             : fmt::format("return values * {}(is_inside);", type));
    builder.function(type, "checked_" + x, "ivec4 at, int g", body);
}

/// The body's writes go to a global, so that an output that it skips is 0.
void offer_output(Builder& builder, const std::string& name, const std::string& y, DType dtype) {
    const auto type = values_type(dtype);
    builder.declare(y + "_values", fmt::format("{} {}_values = {}(0);", type, y, type));
    builder.function("void", "keep_" + y, "vec4 values",
                     {fmt::format("{}_values = {};", y, rounded_for(dtype, "values"))});
    builder.offer(
        name + "_write",
        fmt::format("void {}_write(vec4 fp_values) {{ fp_keep_{}(fp_values); }}", name, y));
    builder.offer(
        name + "_write_int",
        fmt::format("void {}_write_int(ivec4 fp_values) {{ fp_{}_values = {}(fp_values); }}", name,
                    y, type));
}

} // namespace

void offer_input(Builder& builder, const Key& key, const std::string& name, const std::string& x,
                 const Structure& structure) {
    add_checked_reader(builder, x, structure);
    add_blending(builder, key, x);
    builder.function(
        "vec4", "sampled_" + x, "vec2 place, int image, int g",
        {fmt::format("bool is_there = all(bvec3(all(is_finite(place.xyxy)), uint(image) < "
                     "uint({0}_size.w), uint(g) < uint({0}_groups)));",
                     x),
         fmt::format("vec4 values = blended_{}(place, is_there ? image : 0, is_there ? g : 0);", x),
         fmt::format("return select(vec4(0.0), values, both(bvec4(is_there), lessThan(LANES, "
                     "ivec4({}_channels - 4 * g))));",
                     x)});
    builder.offer(name + "_sample",
                  fmt::format("vec4 {}_sample(vec2 fp_place, int fp_image, int fp_g) {{ return "
                              "fp_sampled_{}(fp_place, fp_image, fp_g); }}",
                              name, x));
    const auto texel = fmt::format("fp_checked_{}(fp_at, fp_g)", x);
    const auto offer_pair = [&](const char* suffix, const char* scalar, const char* vector,
                                const std::string& values) {
        builder.offer(fmt::format("{}_texel{}", name, suffix),
                      fmt::format("{} {}_texel{}(ivec4 fp_at, int fp_g) {{ return {}; }}", vector,
                                  name, suffix, values));
        builder.offer(fmt::format("{}_at{}", name, suffix),
                      fmt::format("{} {}_at{}(ivec4 fp_at, int fp_c) {{ return {}_texel{}(fp_at, "
                                  "fp_c >> 2)[fp_c & 3]; }}",
                                  scalar, name, suffix, name, suffix));
    };
    offer_pair("", "float", "vec4", fmt::format("vec4({})", texel));
    offer_pair("_int", "int", "ivec4",
               fmt::format("{}{})", is_float(structure.dtype) ? "fp_to_i32(" : "ivec4(", texel));
    for (const auto* suffix : {"_size", "_channels"}) {
        builder.offer(name + suffix, fmt::format("#define {}{} fp_{}{}", name, suffix, x, suffix));
    }
}

std::string add_kernel(Builder& builder, const Key& key, const plan::UserProgram& program) {
    auto inputs = numbered_names("x", program.inputs.size());
    inputs.resize(program.inputs.size());
    const auto outputs = numbered_names("y", program.outputs.size());
    add_accessors(builder, key, inputs, outputs);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        offer_input(builder, key, program.inputs[i], inputs[i], key.inputs[i]);
    }
    std::vector<std::string> body{"kernel();"};
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        offer_output(builder, program.outputs[i], outputs[i], key.outputs[i].dtype);
        body.push_back(fmt::format("write_{}({}_values);", outputs[i], outputs[i]));
    }
    // The plus keeps a body from assigning to them.
    for (const auto& [name, ours] : {std::pair{"out_at", "cell"},
                                     {"out_group", "group"},
                                     {"out_size", "y_size"},
                                     {"out_channels", "y_channels"}}) {
        builder.offer(name, fmt::format("#define {} (+fp_{})", name, ours));
    }
    builder.user_code(program.code, "void kernel();\n");
    builder.function("void", "run_body", "", body);
    add_main(builder, key, outputs, "run_body");
    return "program";
}

} // namespace fragpool::shader
