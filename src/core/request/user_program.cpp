#include "core/request/user_program.hpp"

#include "core/error.hpp"
#include "core/request/user_glsl.hpp"
#include "core/tensor/dtype.hpp"

#include <cstring>

namespace fragpool {
namespace {

constexpr std::array<std::string_view, std::variant_size_v<Uniform>> glsl_types{
    "int", "ivec2", "ivec3", "ivec4", "float", "vec2", "vec3", "vec4", "mat3", "mat4"};

bool is_identifier(std::string_view name) {
    constexpr std::size_t longest = 200;
    const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
    const auto fits = [&](char c) { return is_letter(c) || (c >= '0' && c <= '9') || c == '_'; };
    return !name.empty() && name.size() <= longest && is_letter(name.front()) &&
           name.back() != '_' && name.find("__") == std::string_view::npos && all_of(name, fits);
}

/// The names that a body sees, each with whoever gave it.
class Names {
public:
    explicit Names(std::initializer_list<const char*> fixed) {
        for (const auto* ours : fixed) {
            owners_.emplace(ours, fmt::format("the library's {}", ours));
        }
    }

    Result<void> add(std::string_view role, const std::string& name,
                     std::span<const char* const> suffixes = {}) {
        const auto owner = fmt::format("{} '{}'", role, name);
        if (!is_identifier(name)) {
            return invalid("{} is no identifier: it needs a letter, then letters, digits and lone "
                           "underscores between them",
                           owner);
        }
        for (std::size_t i = 0; i <= suffixes.size(); ++i) {
            const auto offered = i == 0 ? name : name + suffixes[i - 1];
            for (const std::string_view prefix : {own_prefix.data(), "gl_", "GL_", "webgl_"}) {
                if (offered.starts_with(prefix)) {
                    return invalid("{} clashes with the reserved prefix {}", owner, prefix);
                }
            }
            if (const auto [other, is_new] = owners_.emplace(offered, owner); !is_new) {
                return other->second == owner ? invalid("{} is given twice", owner)
                                              : invalid("{} clashes with {}", owner, other->second);
            }
        }
        return {};
    }

private:
    std::map<std::string, std::string> owners_;
};

Result<void> check_uniform(const ProgramOptions::Uniform& uniform) {
    const auto& [name, type, value] = uniform;
    if (is_reserved_word(name)) {
        return invalid("uniform '{}' is no identifier, but a word of GLSL", name);
    }
    if (static_cast<std::size_t>(type) >= glsl_types.size()) {
        return invalid("uniform '{}' has the unknown type {}", name, static_cast<int>(type));
    }
    return value ? check_value(uniform, *value) : Result<void>();
}

Result<void> check_code(std::string_view glsl, const std::vector<ProgramOptions::Uniform>& uniforms,
                        Names names) {
    for (const auto& uniform : uniforms) {
        TRY(names.add("uniform", uniform.name));
        TRY(check_uniform(uniform));
    }
    return check_glsl(glsl);
}

template <std::size_t... Index>
Uniform zero_at(std::size_t index, std::index_sequence<Index...> /*all*/) {
    return std::array{zero_like(Uniform(std::in_place_index<Index>))...}[index];
}

} // namespace

Result<void> check_program(const ProgramOptions& options) {
    if (options.inputs.size() > max_inputs) {
        return invalid("a program takes {} inputs at most, not {}", max_inputs,
                       options.inputs.size());
    }
    if (options.outputs.empty() || options.outputs.size() > max_outputs) {
        return invalid("a program needs 1 to {} outputs, not {}", max_outputs,
                       options.outputs.size());
    }
    if (options.body.empty()) {
        return invalid("a program needs a body");
    }
    Names names{"main", "kernel", "out_at", "out_group", "out_size", "out_channels"};
    for (const auto& name : options.inputs) {
        TRY(names.add("input", name, accessor_suffixes));
    }
    for (const auto& [name, dtype] : options.outputs) {
        TRY(names.add("output", name, std::array{"_write", "_write_int"}));
        if (dtype && size_of(*dtype) == 0) {
            return invalid("output '{}' has the unknown dtype {}", name, static_cast<int>(*dtype));
        }
    }
    return check_code(options.body, options.uniforms, names);
}

Result<void> check_map(const MapRequest& request) {
    if (request.inputs.empty() || request.inputs.size() > max_inputs) {
        return invalid("a map takes 1 to {} inputs, not {}", max_inputs, request.inputs.size());
    }
    Names names{"out_at", "out_group", "out_size", "out_channels"};
    for (const auto& name : request.inputs) {
        if (is_reserved_word(name)) {
            return invalid("input '{}' is no identifier, but a word of GLSL", name);
        }
        TRY(names.add("input", name, accessor_suffixes));
    }
    TRY(check_expression(request.expression));
    return check_code(request.expression, request.options.uniforms, names);
}

Result<void> check_default_dtype(std::span<const NamedTensor> inputs, std::string_view option) {
    for (const auto& [name, tensor] : inputs) {
        if (const auto& first = inputs.front();
            !holds_all_of(first.tensor.dtype(), tensor.dtype())) {
            return invalid("the result would be {} as '{}' is, which cannot hold the {} of '{}': "
                           "name its dtype, with {}",
                           first.tensor.dtype(), first.name, tensor.dtype(), name, option);
        }
    }
    return {};
}

Result<void> check_default_dtype(const ProgramOptions& options,
                                 const std::map<std::string, Tensor>& bound,
                                 std::string_view option) {
    std::vector<NamedTensor> inputs;
    for (const auto& name : options.inputs) {
        if (const auto found = bound.find(name); found != bound.end() && found->second) {
            inputs.push_back({name, found->second});
        }
    }
    const auto is_named = [](const auto& output) { return output.dtype.has_value(); };
    return all_of(options.outputs, is_named) ? Result<void>() : check_default_dtype(inputs, option);
}

std::vector<double> numbers_in(const UniformValue& value) {
    return std::visit(
        [](const auto& held) {
            if constexpr (std::is_arithmetic_v<std::remove_reference_t<decltype(held)>>) {
                return std::vector{static_cast<double>(held)};
            } else {
                return std::vector<double>(held.begin(), held.end());
            }
        },
        value);
}

Result<void> check_custom_reduction(const PoolOptions& options) {
    return options.glsl.empty() ? Result<void>()
                                : check_code(options.glsl, options.uniforms,
                                             Names{"main", "neutral", "load", "combine", "finish"});
}

Result<void> check_value(const ProgramOptions::Uniform& uniform, const UniformValue& value) {
    if (const auto type = static_cast<std::size_t>(uniform.type); value.index() != type) {
        return invalid("uniform '{}' has type {}, but its value has type {}", uniform.name,
                       glsl_type(type), glsl_type(value.index()));
    }
    return {};
}

UserCode user_code(const std::string& glsl, const std::vector<ProgramOptions::Uniform>& uniforms) {
    UserCode code{glsl};
    for (const auto& uniform : uniforms) {
        code.uniforms.emplace_back(uniform.name, uniform.type);
    }
    return code;
}

std::string_view glsl_type(std::size_t index) {
    return glsl_types[index];
}

Uniform zero_of(UniformType type) {
    return zero_at(static_cast<std::size_t>(type), std::make_index_sequence<glsl_types.size()>());
}

Uniform as_uniform(const ProgramOptions::Uniform& given) {
    auto uniform = zero_of(given.type);
    if (!given.value) {
        return uniform;
    }
    // Each alternative has the bytes of its twin.
    const void* numbers =
        std::visit([](const auto& held) -> const void* { return &held; }, *given.value);
    std::visit([&](auto& twin) { std::memcpy(static_cast<void*>(&twin), numbers, sizeof twin); },
               uniform);
    return uniform;
}

} // namespace fragpool
