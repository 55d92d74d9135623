#include "c/twins.hpp"

#include "core/request/option_table.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>

namespace fragpool::c {
namespace {

/// The size that a struct had in the first release that had it, which ended with that field.
#define FIRST_SIZE(type, last) (offsetof(type, last) + sizeof(type::last))

/// Returns the size that the caller's header gave the struct.
std::size_t check_size(const void* given, std::size_t least, const char* name) {
    constexpr std::size_t most = 4096;
    const auto size = at(static_cast<const std::size_t*>(given), name);
    if (size < least || size > most) {
        refuse(invalid("{} has a struct_size of {}: set it to the struct's sizeof", name, size));
    }
    return size;
}

/// Fields that an older header lacks are zero, and those of a newer one must be.
template <class Struct>
Struct read_struct(const Struct* given, std::size_t least, const char* name = "options") {
    const auto size = check_size(given, least, name);
    const auto* bytes = reinterpret_cast<const char*>(given);
    const auto known = std::min(size, sizeof(Struct));
    if (std::any_of(bytes + known, bytes + size, [](char byte) { return byte != 0; })) {
        refuse(fail(ErrorCode::unsupported, "{} sets a field of a later release", name));
    }
    Struct copy{};
    std::memcpy(&copy, given, known);
    return copy;
}

template <class Struct>
void write_back(Struct* result, Struct filled, std::size_t least) {
    filled.struct_size = check_size(result, least, "the result");
    std::memcpy(result, &filled, std::min(filled.struct_size, sizeof filled));
}

template <class List>
auto list_of(const List& list, std::string_view name) {
    if (list.count < 0 || list.count > std::ssize(list.values)) {
        refuse(invalid("{} has a count of {}: it must be 0 to {}", name, list.count,
                       std::size(list.values)));
    }
    return std::vector(list.values, list.values + list.count);
}

template <class T>
std::optional<T> only_if(bool is_given, T value) {
    return is_given ? std::optional(value) : std::nullopt;
}

std::string text_of(const char* text, const char* name) {
    return &at(text, name);
}

Tensor tensor_of(const fragpool_tensor* tensor) {
    return tensor != nullptr ? tensor->held : Tensor();
}

template <std::size_t... Index>
UniformValue value_at(std::size_t index, std::index_sequence<Index...> /*all*/) {
    return std::array{UniformValue(std::in_place_index<Index>)...}[index];
}

Reduction element_of(fragpool_reduction given) {
    return from_c<Reduction>(given);
}

Reals element_of(const fragpool_weights& given) {
    const auto weights = array(given.values, given.count, "a list of weights");
    return std::vector(weights.begin(), weights.end());
}

ProgramOptions::Uniform element_of(const fragpool_program_uniform& given) {
    ProgramOptions::Uniform uniform{text_of(given.name, "a uniform's name"),
                                    static_cast<UniformType>(given.type)};
    if (given.value != nullptr) {
        uniform.value = twin(given.name, given.type, given.value, given.value_bytes);
    }
    return uniform;
}

/// From an option's field in C, which is set, to its type in C++.
template <class Value, class Field>
Value converted(const Field& field, std::string_view name) {
    if constexpr (requires(Value value) { value.has_value(); }) {
        return converted<typename Value::value_type>(field, name);
    } else if constexpr (std::is_enum_v<Value>) {
        return from_c<Value>(field);
    } else if constexpr (one_of<Value, Sizes, Reals>) {
        return list_of(field, spell(name));
    } else if constexpr (std::is_same_v<Value, Tensor>) {
        return tensor_of(field);
    } else if constexpr (std::is_same_v<Value, Clamp>) {
        return {field[0], field[1]};
    } else if constexpr (std::is_same_v<Value, Padding>) {
        auto padding = Padding::uneven(converted<Sizes>(field.before, name),
                                       converted<Sizes>(field.after, name));
        padding.mode = from_c<Padding::Mode>(field.mode);
        return padding;
    } else {
        return Value(field);
    }
}

// These three leave the default where the option is not set.

template <class Value, class Struct, class Field>
void read_option(Value& value, const Struct& given, Field Struct::*field, std::string_view name) {
    if constexpr (std::is_scalar_v<Field>) {
        if (given.*field == Field{}) {
            return;
        }
    }
    value = converted<Value>(given.*field, name);
}

template <class Value, class Struct, class Field>
void read_option(Value& value, const Struct& given, Flagged<Struct, Field> place,
                 std::string_view name) {
    if (given.*place.flag != 0) {
        value = converted<Value>(given.*place.field, name);
    }
}

template <class Value, class Struct, class Element>
void read_option(Value& list, const Struct& given, Counted<Struct, Element> place,
                 std::string_view name) {
    for (const auto& element : array(given.*place.first, given.*place.count, spell(name).c_str())) {
        list.push_back(element_of(element));
    }
}

template <class Options, class Struct>
Options options_from(const Struct& given) {
    Options options;
    for_each_option<Options>([&](auto field, auto in_c, const Option& option) {
        read_option(options.*field, given, in_c, option.name);
    });
    return options;
}

void add_callbacks(BackendOptions& options, const fragpool_backend_options& given) {
    if (given.load != nullptr) {
        options.programs.load = [given](std::string_view key) {
            std::size_t bytes = 0;
            const auto* blob = static_cast<const std::byte*>(
                given.load(given.user, std::string(key).c_str(), &bytes));
            return std::vector(blob, blob + (blob != nullptr ? bytes : 0));
        };
    }
    if (given.store != nullptr) {
        options.programs.store = [given](std::string_view key, std::span<const std::byte> blob) {
            given.store(given.user, std::string(key).c_str(), blob.data(), blob.size());
        };
    }
    if (given.loader != nullptr) {
        options.loader = [given](const char* name) { return given.loader(given.user, name); };
    }
    if (given.is_current != nullptr) {
        options.is_current = [given] { return given.is_current(given.user) != 0; };
    }
}

} // namespace

Shape twin(const fragpool_shape* shape) {
    const Sizes sizes = list_of(at(shape, "shape").sizes, "shape");
    return shape->layout == FRAGPOOL_LAYOUT_BY_RANK ? Shape(sizes)
                                                    : Shape(from_c<Layout>(shape->layout), sizes);
}

Texture twin(const fragpool_texture* texture) {
    const auto [name, format, width, height, layers, target] = at(texture, "texture");
    return {name, format, width, height, layers, target};
}

ExternalTexture twin(const fragpool_external_texture* texture) {
    const auto& given = at(texture, "texture");
    ExternalTexture result{given.name, given.width, given.height};
    result.channels = given.channels != 0 ? given.channels : result.channels;
    if (const auto transform = std::to_array(given.transform); transform != decltype(transform){}) {
        result.transform = transform;
    }
    return result;
}

Buffer twin(const fragpool_buffer* buffer) {
    const auto [name, offset] = at(buffer, "buffer");
    return {name, offset};
}

DmaBuf::Plane twin(const fragpool_dma_buf_plane* plane) {
    const auto [fd, offset, stride] = at(plane, "plane");
    return {fd, offset, stride};
}

DmaBuf twin(const fragpool_dma_buf* buffer) {
    const auto given = read_struct(buffer, FIRST_SIZE(fragpool_dma_buf, yuv_range), "buffer");
    return {
        given.fourcc,   given.width,
        given.height,   {twin(&given.planes[0]), twin(&given.planes[1]), twin(&given.planes[2])},
        given.modifier, {from_c<YuvMatrix>(given.yuv_matrix), from_c<YuvRange>(given.yuv_range)}};
}

Sizes twin(const fragpool_sizes* sizes, const char* name) {
    return list_of(at(sizes, name), name);
}

YuvImage twin(const fragpool_yuv_image* image) {
    const auto& given = at(image, "image");
    const auto plane = [](const fragpool_bytes& bytes, const char* name) {
        return array(static_cast<const std::byte*>(bytes.data), bytes.size, name);
    };
    return {given.width,          given.height,
            plane(given.y, ".y"), plane(given.u, ".u"),
            plane(given.v, ".v"), given.y_row_stride,
            given.uv_row_stride,  given.uv_pixel_stride != 0 ? given.uv_pixel_stride : 1};
}

std::vector<Tensor> twin(const fragpool_tensor* const* first, std::size_t count, const char* name) {
    std::vector<Tensor> tensors;
    for (const auto* tensor : array(first, count, name)) {
        tensors.push_back(held(tensor, "a tensor"));
    }
    return tensors;
}

BackendOptions twin(const fragpool_backend_options* options) {
    if (options == nullptr) {
        return {};
    }
    const auto given =
        read_struct(options, FIRST_SIZE(fragpool_backend_options, compile_in_background));
    BackendOptions result{.dispatch = static_cast<Dispatch>(given.dispatch),
                          .memory_limit = only_if(given.memory_limit != 0, given.memory_limit),
                          .max_texture_size =
                              only_if(given.max_texture_size != 0, given.max_texture_size),
                          .restore_state = given.skip_restore_state == 0,
                          .compile_in_background = given.compile_in_background != 0};
    result.pool_budget = given.has_pool_budget != 0 ? given.pool_budget : result.pool_budget;
    for (const auto& [name, in_force] : array(given.quirks, given.quirk_count, ".quirks")) {
        result.quirks[text_of(name, "a quirk's name")] = in_force != 0;
    }
    add_callbacks(result, given);
    return result;
}

PoolOptions twin(const fragpool_pool_options* options) {
    auto given = read_struct(options, FIRST_SIZE(fragpool_pool_options, sigma));
    given.has_percent |= given.percent != 0 ? 1 : 0;
    return options_from<PoolOptions>(given);
}

template <class Options>
constexpr bool may_be_null =
    one_of<Options, ConvertOptions, GatherOptions, ConcatOptions, MapOptions, YuvOptions>;

#define TWIN_BY_TABLE(Options, Struct, last_at_first)                                              \
    Options twin(const Struct* options) {                                                          \
        if (options == nullptr && may_be_null<Options>)                                            \
            return {};                                                                             \
        return options_from<Options>(read_struct(options, FIRST_SIZE(Struct, last_at_first)));     \
    }

TWIN_BY_TABLE(UnpoolOptions, fragpool_unpool_options, size)
TWIN_BY_TABLE(PeakOptions, fragpool_peak_options, points)
TWIN_BY_TABLE(WarpOptions, fragpool_warp_options, out_dtype)
TWIN_BY_TABLE(ConvertOptions, fragpool_convert_options, out_dtype)
TWIN_BY_TABLE(GatherOptions, fragpool_gather_options, fill)
TWIN_BY_TABLE(ConcatOptions, fragpool_concat_options, axis)
TWIN_BY_TABLE(SummaryOptions, fragpool_summary_options, empty)
TWIN_BY_TABLE(HistogramOptions, fragpool_histogram_options, skip)
TWIN_BY_TABLE(LocateOptions, fragpool_locate_options, labels)
TWIN_BY_TABLE(DetectOptions, fragpool_detect_options, agnostic)
TWIN_BY_TABLE(MapOptions, fragpool_map_options, channels)
TWIN_BY_TABLE(YuvOptions, fragpool_yuv_options, range)

ProgramOptions twin(const fragpool_program_options* options) {
    const auto given = read_struct(options, FIRST_SIZE(fragpool_program_options, body));
    ProgramOptions result{.body = text_of(given.body, ".body")};
    for (const auto* name : array(given.inputs, given.input_count, ".inputs")) {
        result.inputs.push_back(text_of(name, "an input's name"));
    }
    for (const auto& [name, dtype] : array(given.outputs, given.output_count, ".outputs")) {
        result.outputs.push_back(
            {text_of(name, "an output's name"), only_if(dtype != 0, from_c<DType>(dtype))});
    }
    for (const auto& uniform : array(given.uniforms, given.uniform_count, ".uniforms")) {
        result.uniforms.push_back(element_of(uniform));
    }
    return result;
}

std::vector<NamedTensor> twin(const fragpool_named_tensor* first, std::size_t count,
                              const char* name) {
    std::vector<NamedTensor> tensors;
    for (const auto& given : array(first, count, name)) {
        tensors.push_back({text_of(given.name, "a tensor's name"), tensor_of(given.tensor)});
    }
    return tensors;
}

PipelineOptions twin(const fragpool_pipeline_options* options) {
    const auto given = read_struct(options, FIRST_SIZE(fragpool_pipeline_options, value_count));
    PipelineOptions result{twin(given.inputs, given.input_count, ".inputs"),
                           twin(given.outputs, given.output_count, ".outputs")};
    for (const auto& carry : array(given.carry, given.carry_count, ".carry")) {
        result.carry.push_back({tensor_of(carry.result), tensor_of(carry.into)});
    }
    for (const auto& [name, of, option] : array(given.values, given.value_count, ".values")) {
        result.values.push_back(
            {text_of(name, "a value's name"), tensor_of(of), text_of(option, "a value's option")});
    }
    return result;
}

Bindings twin(const fragpool_bindings* bindings) {
    const auto given =
        read_struct(bindings, FIRST_SIZE(fragpool_bindings, named_count), "bindings");
    Bindings result{.input = tensor_of(given.input),
                    .output = tensor_of(given.output),
                    .indices = tensor_of(given.indices),
                    .output_gradient = tensor_of(given.output_gradient),
                    .points = tensor_of(given.points),
                    .boxes = tensor_of(given.boxes),
                    .mask = tensor_of(given.mask)};
    for (const auto& [name, tensor] : twin(given.named, given.named_count, ".named")) {
        if (!result.named.emplace(name, tensor).second) {
            refuse(invalid("{} is bound twice", name));
        }
    }
    return result;
}

UniformValue twin(const char* uniform, fragpool_uniform_type type, const void* value,
                  std::size_t bytes) {
    constexpr auto types = std::variant_size_v<UniformValue>;
    if (static_cast<std::size_t>(type) >= types) {
        refuse(invalid("uniform '{}' has the unknown type {}", uniform, type));
    }
    check_pointer(value, "value");
    auto result = value_at(static_cast<std::size_t>(type), std::make_index_sequence<types>());
    const auto place = std::visit(
        [](auto& numbers) { return std::as_writable_bytes(std::span(&numbers, 1)); }, result);
    if (bytes != place.size()) {
        refuse(invalid("uniform '{}' has {} bytes, but its value has {}", uniform, place.size(),
                       bytes));
    }
    std::memcpy(place.data(), value, bytes);
    return result;
}

void make_filter(fragpool_pool_options* options, std::int64_t window) {
    check_size(options, FIRST_SIZE(fragpool_pool_options, sigma), "options");
    options->window = {1, {window}};
    options->stride = {1, {1}};
    options->pad = {FRAGPOOL_PAD_SAME, {}, {}};
}

fragpool_dtype in_c(DType dtype) {
    return static_cast<fragpool_dtype>(dtype) + 1;
}

fragpool_shape in_c(const Shape& shape) {
    fragpool_shape result{{static_cast<std::int32_t>(shape.rank()), {}},
                          static_cast<fragpool_layout>(shape.layout()) + 1};
    std::copy(shape.sizes().begin(), shape.sizes().end(), result.sizes.values);
    return result;
}

fragpool_texture in_c(const Texture& texture) {
    return {texture.name,   texture.format, texture.width,
            texture.height, texture.layers, texture.target};
}

void fill(fragpool_capabilities* result, const Capabilities& capabilities) {
    write_back(result,
               {.struct_size = 0,
                .vendor = capabilities.vendor.c_str(),
                .renderer = capabilities.renderer.c_str(),
                .version = capabilities.version.c_str(),
                .device_class = static_cast<fragpool_device_class>(capabilities.device_class),
                .max_texture_size = capabilities.max_texture_size,
                .max_layers = capabilities.max_layers,
                .f32_targets = capabilities.f32_targets,
                .f16_targets = capabilities.f16_targets,
                .compute = capabilities.compute,
                .external_textures = capabilities.external_textures,
                .program_binaries = capabilities.program_binaries,
                .dma_buf = capabilities.dma_buf},
               FIRST_SIZE(fragpool_capabilities, program_binaries));
}

void fill(fragpool_counters* result, const Counters& counters) {
    write_back(result,
               {.struct_size = 0,
                .passes = counters.passes,
                .programs_compiled = counters.programs_compiled,
                .programs_loaded = counters.programs_loaded,
                .textures_allocated = counters.textures_allocated,
                .bytes_in_use = counters.bytes_in_use,
                .bytes_pooled = counters.bytes_pooled},
               FIRST_SIZE(fragpool_counters, bytes_pooled));
}

} // namespace fragpool::c
