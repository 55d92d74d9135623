#include "c/boundary.hpp"
#include "core/request/option_table.hpp"

#include <map>
#include <span>

#include <fmt/ranges.h>

// Prints rows.ts: the options' TypeScript types, and where each lies in its C struct. It is built
// for WebAssembly, so that the offsets are those that the module has.

namespace {

using namespace fragpool;

struct Type {
    std::string in_typescript;
    std::string_view in_c; ///< A key of `kinds` in structs.ts, or of `enumerations`.
};

/// Those that are met on the way, by name.
std::map<std::string_view, Enumeration> enumerations;

template <class Enum>
Type enumerated() {
    const auto& choices = enumeration<Enum>;
    enumerations[choices.type] = choices;
    return {fmt::format("Choice<'{}'>", choices.type), choices.type};
}

template <class Value>
Type type_of() {
    if constexpr (requires(Value value) { value.has_value(); }) {
        return type_of<std::remove_cvref_t<decltype(*Value{})>>();
    } else if constexpr (std::is_enum_v<Value>) {
        return enumerated<Value>();
    } else if constexpr (std::is_same_v<Value, bool>) {
        return {"boolean", "flag"};
    } else if constexpr (std::is_integral_v<Value>) {
        return {"number", sizeof(Value) == 8 ? "int64" : "int32"};
    } else if constexpr (std::is_floating_point_v<Value>) {
        return {"number", sizeof(Value) == 8 ? "double" : "float"};
    } else if constexpr (one_of<Value, Sizes, Reals>) {
        return {"Numbers", std::is_same_v<Value, Sizes> ? "sizes" : "reals"};
    } else if constexpr (std::is_same_v<Value, Tensor>) {
        return {"Tensor", "tensor"};
    } else if constexpr (std::is_same_v<Value, std::vector<Reals>>) {
        return {"readonly (readonly number[])[]", "taps"};
    } else if constexpr (std::is_same_v<Value, std::vector<Reduction>>) {
        return {"readonly Choice<'Reduction'>[]", "reductions"};
    } else if constexpr (std::is_same_v<Value, Padding>) {
        return {"Padding", "padding"};
    } else if constexpr (std::is_same_v<Value, Clamp>) {
        return {"readonly [low: number, high: number]", "clamp"};
    } else if constexpr (std::is_same_v<Value, std::string>) {
        return {"string", "text"};
    } else {
        static_assert(std::is_same_v<Value, std::vector<ProgramOptions::Uniform>>);
        return {"readonly Uniform[]", "uniforms"};
    }
}

template <class Struct, class Field>
std::ptrdiff_t offset_of(Field Struct::*field) {
    const Struct any{};
    return reinterpret_cast<const char*>(&(any.*field)) - reinterpret_cast<const char*>(&any);
}

template <class Struct, class Field>
std::string place_of(Field Struct::*field, const Option& option) {
    const bool refuses_zero = std::is_arithmetic_v<Field> && option.bounds.least > 0;
    return fmt::format("at: {}, nonZero: {}", offset_of(field), refuses_zero);
}

template <class Struct, class Field>
std::string place_of(Flagged<Struct, Field> place, const Option& /*option*/) {
    return fmt::format("at: {}, flagAt: {}", offset_of(place.field), offset_of(place.flag));
}

template <class Struct, class Element>
std::string place_of(Counted<Struct, Element> place, const Option& /*option*/) {
    return fmt::format("at: {}, countAt: {}", offset_of(place.first), offset_of(place.count));
}

template <class Options, class Struct>
void print_options(std::string_view name) {
    std::string members;
    std::string rows;
    for_each_option<Options>([&](auto field, auto in_c, const Option& option) {
        const auto type = type_of<std::remove_cvref_t<decltype(Options{}.*field)>>();
        const bool is_for_all = option.reductions.empty();
        members += fmt::format("  /** {}.{} */\n  {}{}: {};\n", option.help,
                               is_for_all ? "" : fmt::format(" For: {}.", option.reductions),
                               spell(option.name), is_for_all && option.is_required ? "" : "?",
                               type.in_typescript);
        rows += fmt::format("    {}: {{ kind: '{}', {} }},\n", spell(option.name), type.in_c,
                            place_of(in_c, option));
    });
    fmt::print("export interface {}Options {{\n{}}}\n\n", name, members);
    fmt::print("/** @internal */\nexport const rowsOf{} = {{\n  size: {},\n  rows: {{\n{}  }},\n"
               "}} as const;\n\n",
               name, sizeof(Struct), rows);
}

void print_enumerations() {
    fmt::print("export const enumerations = {{\n");
    for (const auto& [type, choices] : enumerations) {
        const auto count =
            choices.names.size() -
            static_cast<std::size_t>(std::count(choices.names.begin(), choices.names.end(), ""));
        fmt::print("  {}: {{ names: ['{}'], first: {} }},\n", type,
                   fmt::join(std::span(choices.names).first(count), "', '"), choices.first_in_c);
    }
    fmt::print("}} as const;\n");
}

} // namespace

int main() {
    callers_spelling() = &c::binding_spelling;
    fmt::print("// Made by describe.cpp.\n\n"
               "import type {{ Choice, Numbers, Padding, Uniform }} from './options.js';\n"
               "import type {{ Tensor }} from './tensor.js';\n\n");
    print_options<PoolOptions, fragpool_pool_options>("Pool");
    print_options<UnpoolOptions, fragpool_unpool_options>("Unpool");
    print_options<PeakOptions, fragpool_peak_options>("Peak");
    print_options<MapOptions, fragpool_map_options>("Map");
    print_options<WarpOptions, fragpool_warp_options>("Warp");
    print_options<ConvertOptions, fragpool_convert_options>("Convert");
    print_options<GatherOptions, fragpool_gather_options>("Gather");
    print_options<ConcatOptions, fragpool_concat_options>("Concat");
    print_options<SummaryOptions, fragpool_summary_options>("Summary");
    print_options<HistogramOptions, fragpool_histogram_options>("Histogram");
    print_options<LocateOptions, fragpool_locate_options>("Locate");
    print_options<DetectOptions, fragpool_detect_options>("Detect");
    print_options<YuvOptions, fragpool_yuv_options>("Yuv");
    enumerated<YuvFormat>();
    enumerated<Layout>();
    enumerated<Reduction>();
    print_enumerations();
    fmt::print("\nexport const version: string = '{}.{}.{}';\n", FRAGPOOL_VERSION_MAJOR,
               FRAGPOOL_VERSION_MINOR, FRAGPOOL_VERSION_PATCH);
}
