// A *span* is the real taps of a window, as the first, the step and the count. glsl/window.glsl
// makes them.

#include "shader/reduce/spans.hpp"

#include "core/problem/taps.hpp"

#include <numeric>

namespace fragpool::shader {
namespace {

/// The `x` with `value * x = 1` modulo `modulus`, for coprime arguments.
std::int64_t modular_inverse(std::int64_t value, std::int64_t modulus) {
    if (value % modulus <= 1) {
        return 1;
    }
    value %= modulus;
    return modulus - (modular_inverse(modulus, value) * modulus - 1) / value;
}

/// For `in_phase` of `glsl/window.glsl`.
glm::ivec3 phase_of(const Window& window) {
    const auto common = std::gcd(window.stride, window.dilation);
    const auto period = window.dilation / common;
    return {common, period, modular_inverse(window.stride / common, period)};
}

} // namespace

std::string_view own_coordinate(Axis a) {
    constexpr PerAxis<std::string_view> coordinates{"cell.w", "cell.z", "cell.y", "cell.x",
                                                    "group"};
    return coordinates[a];
}

NamedSweep NamedSweep::of(Builder& builder, const ReduceForm& reduce, std::size_t source, Axis a) {
    NamedSweep sweep{fmt::format("{}{}", source == 0 ? "" : "rest_", axis::letter(a)),
                     *reduce.sources[source].sweeps[a]};
    sweep.add_uniforms(builder, [source, a](const Draw& draw) {
        return *draw.reduce().sources[source].sweeps[a];
    });
    return sweep;
}

void NamedSweep::add_uniforms(Builder& builder,
                              const std::function<plan::Sweep(const Draw&)>& find) const {
    for (const auto& field : {std::pair{"_inputs", &Window::inputs},
                              {"_outputs", &Window::outputs},
                              {"_taps", &Window::taps},
                              {"_stride", &Window::stride},
                              {"_dilation", &Window::dilation},
                              {"_before", &Window::before}}) {
        builder.uniform(name + field.first, [find, member = field.second](const Draw& draw) {
            return static_cast<int>(find(draw).window.*member);
        });
    }
    builder.uniform(name + "_extent", [find](const Draw& draw) {
        return static_cast<int>(find(draw).window.extent());
    });
    builder.uniform(name + "_chunks", [find](const Draw& draw) {
        return static_cast<int>(find(draw).chunks->count);
    });
    builder.uniform(name + "_round", [find](const Draw& draw) {
        return static_cast<int>(*find(draw).chunks->round);
    });
    builder.uniform(name + "_column", [find](const Draw& draw) {
        return static_cast<int>(std::get<plan::Listed>(find(draw).from).column);
    });
    builder.uniform(name + "_disk", [find](const Draw& draw) {
        const auto [radius, block, rows] = std::get<plan::DiskRows>(find(draw).from);
        return glm::ivec4(rows.begin, rows.end, radius, block);
    });
    builder.uniform(name + "_phase",
                    [find](const Draw& draw) { return phase_of(find(draw).window); });
}

std::string NamedSweep::start(std::string_view o) const {
    return fmt::format("{} * {}_stride - {}_before", o, name, name);
}

std::string NamedSweep::tap_at(std::string_view coordinate, std::string_view o) const {
    return fmt::format("({} - ({})){}", coordinate, start(o),
                       form.dilated ? fmt::format(" / {}_dilation", name) : "");
}

std::string NamedSweep::span(std::string_view destination) const {
    const auto inputs = name + "_inputs";
    const auto outputs = name + "_outputs";
    if (form.taps == SweepForm::Taps::adaptive) {
        // The adaptive windows that cover an input are the adaptive taps of the inverse ratio.
        return fmt::format("adaptive_taps({}, {}, {})", destination,
                           form.transposed ? outputs : inputs, form.transposed ? inputs : outputs);
    }
    if (!form.transposed) {
        // A literal 1 folds the divisions away.
        return fmt::format("real_taps({}, {}_taps, {}, {})", start(destination), name,
                           form.dilated ? name + "_dilation" : "1", inputs);
    }
    const auto padded = fmt::format("{} + {}_before", destination, name);
    const auto windows =
        fmt::format("covering_windows({}, {}_extent, {}_stride, {})", padded, name, name, outputs);
    return form.dilated ? fmt::format("in_phase({}, {}, {}_phase)", windows, padded, name)
                        : windows;
}

void add_tables(Builder& builder, const ReduceForm& reduce) {
    for (const Axis a : {axis::d, axis::h, axis::w}) {
        const auto table = fmt::format("table_{}", axis::letter(a));
        const auto weights_of = [a](const Draw& draw) {
            const auto& method = draw.reduce().method;
            return weights_on(a, (*method.lengths)[a], draw.settings(), method.reduction.divides);
        };
        builder.uniform_array(table, reduce.table_texels[a], [=](const Draw& draw) {
            const auto weights = weights_of(draw);
            std::vector<glm::vec4> texels((weights.size() + 3) / 4, glm::vec4(0));
            for (std::size_t i = 0; i < weights.size(); ++i) {
                texels[i / 4][static_cast<int>(i % 4)] = weights[i];
            }
            return texels;
        });
        builder.function("float", fmt::format("weight_{}", axis::letter(a)), "int tap",
                         {fmt::format("return lane_of({}[tap >> 2], tap);", table)});
    }
    builder.uniform("full_weight", [](const Draw& draw) {
        const auto& method = draw.reduce().method;
        const auto is_zero = [](float weight) { return weight == 0; };
        for (const Axis a : axis::all) {
            const auto weights = draw.reduce().finish->counted[a]
                                     ? weights_on(a, (*method.lengths)[a], draw.settings(), false)
                                     : std::vector{1.0F};
            if (all_of(weights, is_zero)) {
                return 0.0F;
            }
        }
        return 1.0F;
    });
}

void NamedNumbering::add_uniforms(Builder& builder, Numbering plan::Method::*numbering) const {
    using namespace axis;
    builder.uniform(name + "_steps", [numbering](const Draw& draw) {
        const auto& steps = (draw.reduce().method.*numbering).steps;
        return glm::ivec4(steps[w], steps[h], steps[d], steps[n]);
    });
    builder.uniform(name + "_channel_step", [numbering](const Draw& draw) {
        return static_cast<int>((draw.reduce().method.*numbering).steps[c]);
    });
    const auto add_spatial = [&](const char* suffix, std::int64_t (*measure)(const Window&)) {
        builder.uniform(name + suffix, [numbering, measure](const Draw& draw) {
            const auto& windows = *(draw.reduce().method.*numbering).within;
            const auto on = [&](Axis a) { return measure(windows[a].value_or(Window{})); };
            return glm::ivec3(on(w), on(h), on(d));
        });
    };
    add_spatial("_stride", [](const Window& window) { return window.stride; });
    add_spatial("_before", [](const Window& window) { return window.before; });
    add_spatial("_extent", [](const Window& window) { return window.extent(); });
}

std::string NamedNumbering::positions(std::string_view at, std::string_view group) const {
    return fmt::format("positions_at({}, {}, {}_steps, {}_channel_step)", at, group, name, name);
}

std::string NamedNumbering::indices(const std::string& positions, std::string_view window) const {
    if (!within_window) {
        return positions;
    }
    return fmt::format("within_window({}, {}_steps, {}.xyz * {}_stride - {}_before, {}_extent)",
                       positions, name, window, name, name, name);
}

} // namespace fragpool::shader
