#include "c/twins.hpp"

#include <algorithm>
#include <cstddef>

namespace fragpool::c {
namespace {

/// The size that a struct had in the first release that had it, which ended with that field.
#define FIRST_SIZE(type, last) (offsetof(type, last) + sizeof(type::last))

/// Returns the size that the caller's header gave the struct.
std::size_t check_size(const void* given, std::size_t least, const char* name) {
    constexpr std::size_t most = 4096;
    const auto size = at(static_cast<const std::size_t*>(given), name);
    if (size < least || size > most) {
        refuse(invalid(name, " has a struct_size of ", size, ": set it to the struct's sizeof"));
    }
    return size;
}

/// Fields that an older header lacks are zero, and those of a newer one must be.
template <class Struct>
Struct whole(const Struct* given, std::size_t least, const char* name = "options") {
    const auto size = check_size(given, least, name);
    const auto* bytes = reinterpret_cast<const char*>(given);
    const auto known = std::min(size, sizeof(Struct));
    if (std::any_of(bytes + known, bytes + size, [](char byte) { return byte != 0; })) {
        refuse(fail(ErrorCode::unsupported, name, " sets a field of a later release"));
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
auto list_of(const List& list, const char* name) {
    if (list.count < 0 || list.count > std::ssize(list.values)) {
        refuse(invalid(name, " has a count of ", list.count, ": it must be 0 to ",
                       std::size(list.values)));
    }
    return std::vector(list.values, list.values + list.count);
}

Padding padding_of(const fragpool_padding& pad) {
    auto padding = Padding::uneven(list_of(pad.before, ".pad"), list_of(pad.after, ".pad"));
    padding.mode = static_cast<Padding::Mode>(pad.mode);
    return padding;
}

template <class T>
std::optional<T> only_if(bool is_given, T value) {
    return is_given ? std::optional(value) : std::nullopt;
}

std::optional<double> percent_of(const fragpool_pool_options& given) {
    if (given.real_percent == 0) {
        return only_if<double>(given.has_percent != 0, given.percent);
    }
    if (given.has_percent != 0 && given.percent != 0) {
        refuse(invalid(".percent conflicts with .real_percent: give one of them"));
    }
    return given.real_percent;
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
                                                    : Shape(from_one<Layout>(shape->layout), sizes);
}

Texture twin(const fragpool_texture* texture) {
    const auto [name, format, width, height] = at(texture, "texture");
    return {name, format, width, height};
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

BackendOptions twin(const fragpool_backend_options* options) {
    if (options == nullptr) {
        return {};
    }
    const auto given = whole(options, FIRST_SIZE(fragpool_backend_options, is_current));
    BackendOptions result{.dispatch = static_cast<Dispatch>(given.dispatch),
                          .memory_limit = only_if(given.memory_limit != 0, given.memory_limit),
                          .max_texture_size =
                              only_if(given.max_texture_size != 0, given.max_texture_size),
                          .restore_state = given.skip_restore_state == 0};
    result.pool_budget = given.has_pool_budget != 0 ? given.pool_budget : result.pool_budget;
    for (const auto& [name, in_force] : array(given.quirks, given.quirk_count, ".quirks")) {
        result.quirks[text_of(name, "a quirk's name")] = in_force != 0;
    }
    add_callbacks(result, given);
    return result;
}

PoolOptions twin(const fragpool_pool_options* options) {
    const auto given = whole(options, FIRST_SIZE(fragpool_pool_options, empty));
    return {.window = list_of(given.window, ".window"),
            .stride = list_of(given.stride, ".stride"),
            .dilation = list_of(given.dilation, ".dilation"),
            .pad = padding_of(given.pad),
            .round = static_cast<Rounding>(given.round),
            .count_pad = given.count_pad != 0,
            .global = given.global != 0,
            .size = list_of(given.size, ".size"),
            .axes = list_of(given.axes, ".axes"),
            .p = only_if(given.p != 0, given.p),
            .clamp = given.has_clamp != 0 ? Clamp{given.clamp[0], given.clamp[1]} : Clamp{},
            .out_dtype = only_if(given.out_dtype != 0, from_one<DType>(given.out_dtype)),
            .indices = only_if(given.indices != 0, from_one<IndexKind>(given.indices)),
            .ties = static_cast<Ties>(given.ties),
            .border = static_cast<Border>(given.border),
            .disk = given.disk != 0,
            .boxes = only_if(given.has_boxes != 0, given.boxes),
            .box_scale = list_of(given.box_scale, ".box_scale"),
            .sampling = static_cast<Sampling>(given.sampling),
            .samples = given.samples,
            .scale = list_of(given.scale, ".scale"),
            .offset = list_of(given.offset, ".offset"),
            .skip = only_if(given.has_skip != 0, given.skip),
            .weighting = static_cast<Weighting>(given.weighting),
            .empty = only_if(given.has_empty != 0, given.empty),
            .percent = percent_of(given),
            .glsl = given.glsl != nullptr ? given.glsl : ""};
}

UnpoolOptions twin(const fragpool_unpool_options* options) {
    const auto given = whole(options, FIRST_SIZE(fragpool_unpool_options, size));
    return {.window = list_of(given.window, ".window"),
            .stride = list_of(given.stride, ".stride"),
            .dilation = list_of(given.dilation, ".dilation"),
            .pad = padding_of(given.pad),
            .round = static_cast<Rounding>(given.round),
            .size = list_of(given.size, ".size"),
            .indices = given.indices != 0 ? from_one<IndexKind>(given.indices) : IndexKind::plane};
}

PeakOptions twin(const fragpool_peak_options* options) {
    const auto given = whole(options, FIRST_SIZE(fragpool_peak_options, points));
    return {.window = list_of(given.window, ".window"),
            .top = given.top != 0 ? given.top : PeakOptions{}.top,
            .threshold = given.has_threshold != 0 ? given.threshold : PeakOptions{}.threshold,
            .per_channel = given.per_channel != 0,
            .plateau = static_cast<Plateau>(given.plateau),
            .points = given.points != 0};
}

ProgramOptions twin(const fragpool_program_options* options) {
    const auto given = whole(options, FIRST_SIZE(fragpool_program_options, body));
    ProgramOptions result{.body = text_of(given.body, ".body")};
    for (const auto* name : array(given.inputs, given.input_count, ".inputs")) {
        result.inputs.push_back(text_of(name, "an input's name"));
    }
    for (const auto& [name, dtype] : array(given.outputs, given.output_count, ".outputs")) {
        result.outputs.push_back(
            {text_of(name, "an output's name"), only_if(dtype != 0, from_one<DType>(dtype))});
    }
    for (const auto& [name, type, value, bytes] :
         array(given.uniforms, given.uniform_count, ".uniforms")) {
        result.uniforms.push_back(
            {text_of(name, "a uniform's name"), static_cast<UniformType>(type)});
        if (value != nullptr) {
            result.uniforms.back().value = twin(name, type, value, bytes);
        }
    }
    return result;
}

Bindings twin(const fragpool_bindings* bindings) {
    const auto given = whole(bindings, FIRST_SIZE(fragpool_bindings, named_count), "bindings");
    Bindings result{.input = tensor_of(given.input),
                    .output = tensor_of(given.output),
                    .indices = tensor_of(given.indices),
                    .output_gradient = tensor_of(given.output_gradient),
                    .points = tensor_of(given.points),
                    .boxes = tensor_of(given.boxes),
                    .mask = tensor_of(given.mask)};
    for (const auto& [name, tensor] : array(given.named, given.named_count, ".named")) {
        if (!result.named.emplace(text_of(name, "a tensor's name"), tensor_of(tensor)).second) {
            refuse(invalid(name, " is bound twice"));
        }
    }
    return result;
}

UniformValue twin(const char* uniform, fragpool_uniform_type type, const void* value,
                  std::size_t bytes) {
    constexpr auto types = std::variant_size_v<UniformValue>;
    if (static_cast<std::size_t>(type) >= types) {
        refuse(invalid("uniform '", uniform, "' has the unknown type ", type));
    }
    check_pointer(value, "value");
    auto result = value_at(static_cast<std::size_t>(type), std::make_index_sequence<types>());
    const auto place = std::visit(
        [](auto& numbers) { return std::as_writable_bytes(std::span(&numbers, 1)); }, result);
    if (bytes != place.size()) {
        refuse(invalid("uniform '", uniform, "' has ", place.size(), " bytes, but its value has ",
                       bytes));
    }
    std::memcpy(place.data(), value, bytes);
    return result;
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
    return {texture.name, texture.format, texture.width, texture.height};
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
                .program_binaries = capabilities.program_binaries},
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
