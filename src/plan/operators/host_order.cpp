// Each of these plans is one pass of a script.

#include "plan/operators/host_order.hpp"

#include "core/arithmetic.hpp"

namespace fragpool::plan {
namespace {

Plan one_pass(Kernel kernel, const TensorType& input, const TensorType& output,
              const CostModel& model) {
    Plan plan{describe(kernel)};
    const auto x = plan.add_input(port::input, input);
    plan.outputs = {{port::output, plan.add_slot(output)}};
    plan.passes = {{std::move(kernel), {x}, {plan.outputs.front().slot}, model.dispatch}};
    return plan;
}

} // namespace

Plan plan_repack(const TensorType& input, const Shape& to, const CostModel& model,
                 PaddedRows rows) {
    const auto& from = input.shape;
    if (from == to && rows.padding == 0) {
        return one_pass(Copy{}, input, input, model);
    }
    return one_pass(
        Script{.name = "repack",
               .inputs = {"x"},
               .outputs = {"y"},
               .constants = {Script::flag("X_IS_FLAT", from.elements() == extent_of(from)[axis::w]),
                             Script::flag("X_CHANNELS_LAST", is_channels_last(from)),
                             Script::flag("Y_CHANNELS_LAST", is_channels_last(to)),
                             Script::flag("PADDED", rows.padding > 0)},
               .parameters = {{"row_length", static_cast<int>(rows.length)},
                              {"row_padding", static_cast<int>(rows.padding)}}},
        input, {to, input.dtype}, model);
}

Plan plan_pack_bytes(const TensorType& input, const CostModel& model) {
    const bool channels_last = is_channels_last(input.shape);
    const auto element_bytes = static_cast<std::int64_t>(size_of(input.dtype));
    const auto texels = ceil_div(input.shape.elements() * element_bytes, sizeof(glm::ivec4));
    return one_pass(Script{.name = "pack_bytes",
                           .inputs = {"x"},
                           .outputs = {"y"},
                           .constants = {Script::flag("X_CHANNELS_LAST", channels_last),
                                         Script::flag("FULL_GROUPS",
                                                      channels_last &&
                                                          extent_of(input.shape)[axis::c] % 4 == 0),
                                         {"ELEMENT_BYTES", std::to_string(element_bytes)},
                                         Script::to_bits(input.dtype)}},
                    input, {{1, texels, 4}, DType::i32}, model);
}

} // namespace fragpool::plan
