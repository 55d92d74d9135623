#include "core/request/given.hpp"

#include "core/error.hpp"

namespace fragpool {
namespace {

using Shown = Given::Shown;

template <class Value>
Shown show(std::string_view name, const Value& value) {
    if constexpr (std::is_enum_v<Value>) {
        return {spell(name, value), {}, enumeration<Value>[value].empty()};
    } else if constexpr (std::is_arithmetic_v<Value> && !std::is_same_v<Value, bool>) {
        return {spell(name, value), {static_cast<double>(value)}};
    } else if constexpr (one_of<Value, Sizes, Reals>) {
        return {spell(name, value), {value.begin(), value.end()}};
    } else if constexpr (std::is_same_v<Value, std::vector<Reals>>) {
        Shown shown{spell(name)};
        for (const auto& list : value) {
            shown.numbers.insert(shown.numbers.end(), list.begin(), list.end());
        }
        return shown;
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
    } else if constexpr (std::is_same_v<Value, Tensor>) {
        return value ? show(name, value) : Shown{};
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

} // namespace

template <class Options>
Given Given::of(const Options& options) {
    static const Options defaults;
    Given given;
    for_each_option<Options>([&](auto field, auto /*in_c*/, const Option& option) {
        given.items_.push_back({option, show_unless(option.name, options.*field, defaults.*field)});
    });
    return given;
}

template Given Given::of(const PoolOptions&);
template Given Given::of(const MapOptions&);
template Given Given::of(const UnpoolOptions&);
template Given Given::of(const PeakOptions&);
template Given Given::of(const WarpOptions&);
template Given Given::of(const YuvOptions&);
template Given Given::of(const SummaryOptions&);
template Given Given::of(const HistogramOptions&);
template Given Given::of(const LocateOptions&);
template Given Given::of(const DetectOptions&);

Result<void> Given::check(std::string_view operator_name) const {
    for (const auto& [option, value] : items_) {
        TRY(check_alone(option, value, operator_name));
    }
    return check_relations();
}

std::string Given::beyond_shapes() const {
    for (const auto& [option, value] : items_) {
        if (!option.only_shapes && !value.spelled.empty()) {
            return value.spelled;
        }
    }
    return "";
}

Result<void> Given::check_relations() const {
    for (const auto& [option, value] : items_) {
        if (value.spelled.empty()) {
            continue;
        }
        for (const auto& other : items_) {
            if (!other.value.spelled.empty() && has_word(option.excludes, other.option.name)) {
                return invalid("{} conflicts with {}", other.value.spelled, value.spelled);
            }
        }
        if (!option.needs.empty() && (*this)[option.needs].empty()) {
            return invalid("{} needs {}", value.spelled, spell(option.needs));
        }
    }
    return {};
}

std::string Given::operator[](std::string_view name) const {
    const auto found = std::find_if(items_.begin(), items_.end(),
                                    [&](const Item& item) { return item.option.name == name; });
    return found != items_.end() ? found->value.spelled : "";
}

} // namespace fragpool
