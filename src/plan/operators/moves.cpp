// The plans that move elements and combine none. Each is one pass.

#include "core/error.hpp"
#include "core/request/settings.hpp"
#include "plan/operators/operators.hpp"

namespace fragpool::plan {
namespace {

/// One step along an axis of a cell, in GLSL. The channels are no such axis.
std::string step_along(Axis a) {
    using namespace axis;
    return fmt::format("ivec4({:d}, {:d}, {:d}, {:d})", a == w, a == h, a == d, a == n);
}

/// Which axes of a table hold what.
struct Table {
    std::vector<Axis> positions;
    std::optional<Axis> columns{};
};

Result<Table> table_in(const Shape& shape) {
    const auto axes = axes_of(shape.layout());
    if (axes.size() <= 2) {
        return Table{{axes.front()}, axes.size() == 2 ? std::optional(axes.back()) : std::nullopt};
    }
    if (with_channels(shape.layout()) != shape.layout()) {
        return invalid(
            "the table has shape {}, but needs to be [A], [A,C], or to have a channel axis", shape);
    }
    return Table{spatial_axes_of(shape.layout()), axis::c};
}

/// With its channels as an axis, if the join is along them by default.
Shape as_joined(const Shape& shape, const ConcatOptions& options) {
    return options.axis ? shape : shape_of(extent_of(shape), with_channels(shape.layout()));
}

Result<Axis> axis_to_join(const Shape& first, const ConcatOptions& options) {
    const auto axes = axes_of(first.layout());
    if (options.axis >= std::ssize(axes)) {
        return invalid("{} is unknown in shape {}", spell("axis", *options.axis), first);
    }
    const Axis a = options.axis ? axes[static_cast<std::size_t>(*options.axis)] : axis::c;
    if (a == axis::n) {
        return invalid("{} is the batch of shape {}, which cannot be joined",
                       spell("axis", *options.axis), first);
    }
    return a;
}

/// `starts` has where each input begins along the axis, and then where the last ends. Channels are
/// constants, so that a compiler can tell which texel each lane comes from.
Script joining(Axis a, const std::vector<std::int64_t>& starts) {
    const auto count = starts.size() - 1;
    const bool splits_texels = a == axis::c && any_of(std::span(starts).first(count),
                                                      [](auto start) { return start % 4 != 0; });
    Script script{.name = "concat",
                  .entry = splits_texels ? "join_lanes" : "join_texels",
                  .outputs = {"y"},
                  .reads = splits_texels ? 4.0 : 1.0,
                  .moves = true};
    std::string choice;
    for (std::size_t i = 0; i < count; ++i) {
        const auto x = script.inputs.emplace_back(fmt::format("x{}", i + 1));
        const auto start = a == axis::c ? std::to_string(starts[i]) : x + "_start";
        if (a != axis::c) {
            script.parameters.push_back({start, static_cast<int>(starts[i])});
        }
        auto read = a == axis::c ? fmt::format("read_{}(cell, (place - {}) >> 2)", x, start)
                                 : fmt::format("read_{}(cell - {} * ALONG, group)", x, start);
        read = splits_texels ? fmt::format("lane_of({}, place - {})", read, start) : read;
        choice = i == 0 ? read : fmt::format("place >= {} ? {} : {}", start, read, choice);
    }
    script.constants = {{"READ_AT_PLACE", choice},
                        {"ALONG", step_along(a)},
                        {"CHANNELS", std::to_string(a == axis::c ? starts.back() : 0)}};
    script.reads_in_line.fill(true);
    script.reads_in_line[a] = false;
    return script;
}

} // namespace

Result<Plan> plan_convert(const ConvertOptions& options, const Signature& signature) {
    const auto& [shape, dtype] = signature.leading;
    const TensorType result{shape, options.out_dtype.value_or(dtype)};
    const auto conversion =
        TRY(resolve_conversion(settings_of(options), options.out_dtype, dtype, result));
    Plan plan{"convert"};
    const auto x = plan.add_input(port::input, signature.leading);
    plan.outputs = {{port::output, plan.add_conversion(x, conversion, result)}};
    return plan;
}

Result<Plan> plan_gather(const Signature& signature) {
    const auto& indices = signature.leading;
    const auto table = signature.type_of(port::table, indices);
    const auto [positions, columns] = TRY(table_in(table.shape));
    const auto sizes = extent_of(table.shape);
    auto extent = extent_of(indices.shape);
    if (is_float(indices.dtype)) {
        return invalid("indices need an integer dtype, not {}", indices.dtype);
    }
    if (columns && extent[axis::c] != 1) {
        return invalid("indices of shape {} need one channel or none, since the table has shape {} "
                       "and not [A]",
                       indices.shape, table.shape);
    }
    const bool has_images = table.shape.rank() > 2 && sizes[axis::n] != 1;
    if (has_images && sizes[axis::n] != extent[axis::n]) {
        return invalid("indices of shape {} need the batch of the table, which has shape {}",
                       indices.shape, table.shape);
    }
    if (table.shape.elements() == 0 && indices.shape.elements() > 0) {
        return invalid("the table of shape {} has no element to read", table.shape);
    }
    extent[axis::c] = columns ? sizes[*columns] : extent[axis::c];
    const auto layout = columns ? with_channels(indices.shape.layout()) : indices.shape.layout();
    const TensorType result{shape_of(extent, layout), table.dtype};
    TRY(check_tensor(result.shape, result.dtype, "output"));

    std::int64_t length = 1;
    for (const Axis a : positions) {
        length *= sizes[a];
    }
    const Script script{.name = "gather",
                        .entry = !columns             ? "gather_elements"
                                 : columns == axis::c ? "gather_texels"
                                                      : "gather_columns",
                        .inputs = {"table", "indices"},
                        .outputs = {"y"},
                        .constants = {Script::flag("IN_PLANES", positions.size() > 1),
                                      Script::flag("HAS_IMAGES", has_images),
                                      {"ALONG", step_along(positions.front())}},
                        .parameters = {{"positions", static_cast<int>(length)}},
                        .reads = columns == axis::c ? 1.0 : 4.0,
                        .moves = true};
    Plan plan{"gather"};
    const std::vector inputs{plan.add_input(port::table, table),
                             plan.add_input(port::input, indices)};
    plan.outputs = {{port::output, plan.add_slot(result)}};
    plan.passes = {{script, inputs, {plan.outputs.front().slot}}};
    return plan;
}

Result<Plan> plan_concat(const ConcatOptions& options, const Signature& signature) {
    const auto first = as_joined(signature.leading.shape, options);
    const auto dtype = signature.leading.dtype;
    const Axis a = TRY(axis_to_join(first, options));
    auto extent = extent_of(first);
    Plan plan{"concat"};
    std::vector<SlotId> inputs;
    std::vector<std::int64_t> starts{0};
    for (const auto& [name, part] : signature.others) {
        extent[a] = extent_of(part.shape)[a];
        if (part.dtype != dtype ||
            as_joined(part.shape, options) != shape_of(extent, first.layout())) {
            return invalid("{} is {} of shape {}, but needs the dtype and the layout of the first, "
                           "{} of shape {}, and its size on every axis but {}",
                           name, part.dtype, part.shape, dtype, first, axis::letter(a));
        }
        inputs.push_back(plan.add_input(name, part));
        starts.push_back(starts.back() + extent[a]);
    }
    extent[a] = starts.back();
    const TensorType result{shape_of(extent, first.layout()), dtype};
    TRY(check_tensor(result.shape, dtype, "output"));
    plan.outputs = {{port::output, plan.add_slot(result)}};
    plan.passes = {{joining(a, starts), inputs, {plan.outputs.front().slot}}};
    return plan;
}

} // namespace fragpool::plan
