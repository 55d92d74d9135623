#include "core/request/given.hpp"

#include "core/error.hpp"

namespace fragpool {
namespace {

template <class Value>
bool differs(const Value& value, const Value& by_default) {
    if constexpr (requires { value.empty(); }) {
        return !value.empty();
    } else if constexpr (std::is_same_v<Value, Tensor> || requires { value.has_value(); }) {
        return static_cast<bool>(value);
    } else if constexpr (std::is_same_v<Value, Padding>) {
        return value.mode != by_default.mode || !value.before.empty() || !value.after.empty();
    } else {
        return value != by_default;
    }
}

template <class Value>
void add_numbers(std::vector<double>& numbers, const Value& value) {
    if constexpr (one_of<Value, int, std::int64_t, float, double>) {
        numbers.push_back(static_cast<double>(value));
    } else if constexpr (one_of<Value, Sizes, Reals, std::vector<Reals>>) {
        for (const auto& part : value) {
            add_numbers(numbers, part);
        }
    } else if constexpr (std::is_same_v<Value, Padding>) {
        add_numbers(numbers, value.before);
        add_numbers(numbers, value.after);
    } else if constexpr (std::is_same_v<Value, Clamp>) {
        numbers = {value.lo, value.hi};
    }
}

template <class Value>
Given::Field set_to(const Option& row, const Value& value) {
    if constexpr (requires { value.has_value(); }) {
        return set_to(row, *value);
    }
    Given::Field field{row, true};
    add_numbers(field.numbers, value);
    if constexpr (std::is_enum_v<Value>) {
        field.is_unknown = enumeration<Value>[value].empty();
    } else if constexpr (std::is_same_v<Value, Padding>) {
        field.is_unknown = enumeration<Padding::Mode>[value.mode].empty();
    }
    constexpr bool has_text =
        std::is_enum_v<Value> ||
        one_of<Value, int, std::int64_t, float, double, Sizes, Reals, Padding, Clamp>;
    if constexpr (has_text) {
        field.spelled = [name = row.name, &value] { return spell(name, value); };
    } else {
        field.spelled = [name = row.name] { return spell(name); };
    }
    return field;
}

template <class Value>
void add_field(std::vector<Given::Field>& fields, const Option& row, const Value& value,
               const Value& by_default) {
    fields.push_back(differs(value, by_default) ? set_to(row, value) : Given::Field{row});
}

Result<void> check_alone(const Given::Field& field, std::string_view operator_name) {
    const auto& row = field.row;
    if (!field.is_set) {
        return row.is_for(operator_name) && row.is_required
                   ? invalid("{} needs {}", operator_name, spell(row.name))
                   : Result<void>();
    }
    if (field.is_unknown) {
        return invalid("{} is unknown", field.spelled());
    }
    if (!all_of(field.numbers, [&](double number) { return row.bounds.holds(number); })) {
        return out_of_range(field.spelled(), row.bounds);
    }
    if (!row.is_for(operator_name)) {
        return invalid("{} conflicts with {}: it is only for {}", field.spelled(), operator_name,
                       row.reductions);
    }
    return {};
}

} // namespace

template <class Options>
Given::Given(const Options& options) {
    static const Options defaults;
    for_each_option<Options>([&](auto field, auto /*in_c*/, const Option& row) {
        add_field(fields_, row, options.*field, defaults.*field);
    });
}

template Given::Given(const PoolOptions&);
template Given::Given(const MapOptions&);
template Given::Given(const UnpoolOptions&);
template Given::Given(const PeakOptions&);
template Given::Given(const WarpOptions&);
template Given::Given(const ConvertOptions&);
template Given::Given(const GatherOptions&);
template Given::Given(const ConcatOptions&);
template Given::Given(const YuvOptions&);
template Given::Given(const SummaryOptions&);
template Given::Given(const HistogramOptions&);
template Given::Given(const LocateOptions&);
template Given::Given(const DetectOptions&);

Result<void> Given::check(std::string_view operator_name) const {
    for (const auto& field : fields_) {
        TRY(check_alone(field, operator_name));
    }
    for (const auto& field : fields_) {
        TRY(field.is_set ? check_relations(field) : Result<void>());
    }
    return {};
}

Result<void> Given::check_relations(const Field& field) const {
    const auto set_among = [&](std::string_view names) {
        return first_of(fields_,
                        [&](const Field& it) { return it.is_set && has_word(names, it.row.name); });
    };
    if (const auto* other = set_among(field.row.excludes)) {
        return invalid("{} conflicts with {}", other->spelled(), field.spelled());
    }
    if (!field.row.needs.empty() && set_among(field.row.needs) == nullptr) {
        return invalid("{} needs {}", field.spelled(), spell(field.row.needs));
    }
    return {};
}

const Given::Field* Given::find(std::string_view spelled_name) const {
    return first_of(fields_,
                    [&](const Field& it) { return spell_word(it.row.name) == spelled_name; });
}

const Given::Field* Given::beyond_shapes() const {
    return first_of(fields_, [](const Field& it) { return it.is_set && !it.row.only_shapes; });
}

Error out_of_range(std::string_view spelled, const Bounds& bounds) {
    return invalid("{} is out of range: it must be {}", spelled,
                   bounds.in_words.empty() ? fmt::format("{} to {}", bounds.least, bounds.most)
                                           : std::string(bounds.in_words));
}

} // namespace fragpool
