#include "core/request/request.hpp"

#include "core/error.hpp"
#include "core/problem/answers.hpp"
#include "core/request/fields.hpp"
#include "core/request/settings.hpp"
#include "core/request/user_program.hpp"

#include <utility>

namespace fragpool {
namespace {

template <class SomeRequest>
auto* uniforms_in(SomeRequest& request) {
    auto* pool = std::get_if<PoolRequest>(&request);
    auto* map = std::get_if<MapRequest>(&request);
    auto* program = std::get_if<ProgramOptions>(&request);
    return pool != nullptr      ? &pool->options.uniforms
           : map != nullptr     ? &map->options.uniforms
           : program != nullptr ? &program->uniforms
                                : nullptr;
}

} // namespace

PoolOptions as_pool(const WarpOptions& options) {
    return {.clamp = options.clamp,
            .out_dtype = options.out_dtype,
            .scale = options.scale,
            .offset = options.offset,
            .fill = options.fill};
}

PoolOptions as_pool(const SummaryOptions& options) {
    return {.window = options.window,
            .stride = options.stride,
            .dilation = options.dilation,
            .pad = options.pad,
            .round = options.round,
            .global = options.global,
            .size = options.size,
            .out_dtype = DType::f32,
            .border = options.border,
            .box_scale = options.box_scale,
            .sampling = options.sampling,
            .skip = options.skip,
            .empty = options.empty,
            .fill = options.fill};
}

PoolOptions as_pool(const HistogramOptions& options) {
    return {.global = options.global,
            .size = options.size,
            .box_scale = options.box_scale,
            .sampling = options.sampling,
            .skip = options.skip};
}

std::vector<NamedTensor> take_tensors(Request& request) {
    return Fields(request).take_tensors();
}

const PoolOptions& pool_options_of(const Request& request) {
    static const PoolOptions defaults;
    return std::visit(
        []<class Kind>(const Kind& kind) -> const PoolOptions& {
            if constexpr (std::is_base_of_v<PoolRequest, Kind>) {
                return kind.options;
            } else if constexpr (requires { kind.pool; }) {
                return kind.pool;
            } else {
                return defaults;
            }
        },
        request);
}

std::span<const ProgramOptions::Uniform> uniforms_of(const Request& request) {
    const auto* uniforms = uniforms_in(request);
    return uniforms != nullptr ? *uniforms : std::span<const ProgramOptions::Uniform>();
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

Result<bool> Settings::set_uniform(std::string_view name, const UniformValue& value) {
    for (std::size_t i = 0; i < uniforms_of(*current_).size(); ++i) {
        if (auto& uniform = (*uniforms_in(*current_))[i]; uniform.name == name) {
            TRY(check_value(uniform, value));
            uniform.value = value;
            return true;
        }
    }
    return false;
}

Result<void> Settings::check_settable(std::string_view option) const {
    auto made = *made_;
    return Fields(made).check_settable(option);
}

Result<void> Settings::set_option(std::string_view option, const std::vector<double>& numbers,
                                  const std::optional<Ends>& ends) {
    TRY(check_settable(option));
    auto changed = *current_;
    TRY(Fields(changed).set(option, numbers));
    std::visit(
        [](auto& kind) {
            if constexpr (requires { kind.pool; }) {
                const auto before = std::exchange(kind.pool, as_pool(kind.options));
                kind.pool.boxes = before.boxes;
                kind.pool.weighting = before.weighting;
            }
        },
        changed);
    TRY(check(changed));
    const auto& pool = pool_options_of(changed);
    if ((pool.p > 2) != (pool_options_of(*made_).p > 2)) {
        return invalid("{} needs another operator: those up to 2 and above 2 differ",
                       spell("p", *pool.p));
    }
    if (pool.sigma.size() != pool_options_of(*made_).sigma.size() && pool.sigma.size() != 1) {
        return invalid("{} must be one number, or as many as it was made with",
                       spell("sigma", pool.sigma));
    }
    TRY(ends ? check_conversion(pool, ends->output) : Result<void>());
    if (const auto* histogram = std::get_if<HistogramRequest>(&changed);
        histogram != nullptr && ends && option == "range") {
        if (!std::equal(numbers.begin(), numbers.end(), histogram->options.range.begin())) {
            return invalid("{} has a whole bound that f32 would change", spell("range"));
        }
        TRY(check_range(histogram->options, ends->input));
    }
    *current_ = std::move(changed);
    return {};
}

Result<void> Settings::check_fits(const TensorType& output) const {
    return check_conversion(pool_options_of(*current_), output);
}

Result<void> Settings::check_complete() const {
    for (const auto& uniform : uniforms_of(*current_)) {
        if (!uniform.value) {
            return invalid("uniform '{}' is unset", uniform.name);
        }
    }
    return {};
}

} // namespace fragpool
