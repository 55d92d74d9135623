// The plan of a map: a copy whose input is not stored, but made by the app's expression. That is
// the form in which a neighbour can take it.

#include "core/error.hpp"
#include "core/request/user_glsl.hpp"
#include "core/request/user_program.hpp"
#include "plan/operators/operators.hpp"

namespace fragpool::plan {
namespace {

Result<Extent> broadcast_extent(const MapRequest& request, const Signature& signature) {
    const auto& first = signature.leading.shape;
    auto extent = extent_of(first);
    for (const auto& name : request.inputs) {
        const auto shape = signature.type_of(name, signature.leading).shape;
        for (const Axis a : axis::all) {
            const auto size = extent_of(shape)[a];
            if (a == axis::c && request.options.channels > 0) {
                extent[a] = request.options.channels;
            } else if (extent[a] == 1) {
                extent[a] = size;
            } else if (size != 1 && size != extent[a]) {
                return invalid(
                    "{} of shape {} does not broadcast: its axis {} is {}, and neither 1 nor {}",
                    name, shape, axis::letter(a), size, extent[a]);
            }
        }
    }
    return extent;
}

/// With `channels`, a bare name is only the first four of an input.
Result<void> check_bare_names(const MapRequest& request, const Signature& signature) {
    const auto tokens = tokens_of(request.options.channels > 0 ? request.expression : "");
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const auto input = signature.others.find(tokens[i].text);
        if (input != signature.others.end() && extent_of(input->second.shape)[axis::c] > 4 &&
            (i == 0 || tokens[i - 1].text != ".")) {
            return invalid("with {0}, '{1}' would be only the first four channels of shape {2}: "
                           "read it by {1}_at or {1}_texel, or take a view",
                           spell("channels", request.options.channels), input->first,
                           input->second.shape);
        }
    }
    return {};
}

/// In the layout of the first input that has all the axes which it needs.
Shape shape_for(const Extent& extent, const MapRequest& request, const Signature& signature) {
    std::vector<Layout> layouts;
    layouts.reserve(request.inputs.size());
    for (const auto& name : request.inputs) {
        layouts.push_back(signature.type_of(name, signature.leading).shape.layout());
    }
    layouts.insert(layouts.end(), {Layout::hwc, Layout::nhwc, Layout::ndhwc});
    const auto holds = [&](Layout layout) { return extent_of(shape_of(extent, layout)) == extent; };
    return shape_of(extent, *first_of(layouts, holds));
}

} // namespace

Result<Plan> plan_map(const MapRequest& request, const Signature& signature) {
    TRY(check_bare_names(request, signature));
    const auto extent = TRY(broadcast_extent(request, signature));
    const TensorType result{shape_for(extent, request, signature),
                            request.options.out_dtype.value_or(signature.leading.dtype)};
    TRY(check_tensor(result.shape, result.dtype, "output"));
    Plan plan{"map"};
    plan.outputs = {{port::mapped, plan.add_slot(result)}};
    Pass pass{Copy{}, {plan.add_unstored(result)}, {plan.outputs.front().slot}};
    Map map{user_code(request.expression, request.options.uniforms)};
    for (const auto& name : request.inputs) {
        const auto input = signature.type_of(name, signature.leading);
        auto positions = extent_of(input.shape);
        positions[axis::c] = extent[axis::c];
        map.arguments.push_back({name, pass.inputs.size(), positions != extent});
        pass.inputs.push_back(plan.add_input(name, input));
    }
    pass.fusion.maps = {std::move(map)};
    plan.passes = {std::move(pass)};
    return plan;
}

} // namespace fragpool::plan
