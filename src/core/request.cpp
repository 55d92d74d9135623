#include "core/request.hpp"

#include "core/conversion.hpp"
#include "core/error.hpp"
#include "core/given.hpp"
#include "core/user_program.hpp"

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

template <class Value>
concept real_valued =
    one_of<Value, Reals, Clamp, float, std::optional<float>, std::optional<double>>;

/// Says whether the field takes that many real numbers.
template <class Value>
bool assign(Value& field, const std::vector<double>& numbers) {
    if constexpr (std::is_same_v<Value, Reals>) {
        field = std::vector<float>(numbers.begin(), numbers.end());
        return true;
    } else if constexpr (std::is_same_v<Value, Clamp>) {
        field = {static_cast<float>(numbers.front()), static_cast<float>(numbers.back())};
        return numbers.size() == 2;
    } else if constexpr (real_valued<Value>) {
        field = static_cast<
            std::conditional_t<std::is_same_v<Value, std::optional<double>>, double, float>>(
            numbers.front());
        return numbers.size() == 1;
    } else {
        return false;
    }
}

template <class Options>
Result<void> check_made_with(const Options& options, std::string_view name) {
    Result<void> verdict = invalid("'{}' is no uniform or option of this operator", name);
    for_each_option<Options>([&](auto field, auto /*in_c*/, const Option& option) {
        if (spell_word(option.name) != name) {
            return;
        }
        if (!real_valued<std::remove_cvref_t<decltype(options.*field)>>) {
            verdict = invalid("{} cannot be set: it is not real-valued", spell(option.name));
        } else if (Given::of(options)[option.name].empty()) {
            verdict = invalid("{} cannot be set, since the operator was made without it",
                              spell(option.name));
        } else {
            verdict = {};
        }
    });
    return verdict;
}

template <class Options>
Result<void> change(Options& options, std::string_view name, const std::vector<double>& numbers) {
    Result<void> verdict;
    for_each_option<Options>([&](auto field, auto /*in_c*/, const Option& option) {
        if (spell_word(option.name) == name && !assign(options.*field, numbers)) {
            verdict = invalid("{} cannot be set to {} real number{}", spell(option.name),
                              numbers.size(), numbers.size() > 1 ? "s" : "");
        }
    });
    return verdict;
}

} // namespace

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
    if (const auto* pool = std::get_if<PoolRequest>(&made_)) {
        return check_made_with(pool->options, option);
    }
    if (const auto* peaks = std::get_if<PeakOptions>(&made_)) {
        return check_made_with(*peaks, option);
    }
    return invalid("'{}' is no uniform or real-valued option of this operator", option);
}

Result<void> Settings::set_option(std::string_view option, const UniformValue& value,
                                  const TensorType* output) {
    TRY(check_settable(option));
    auto changed = *current_;
    auto* pool = std::get_if<PoolRequest>(&changed);
    TRY(pool != nullptr ? change(pool->options, option, numbers_in(value))
                        : change(std::get<PeakOptions>(changed), option, numbers_in(value)));
    TRY(check(changed));
    if (pool != nullptr && (pool->options.p > 2) != (std::get<PoolRequest>(made_).options.p > 2)) {
        return invalid("{} needs another operator: those up to 2 and above 2 differ",
                       spell("p", *pool->options.p));
    }
    if (pool != nullptr && output != nullptr) {
        TRY(check_conversion(pool->options, *output));
    }
    *current_ = std::move(changed);
    return {};
}

Result<void> Settings::check_fits(const TensorType& output) const {
    const auto* pool = std::get_if<PoolRequest>(current_.get());
    return pool != nullptr ? check_conversion(pool->options, output) : Result<void>();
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
