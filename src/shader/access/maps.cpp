// A value that is not stored is rounded as a store would round it, so that fusion changes no bit.

#include "shader/access/maps.hpp"

#include "core/request/user_glsl.hpp"
#include "core/request/user_program.hpp"
#include "shader/access/accessors.hpp"
#include "shader/access/conversion.hpp"
#include "shader/access/readers.hpp"
#include "shader/access/sampler.hpp"

namespace fragpool::shader {
namespace {

/// What a store and a fetch would leave of values that are whole, if the dtype is.
std::string as_stored(DType dtype, const std::string& values, bool is_in_range = false) {
    if (dtype == DType::i32) {
        return values;
    }
    if (is_float(dtype)) {
        return fmt::format("{}({})", dtype == DType::f16 ? "round_to_half" : "opaque", values);
    }
    const auto codes = codes_of(dtype);
    const auto held =
        is_in_range ? values
                    : fmt::format("clamp({}, {}.0, {}.0)", values, codes.lowest, codes.highest);
    // An integer has no negative zero, but a compiler makes `trunc` of two conversions in a row.
    return codes.lowest < 0 ? fmt::format("vec4(ivec4({}) | no_bits)", held)
                            : fmt::format("opaque({})", held);
}

/// Only the compiler knows an expression's type. Integers are kept, and floats are rounded.
constexpr std::string_view as_i32 = R"(ivec4 fp_as_i32(vec4 fp_x) { return fp_to_i32(fp_x); }
ivec4 fp_as_i32(float fp_x) { return fp_to_i32(vec4(fp_x)); }
ivec4 fp_as_i32(ivec4 fp_x) { return fp_x; }
ivec4 fp_as_i32(int fp_x) { return ivec4(fp_x); }
ivec4 fp_as_i32(uvec4 fp_x) { return ivec4(min(fp_x, 0x7fffffffu)); }
ivec4 fp_as_i32(uint fp_x) { return ivec4(min(fp_x, 0x7fffffffu)); }
ivec4 fp_as_i32(bvec4 fp_x) { return ivec4(fp_x); }
ivec4 fp_as_i32(bool fp_x) { return ivec4(fp_x); })";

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

class MapFunctions {
public:
    MapFunctions(Builder& builder, const Key& key, const Lines& inputs)
        : builder_(builder), key_(key), inputs_(inputs) {}

    void add(const std::string& output) && {
        // Or a compiler could merge the arithmetic of two steps, and round once for both. An
        // XOR would not do, since two in a row cancel.
        builder_.uniform("no_bits", [](const Draw&) { return 0; });
        builder_.function("vec4", "opaque", "vec4 values",
                          {"return intBitsToFloat(floatBitsToInt(values) | no_bits);"});
        builder_.offer("fp_as_i32", as_i32);
        const auto& [maps, tail] = key_.fusion;
        for (std::size_t input = 0; input < inputs_.size(); ++input) {
            if (key_.fusion.is_stored(input)) {
                offer_to_maps(input);
            }
        }
        if (tail) {
            const auto type = values_type(key_.result().dtype);
            builder_.declare("kernel_result", fmt::format("{0} kernel_result = {0}(0);", type));
            add_reader(tail->result, "kernel_result");
        }
        for (std::size_t i = 0; i < maps.size(); ++i) {
            const auto dtype = key_.inputs[maps[i].result].dtype;
            const auto rounded =
                std::visit([&](const auto& function) { return call_of(function, i, dtype); },
                           maps[i].function);
            const bool is_kept = is_written(maps[i]) || gives_blended_codes(maps[i]);
            add_reader(maps[i].result,
                       is_kept ? rounded : as_stored(dtype, rounded, is_sum_of_codes(maps[i])));
        }
        if (tail) {
            add_writer(output, inputs_[tail->written]);
        }
    }

private:
    static std::string name_of(std::size_t map) { return fmt::format("map{}", map + 1); }

    /// Whether it goes straight to the store, which then does what `as_stored` would.
    bool is_written(const plan::Map& map) const {
        return key_.fusion.tail
                   ? key_.fusion.tail->written == map.result
                   : std::holds_alternative<plan::Copy>(key_.kernel) && map.result == 0;
    }

    /// Whether it is a sampler that gives codes, or the conversion of those. No compiler can
    /// foresee them.
    bool gives_blended_codes(const plan::Map& map) const {
        const auto* sampler = std::get_if<Sampler>(&map.function);
        const auto makes_its_codes = [&](const plan::Map& other) {
            return other.result == map.arguments.front().input &&
                   std::holds_alternative<Sampler>(other.function) && gives_blended_codes(other);
        };
        return sampler != nullptr ? sampler->gives_codes()
                                  : std::holds_alternative<Conversion>(map.function) &&
                                        any_of(key_.fusion.maps, makes_its_codes);
    }

    bool is_sum_of_codes(const plan::Map& map) const {
        std::map<std::string, DType> inputs;
        for (const auto& argument : map.arguments) {
            inputs[argument.name] = key_.inputs[argument.input].dtype;
        }
        const auto* code = std::get_if<UserCode>(&map.function);
        return code != nullptr &&
               gives_only_codes(code->glsl, inputs, key_.inputs[map.result].dtype);
    }

    // Each `call_of` gives a map's values, which are whole if its dtype is.

    std::string call_of(const Sampler& /*sampler*/, std::size_t index, DType /*dtype*/) {
        add_sampler(builder_, key_, index, name_of(index), inputs_);
        return name_of(index) + "(at, g)";
    }

    void add_reader(std::size_t input, const std::string& values) {
        const auto& x = inputs_[input];
        builder_.function(values_type(key_.inputs[input].dtype), "read_" + x, "ivec4 at, int g",
                          {fmt::format("return {};", values)});
        builder_.macro("read_unrounded_" + x, "read_" + x);
        offer_to_maps(input);
    }

    void add_writer(const std::string& output, const std::string& written) {
        const auto& result = key_.result();
        builder_.function(
            "void", "write_" + output, fmt::format("{} values", values_type(result.dtype)),
            {fmt::format(
                 "kernel_result = {};",
                 as_stored(result.dtype, result.is_normalised() ? "roundEven(values)" : "values")),
             fmt::format("store_{}(read_{}(cell, group));", output, written)});
    }

    /// `lanes_of_<x>`, where one channel fills all four and any other spare lane is 0.
    void offer_to_maps(std::size_t input) {
        const auto& x = inputs_[input];
        const auto& structure = key_.inputs[input];
        const auto type = values_type(structure.dtype);
        Lines body{
            fmt::format("{} values = read_{}(at, {});", type, x, structure.one_group ? "0" : "g")};
        if (structure.one_channel) {
            body.emplace_back("values = values.xxxx;");
        } else if (structure.last_lanes < 4) {
            const auto spare = spare_lanes(structure);
            const auto is_last =
                structure.one_group ? "true" : fmt::format("g == {}_groups - 1", x);
            body.push_back(
                fmt::format("if ({0}) {{ values.{1} = {2}(0).{1}; }}", is_last, spare, type));
        }
        body.emplace_back("return values;");
        builder_.function(type, "lanes_of_" + x, "ivec4 at, int g", body);
        offer_input(builder_, key_, "fp_of_" + x, x, structure);
    }

    std::string call_of(const Conversion& conversion, std::size_t index, DType dtype) {
        const auto& map = key_.fusion.maps[index];
        const auto input = map.arguments.front().input;
        const auto from = key_.inputs[input].dtype;
        return converted(builder_, conversion,
                         {fmt::format("read_{}(at, g)", inputs_[input]), from,
                          inputs_[map.result] + "_channels",
                          !is_float(from) || gives_blended_codes(map)},
                         dtype, index);
    }

    /// The app's names are locals and short-lived macros, so those of several maps never meet.
    std::string call_of(const UserCode& code, std::size_t index, DType dtype) {
        const auto& map = key_.fusion.maps[index];
        const auto tokens = tokens_of(code.glsl);
        const auto is_used = [&](const std::string& name) {
            return any_of(tokens, [&](const Token& token) { return token.text == name; });
        };
        const auto result_type = values_type(dtype);
        const bool gives_i32 = dtype == DType::i32;
        const auto head =
            fmt::format("{} fp_{}(ivec4 out_at, int out_group)", result_type, name_of(index));
        UserText text{head + ";\n", "", code.glsl, "    ));\n}\n",
                      gives_i32 ? "    return fp_as_i32((\n" : "    return vec4((\n"};
        std::string locals;
        const auto add_local = [&](std::string_view type, const std::string& name,
                                   const std::string& value) {
            locals +=
                is_used(name) ? fmt::format("    {0} {1} = {0}(fp_{2});\n", type, name, value) : "";
        };
        add_local("ivec4", "out_size", inputs_[map.result] + "_size");
        add_local("int", "out_channels", inputs_[map.result] + "_channels");
        for (const auto& [name, input, broadcasts] : map.arguments) {
            const auto& x = inputs_[input];
            const auto at = broadcasts ? fmt::format("min(out_at, fp_{}_size - 1)", x) : "out_at";
            add_local(gives_i32 ? values_type(key_.inputs[input].dtype) : "vec4", name,
                      fmt::format("lanes_of_{}({}, out_group)", x, at));
            for (const auto* suffix : accessor_suffixes) {
                if (is_used(name + suffix)) {
                    text.before += fmt::format("#define {0}{2} fp_of_{1}{2}\n", name, x, suffix);
                    text.after += fmt::format("#undef {}{}\n", name, suffix);
                }
            }
        }
        for (std::size_t i = 0; i < code.uniforms.size(); ++i) {
            const auto& [name, type] = code.uniforms[i];
            const auto ours = fmt::format("{}_uniform{}", name_of(index), i + 1);
            builder_.uniform(ours, zero_of(type), [index, i](const Draw& draw) {
                return as_uniform(draw.settings(index).uniforms[i]);
            });
            add_local(glsl_type(static_cast<std::size_t>(type)), name, ours);
        }
        text.before += fmt::format("{} {{\n{}", head, locals);
        builder_.user_text(std::move(text));
        const auto values = fmt::format("fp_{}(at, g)", name_of(index));
        return gives_i32 || is_sum_of_codes(map) ? values : rounded_for(dtype, values);
    }

    Builder& builder_;
    const Key& key_;
    const Lines& inputs_;
};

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

void add_maps(Builder& builder, const Key& key, const Lines& inputs, const std::string& output) {
    if (!key.fusion.maps.empty()) {
        MapFunctions(builder, key, inputs).add(output);
    }
}

} // namespace fragpool::shader
