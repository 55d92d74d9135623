#include "core/request.hpp"

#include "core/error.hpp"
#include "core/given.hpp"
#include "core/user_program.hpp"

namespace fragpool {
namespace {

template <class SomeRequest>
auto* uniforms_in(SomeRequest& request) {
    auto* pool = std::get_if<PoolRequest>(&request);
    auto* program = std::get_if<ProgramOptions>(&request);
    return pool != nullptr      ? &pool->options.uniforms
           : program != nullptr ? &program->uniforms
                                : nullptr;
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

/// Says whether the field takes that many real numbers.
template <class Value>
bool assign(Value& field, const std::vector<double>& numbers) {
    if constexpr (std::is_same_v<Value, Reals>) {
        field = std::vector<float>(numbers.begin(), numbers.end());
        return true;
    } else if constexpr (std::is_same_v<Value, Clamp>) {
        field = {static_cast<float>(numbers.front()), static_cast<float>(numbers.back())};
        return numbers.size() == 2;
    } else if constexpr (one_of<Value, float, std::optional<float>, std::optional<double>>) {
        field = static_cast<
            std::conditional_t<std::is_same_v<Value, std::optional<double>>, double, float>>(
            numbers.front());
        return numbers.size() == 1;
    } else {
        return false;
    }
}

template <class Options>
Result<void> set_option(Options& options, const Given& made_with, std::string_view name,
                        const UniformValue& value) {
    const auto numbers = numbers_in(value);
    std::optional<std::string_view> found;
    bool fits = false;
    for_each_option<Options>([&](auto field, auto /*in_c*/, const Option& option) {
        if (spell_word(option.name) == name) {
            found = option.name;
            fits = assign(options.*field, numbers);
        }
    });
    if (!found) {
        return invalid("'{}' is no uniform or option of this operator", name);
    }
    if (made_with[*found].empty()) {
        return invalid("{} cannot be set, since the operator was made without it", spell(*found));
    }
    if (!fits) {
        return invalid("{} cannot be set: it does not hold {} real number{}", spell(*found),
                       numbers.size(), numbers.size() > 1 ? "s" : "");
    }
    return {};
}

} // namespace

std::span<const ProgramOptions::Uniform> uniforms_of(const Request& request) {
    const auto* uniforms = uniforms_in(request);
    return uniforms != nullptr ? *uniforms : std::span<const ProgramOptions::Uniform>();
}

Result<bool> set_uniform(Request& current, std::string_view name, const UniformValue& value) {
    for (std::size_t i = 0; i < uniforms_of(current).size(); ++i) {
        if (auto& uniform = (*uniforms_in(current))[i]; uniform.name == name) {
            TRY(check_value(uniform, value));
            uniform.value = value;
            return true;
        }
    }
    return false;
}

Result<Request> with_option(Request current, const Request& made, std::string_view name,
                            const UniformValue& value) {
    if (const auto* pool = std::get_if<PoolRequest>(&made)) {
        auto& options = std::get<PoolRequest>(current).options;
        TRY(set_option(options, Given::of(pool->options), name, value));
        if ((options.p > 2) != (pool->options.p > 2)) {
            return invalid("{} needs another operator: those up to 2 and above 2 differ",
                           spell("p", *options.p));
        }
    } else if (const auto* peaks = std::get_if<PeakOptions>(&made)) {
        TRY(set_option(std::get<PeakOptions>(current), Given::of(*peaks), name, value));
    } else {
        return invalid("'{}' is no uniform or real-valued option of this operator", name);
    }
    TRY(check(current));
    return current;
}

} // namespace fragpool
