// Each remap has a function of its own name, which leads from a position in it to one in what it
// shows.

#include "shader/reduce/remaps.hpp"

#include "core/arithmetic.hpp"

#include <algorithm>

namespace fragpool::shader {
namespace {

/// The component of a cell.
std::string_view component(Axis a) {
    return a == axis::w ? "x" : a == axis::h ? "y" : "z";
}

glm::ivec3 spatial(const Extent& extent) {
    return {extent[axis::w], extent[axis::h], extent[axis::d]};
}

/// After how many places a border that repeats shows the same elements again.
glm::ivec3 period_of(const Padded& remap) {
    auto periods = remap.inner;
    for (auto& period : periods) {
        const auto mirrored = 2 * period - (remap.border == Border::reflect ? 2 : 0);
        period = remap.border == Border::wrap ? period
                                              : std::clamp<std::int64_t>(mirrored, 1, count_limit);
    }
    return spatial(periods);
}

/// A vector of what `function` gives in its first lane for each band.
std::string from_bands(std::string_view type, const std::string& function, const std::string& remap,
                       std::string_view rest) {
    const auto band = [&](int lane) {
        return fmt::format("{}({}(at, {}){}).x", function, remap, lane, rest);
    };
    return fmt::format("return {}({}, {},\n        {}, {});", type, band(0), band(1), band(2),
                       band(3));
}

} // namespace

Reader broadcast(Builder& builder, const Reader& reader) {
    const auto name = reader.function + "_broadcast";
    builder.function(reader.type, name, "ivec4 at, int g",
                     {fmt::format("return {}(at, 0).xxxx;", reader.function)});
    return {name, reader.type};
}

Reader own_channel_of(Builder& builder, const Reader& reader) {
    const auto name = reader.function + "_channel";
    const auto* choose = reader.type == "ivec4" ? "pick" : "select";
    builder.function(
        reader.type, name, "ivec4 at, int g",
        {fmt::format("{} texel = {}(at, g);", reader.type, reader.function),
         fmt::format("texel = {}(texel.xyxy, texel.zwzw, bvec4((own_channel & 2) != 0));", choose),
         fmt::format("return {}(texel.xxxx, texel.yyyy, bvec4((own_channel & 1) != 0));", choose)});
    return {name, reader.type};
}

std::string SourceRemaps::name_of(std::size_t remap) const {
    return fmt::format("{}_remap{}", stem_, remap + 1);
}

void SourceRemaps::add(const Padded& form, const std::string& name, const auto& find) {
    // In the order of `Border`. Where nothing is, any element will do.
    constexpr std::array fillers{"edge", "edge", "reflected", "symmetric", "wrapped", "edge"};
    builder_.uniform(name + "_before",
                     [find](const Draw& draw) { return spatial(find(draw).before); });
    builder_.uniform(name + "_size",
                     [find](const Draw& draw) { return spatial(find(draw).inner); });
    builder_.uniform(name + "_period", [find](const Draw& draw) { return period_of(find(draw)); });
    const auto near = form.repeats ? fmt::format("in_period(at.xyz, {0}_before, {0}_period)", name)
                                   : fmt::format("at.xyz - {}_before", name);
    builder_.function(
        "ivec4", name, "ivec4 at",
        {fmt::format("return ivec4(is_inner ? at.xyz - {1}_before : {0}({2}, {1}_size), at.w);",
                     fillers[static_cast<std::size_t>(form.border)], name, near)});
    std::string tests;
    for (const Axis a : {axis::w, axis::h, axis::d}) {
        if (form.has_margin[a]) {
            tests += fmt::format("{0}inside(at.{1} - {2}_before.{1}, {2}_size.{1})",
                                 tests.empty() ? "" : " && ", component(a), name);
        }
    }
    if (!form.shows_elements()) {
        inside_ = form.border == Border::none ? name + "_inside" : inside_;
        builder_.function("bvec4", name + "_inside", "ivec4 at",
                          {fmt::format("return bvec4({});", tests)});
    }
}

void SourceRemaps::add(const Banded& form, const std::string& name, const auto& find) {
    builder_.uniform(name + "_step",
                     [find](const Draw& draw) { return static_cast<int>(find(draw).step); });
    builder_.function(
        "ivec4", name, "ivec4 at, int lane",
        {fmt::format("at.{} += lane * {}_step;", component(form.axis), name), "return at;"});
    const auto body = from_bands("bvec4", inside_, name, "");
    builder_.function("bvec4", inside_ = name + "_inside", "ivec4 at", {body});
}

SourceRemaps::SourceRemaps(Builder& builder, const ReduceForm& reduce, std::size_t source,
                           std::string stem)
    : builder_(builder), remaps_(reduce.sources[source].remaps), stem_(std::move(stem)) {
    for (std::size_t i = 0; i < remaps_.size(); ++i) {
        std::visit(
            [&]<class Kind>(const Kind& form) {
                add(form, name_of(i), [source, i](const Draw& draw) {
                    return std::get<Kind>(draw.reduce().sources[source].remaps[i]);
                });
            },
            remaps_[i]);
    }
}

Reader SourceRemaps::around(Reader reader) const {
    for (std::size_t i = 0; i < remaps_.size(); ++i) {
        const auto* padded = std::get_if<Padded>(&remaps_[i]);
        auto values = fmt::format("{}({}(at), g)", reader.function, name_of(i));
        if (padded != nullptr && padded->border == Border::constant) {
            values = fmt::format("choose(fill, {}, {}_inside(at))", values, name_of(i));
        }
        const auto body = padded == nullptr
                              ? from_bands(reader.type, reader.function, name_of(i), ", 0")
                              : fmt::format("return {};", values);
        reader.function += fmt::format("_remap{}", i + 1);
        builder_.function(reader.type, reader.function, "ivec4 at, int g", {body});
    }
    return reader;
}

} // namespace fragpool::shader
