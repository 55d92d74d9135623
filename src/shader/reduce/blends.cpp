// A fetch is clamped to the image. So where one tap of a pair is outside, it brings the other
// alone, and only its weight must know.

#include "shader/reduce/blends.hpp"

#include "core/problem/taps.hpp"
#include "shader/access/filtering.hpp"
#include "shader/reduce/spans.hpp"
#include "shader/reduce/tap.hpp"

namespace fragpool::shader {
namespace {

/// On one axis, in GLSL.
struct AxisFetch {
    std::string offset = "0.0"; ///< From the window's first tap.
    std::string weight = "1.0";
};

/// For each fetch: its offset, the weights of its two taps, and their sum.
std::vector<glm::vec4> table_of(const Draw& draw, Axis a, const std::vector<Range>& fetches) {
    const auto weights = weights_on(a, fetches.back().end, draw.settings(), true);
    std::vector<glm::vec4> table;
    table.reserve(fetches.size());
    for (const auto& fetch : fetches) {
        const auto [offset, first, second] = blend_for(weights, fetch);
        table.emplace_back(offset, first, second, first + second);
    }
    return table;
}

/// From a cell to the coordinates of its window's first tap, as `to_texture` is.
glm::vec4 to_first_tap(const plan::Source& source, const Storage& storage) {
    const auto margins =
        source.remaps.empty() ? Extent{} : std::get<Padded>(source.remaps.front()).before;
    const auto on = [&](Axis a) {
        const auto window = source.sweeps[a] ? source.sweeps[a]->window : Window{};
        return glm::dvec2(window.stride, 0.5 - static_cast<double>(window.before + margins[a]));
    };
    const bool swaps = storage.structure.orientation.swaps;
    const auto across = on(swaps ? axis::h : axis::w);
    const auto down = on(swaps ? axis::w : axis::h);
    const auto map = to_texture(storage.structure, storage.geometry);
    return {across.x * map.x, down.x * map.y, across.y * map.x + map.z, down.y * map.y + map.w};
}

std::vector<AxisFetch> fetches_on(Builder& builder, const NamedSweep& sweep, Axis a) {
    const auto& [name, form] = sweep;
    const auto fetches = fetches_of(form.unrolled, form.pairs);
    const bool weighs = form.weight == Weight::table;
    if (weighs) {
        builder.uniform_array(name + "_blends", std::ssize(fetches),
                              [=](const Draw& draw) { return table_of(draw, a, fetches); });
    }
    std::vector<AxisFetch> all;
    for (const auto& [begin, end] : fetches) {
        const auto entry = fmt::format("{}_blends[{}].", name, all.size());
        auto weight = weighs ? entry + "w" : fmt::format("{}.0", end - begin);
        if (form.overhangs) {
            weight = "(0.0";
            for (auto tap = begin; tap < end; ++tap) {
                weight += fmt::format(" + float(inside({0} + {1}, {0}_inputs)) * {2}", sweep.name,
                                      tap, weighs ? entry + "yz"[tap - begin] : "1.0");
            }
            weight += ")";
        }
        all.push_back(
            {weighs ? entry + "x" : fmt::format("{}.{}", begin, end - begin > 1 ? 5 : 0), weight});
    }
    return all;
}

} // namespace

void add_blended_walk(Builder& builder, Lines& body, const Key& key, std::size_t source) {
    const auto& form = key.reduce().sources[source];
    const auto x = inputs_of(key.reduce(), source).front();

    PerAxis<std::vector<AxisFetch>> fetches;
    for (const Axis a : {axis::h, axis::w}) {
        fetches[a] = {{}};
        if (form.sweeps[a]) {
            const auto sweep = NamedSweep::of(builder, key.reduce(), source, a);
            if (sweep.form.overhangs) {
                body.push_back(
                    fmt::format("int {} = {};", sweep.name, sweep.start(own_coordinate(a))));
            }
            fetches[a] = fetches_on(builder, sweep, a);
        }
    }
    const auto input = source == 0 ? 0 : inputs_of(key.reduce(), 0).size();
    builder.uniform(x + "_to_first_tap", [=](const Draw& draw) {
        return to_first_tap(draw.reduce().sources[source], draw.input(input));
    });
    body.push_back(
        fmt::format("vec2 {0}_first = vec2(cell.{1}) * {0}_to_first_tap.xy + {0}_to_first_tap.zw;",
                    x, key.inputs[input].orientation.swaps ? "yx" : "xy"));
    for (const auto& down : fetches[axis::h]) {
        for (const auto& across : fetches[axis::w]) {
            body.push_back(fmt::format("merge(blend_{0}({0}_first + steps_{0}(vec2({1}, {2}))) * "
                                       "(255.0 * {3} * {4}), ALL);",
                                       x, across.offset, down.offset, across.weight, down.weight));
        }
    }
}

} // namespace fragpool::shader
