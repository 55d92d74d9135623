#include "shader/peak_kernels.hpp"

#include "shader/order_kernels.hpp"

namespace fragpool::shader {

Description describe_kernel(const plan::ListPeaks& list, std::span<const Storage> inputs,
                            std::span<const Storage> outputs) {
    Description program{{{"x", inputs[0]}, {"maxima", inputs[1]}}, {{"y", outputs[0]}}, {}, {}};
    program.uniform("x_shape", host_sizes(inputs[0]));
    program.uniform("threshold", glm::vec4(list.threshold));
    program.include("kernels/host_order.glsl");
    program.include("kernels/peak_entry.glsl");
    program.include("kernels/list_peaks.glsl");
    return program;
}

Description describe_kernel(const plan::MergePeaks& merge, std::span<const Storage> inputs,
                            std::span<const Storage> outputs) {
    Description program{{{"x", inputs[0]}}, {{"y", outputs[0]}}, {}, {}};
    program.uniform("lists", ints(merge.lists, merge.length, merge.merged_length));
    if (outputs.size() == 2) {
        program.outputs.push_back({"indices", outputs[1]});
        program.body = "void write_entry(ivec2 entry) {\n"
                       "    write_y(intBitsToFloat(entry.xxxx));\n"
                       "    write_indices(entry.yyyy);\n"
                       "}\n";
    } else {
        program.body = "void write_entry(ivec2 entry) { write_y(entry.xyxy); }\n";
    }
    program.include("kernels/peak_entry.glsl");
    program.include("kernels/merge_peaks.glsl");
    return program;
}

} // namespace fragpool::shader
