#include "shader/fold_kernel.hpp"

#include "core/dtype.hpp"
#include "core/text.hpp"
#include "shader/gather.hpp"
#include "shader/spans.hpp"

#include <algorithm>

namespace fragpool::shader {
namespace {

using plan::Fold;

bool uses_ratios(const Fold& fold) {
    const auto in_sweep = [](const auto& sweep) { return sweep && needs_ratios(*sweep); };
    const auto adaptive = [](const auto& window) { return window && window->adaptive; };
    const auto& sweeps = fold.sources.front().sweeps;
    return std::any_of(sweeps.begin(), sweeps.end(), in_sweep) ||
           (fold.finish &&
            std::any_of(fold.finish->counted.begin(), fold.finish->counted.end(), adaptive));
}

void add_definitions(Description& program, const Fold& fold) {
    const auto& arithmetic = fold.arithmetic;
    if (arithmetic.reduction->takes_p) {
        program.uniform("p", glm::vec4(arithmetic.p, 1 / arithmetic.p, 0, 0));
    }
    program.constant("NAN_WINS", arithmetic.reduction->selects() &&
                                     arithmetic.reduction->ranks_values &&
                                     is_float(arithmetic.element));
    if (arithmetic.indexed) {
        program.constant("TIES_LAST", arithmetic.ties == Ties::last);
    }
    if (arithmetic.indexed || fold.sources.front().reads == plan::Source::Reads::matches) {
        program.include("numbering.glsl");
    }
    program.include("window.glsl");
    if (uses_ratios(fold)) {
        program.include("window_ratios.glsl");
    }
    program.include(cat("reductions/", arithmetic.reduction->name, ".glsl"));
    program.include(cat("accumulators/", name_of(fold.accumulator), ".glsl"));
}

/// Axes whose windows are all equally full share one uniform.
std::string count_of(Description& program, const Windows& counted) {
    std::int64_t constant = 1;
    std::string varying;
    for (const Axis a : axis::all) {
        const auto window = counted[a].value_or(Window{});
        if (window.adaptive || window.overhangs()) {
            const auto field = field_of(a);
            varying +=
                cat(" * ", span_of(program, cat("count_", field), {window}, cat("cell.", field)),
                    ".count");
        } else {
            constant *= window.taps;
        }
    }
    return cat(program.uniform("count_fixed", ints(constant)), ".x", varying);
}

std::string finish_statements(Description& program, const Fold& fold) {
    const auto& reduction = *fold.arithmetic.reduction;
    std::string text;
    if (const auto& channels = fold.sources.front().sweeps[axis::c];
        channels && !channels->transposed) {
        program.include("kernels/merge_lanes.glsl");
        text += "    acc = merge_lanes(acc);\n";
    }
    text +=
        cat("    int count = ", reduction.divides ? count_of(program, fold.finish->counted) : "1",
            ";\n    vec4 result = finish(total(acc), float(count));\n");
    if (reduction.averages() && !is_float(program.outputs.front().storage.dtype)) {
        program.include("kernels/round_quotient.glsl");
        text += "    result = round_quotient(result, low_word(acc), count);\n";
    }
    if (const auto& clamp = fold.finish->clamp) {
        const auto limits = program.uniform("limits", glm::vec4(clamp->lo, clamp->hi, 0, 0));
        text += cat("    result = mix(clamp(result, ", limits, ".x, ", limits,
                    ".y), result, is_nan(result));\n");
    }
    text += "    write_y0(result);\n";
    if (program.outputs.size() == 2) {
        text += cat("    write_y1(",
                    indices_of(program, "order", fold.arithmetic.numbering, "acc.second", "cell"),
                    ");\n");
    }
    return text;
}

std::vector<Operand> name_operands(const char* prefix, std::span<const Storage> storages) {
    std::vector<Operand> operands;
    for (const auto& storage : storages) {
        operands.push_back({cat(prefix, operands.size()), storage});
    }
    return operands;
}

} // namespace

Description describe_kernel(const Fold& fold, std::span<const Storage> inputs,
                            std::span<const Storage> outputs) {
    Description program{name_operands("x", inputs), name_operands("y", outputs), {}, {}};
    add_definitions(program, fold);

    std::string gathered;
    std::span<const Operand> operands = program.inputs;
    for (const auto& source : fold.sources) {
        add_gather(program, fold, source, operands.first(source.slots.size()));
        const auto call = cat("gather_", operands.front().name, "(cell)");
        gathered = gathered.empty() ? call : cat("merge(", gathered, ", ", call, ")");
        operands = operands.subspan(source.slots.size());
    }

    const auto* store = outputs.size() == 2
                            ? "    write_y0(acc.first);\n    write_y1(acc.second);\n"
                            : "    write_y0(total(acc));\n";
    const auto ending = fold.finish ? finish_statements(program, fold) : store;
    program.body +=
        cat("\nvoid kernel(Cell cell) {\n    Acc acc = ", gathered, ";\n", ending, "}\n");
    return program;
}

} // namespace fragpool::shader
