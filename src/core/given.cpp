#include "core/given.hpp"

#include "core/error.hpp"

namespace fragpool {
namespace {

/// An option's value, whatever its type.
struct Shown {
    std::string spelled{}; ///< Empty if it is the default.
    std::vector<double> numbers{};
    bool is_unknown = false; ///< Outside its enumeration.
};

template <class Value>
Shown show(std::string_view name, const Value& value) {
    if constexpr (std::is_enum_v<Value>) {
        return {spell(name, value), {}, enumeration<Value>[value].empty()};
    } else if constexpr (std::is_arithmetic_v<Value> && !std::is_same_v<Value, bool>) {
        return {spell(name, value), {static_cast<double>(value)}};
    } else if constexpr (one_of<Value, Sizes, Reals>) {
        return {spell(name, value), {value.begin(), value.end()}};
    } else {
        return {spell(name)};
    }
}

template <class Value>
Shown show_unless(std::string_view name, const Value& value, const Value& by_default) {
    if constexpr (requires { value.has_value(); }) {
        return value ? show(name, *value) : Shown{};
    } else if constexpr (requires { value.empty(); }) {
        return value.empty() ? Shown{} : show(name, value);
    } else {
        return value == by_default ? Shown{} : show(name, value);
    }
}

Shown show_unless(std::string_view name, const Clamp& clamp, const Clamp& open) {
    return clamp.lo == open.lo && clamp.hi == open.hi ? Shown{}
                                                      : show(name, Reals{clamp.lo, clamp.hi});
}

Shown show_unless(std::string_view name, const Padding& pad, const Padding& none) {
    if (pad.mode != none.mode) {
        return show(name, pad.mode);
    }
    std::vector<double> numbers(pad.before.begin(), pad.before.end());
    numbers.insert(numbers.end(), pad.after.begin(), pad.after.end());
    const auto pads =
        pad.before == pad.after ? text_of(pad.before) : fmt::format("{}:{}", pad.before, pad.after);
    return {numbers.empty() ? "" : spell(name, pads), numbers};
}

Result<void> check_alone(const Option& option, const Shown& value, std::string_view operator_name) {
    const bool is_taken = option.is_for(operator_name);
    if (value.spelled.empty()) {
        return is_taken && option.is_required
                   ? invalid("{} needs {}", operator_name, spell(option.name))
                   : Result<void>();
    }
    if (value.is_unknown) {
        return invalid("{} is unknown", value.spelled);
    }
    const auto& [least, most, in_words, takes_nan] = option.bounds;
    for (const double number : value.numbers) {
        if (std::isnan(number) ? !takes_nan : number < least || number > most) {
            return invalid("{} is out of range: it must be {}", value.spelled,
                           in_words.empty() ? fmt::format("{} to {}", least, most)
                                            : std::string(in_words));
        }
    }
    if (!is_taken) {
        return invalid("{} conflicts with {}: it is only for {}", value.spelled, operator_name,
                       option.reductions);
    }
    return {};
}

template <class Options>
std::vector<std::pair<Option, Shown>> show_all(const Options& options) {
    static const Options defaults;
    std::vector<std::pair<Option, Shown>> all;
    for_each_option<Options>([&](auto field, auto /*in_c*/, const Option& option) {
        all.emplace_back(option, show_unless(option.name, options.*field, defaults.*field));
    });
    return all;
}

} // namespace

template <class Options>
Given Given::of(const Options& options) {
    Given given;
    for (auto& [option, value] : show_all(options)) {
        if (!value.spelled.empty()) {
            given.items_.push_back({option, std::move(value.spelled)});
        }
    }
    return given;
}

template <class Options>
Result<Given> Given::checked(const Options& options, std::string_view operator_name) {
    for (const auto& [option, value] : show_all(options)) {
        TRY(check_alone(option, value, operator_name));
    }
    auto given = of(options);
    TRY(given.check_relations());
    return given;
}

template Given Given::of(const PoolOptions&);
template Given Given::of(const MapOptions&);
template Given Given::of(const UnpoolOptions&);
template Given Given::of(const PeakOptions&);
template Result<Given> Given::checked(const PoolOptions&, std::string_view);
template Result<Given> Given::checked(const UnpoolOptions&, std::string_view);
template Result<Given> Given::checked(const MapOptions&, std::string_view);
template Result<Given> Given::checked(const PeakOptions&, std::string_view);

Result<void> Given::check_relations() const {
    for (const auto& [option, spelled] : items_) {
        for (const auto& other : items_) {
            if (has_word(option.excludes, other.option.name)) {
                return invalid("{} conflicts with {}", other.spelled, spelled);
            }
        }
        if (!option.needs.empty() && (*this)[option.needs].empty()) {
            return invalid("{} needs {}", spelled, spell(option.needs));
        }
    }
    return {};
}

std::string Given::operator[](std::string_view name) const {
    const auto found = std::find_if(items_.begin(), items_.end(),
                                    [&](const Item& item) { return item.option.name == name; });
    return found != items_.end() ? found->spelled : "";
}

} // namespace fragpool
