#include "shader/kernels/user_program.hpp"

#include "core/request/user_program.hpp"
#include "shader/access/accessors.hpp"
#include "shader/access/conversion.hpp"
#include "shader/access/entry.hpp"
#include "shader/access/maps.hpp"

namespace fragpool::shader {
namespace {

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
