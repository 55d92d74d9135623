#include "core/request/settable.hpp"

#include "core/error.hpp"
#include "core/request/user_program.hpp"

#include <map>
#include <span>

namespace fragpool {
namespace {

using Place = std::variant<Reals*, std::vector<Reals>*, Clamp*, std::optional<float>*,
                           std::optional<double>*>;

std::map<std::string_view, Place> places_in(Settings& s) {
    return {{"box_scale", &s.box_scale},
            {"fill", s.exact_fill ? Place(&s.exact_fill) : &s.fill},
            {"skip", &s.skip},
            {"threshold", &s.threshold},
            {"softmax", &s.softmax},
            {"taps", &s.taps},
            {"sigma", &s.sigma},
            {"p", &s.p},
            {"percent", &s.percent},
            {"range", &s.range},
            {"iou", &s.iou},
            {"empty", &s.empty},
            {"scale", &s.scale},
            {"offset", &s.offset},
            {"clamp", &s.clamp}};
}

/// Each says whether the field takes that many numbers.
struct Assigner {
    const std::vector<double>& numbers;

    bool operator()(Reals* field) const {
        *field = std::vector<float>(numbers.begin(), numbers.end());
        return true;
    }

    /// Each list keeps its length.
    bool operator()(std::vector<Reals>* lists) const {
        auto rest = std::span(numbers);
        for (auto& list : *lists) {
            if (rest.size() < list.size()) {
                return false;
            }
            list = std::vector<float>(rest.begin(), rest.begin() + std::ssize(list));
            rest = rest.subspan(list.size());
        }
        return rest.empty();
    }

    bool operator()(Clamp* field) const {
        *field = {static_cast<float>(numbers.front()), static_cast<float>(numbers.back())};
        return numbers.size() == 2;
    }

    template <class Real>
    bool operator()(std::optional<Real>* field) const {
        *field = static_cast<Real>(numbers.front());
        return numbers.size() == 1;
    }
};

/// Refuses settings that the plan which was made for others cannot follow.
Result<void> check_same_plan(const Settings& settings, const Settings& made) {
    if ((settings.p > 2) != (made.p > 2)) {
        return invalid("{} needs another operator: those up to 2 and above 2 differ",
                       spell("p", *settings.p));
    }
    if (settings.sigma.size() != made.sigma.size() && settings.sigma.size() != 1) {
        return invalid("{} must be one number, or as many as it was made with",
                       spell("sigma", settings.sigma));
    }
    return {};
}

} // namespace

Result<bool> SettableRequest::set_uniform(std::string_view name, const UniformValue& value) {
    auto* uniform = first_of(settings_->uniforms, [&](const auto& it) { return it.name == name; });
    if (uniform != nullptr) {
        TRY(check_value(*uniform, value));
        uniform->value = value;
    }
    return uniform != nullptr;
}

Result<Option> SettableRequest::settable(std::string_view name) const {
    Given given;
    with_options(*made_, [&](const auto& options) { given = Given(options); });
    const auto* field = given.find(name);
    if (field == nullptr) {
        return invalid("'{}' is no uniform or real-valued option of this operator", name);
    }
    const auto& row = field->row;
    const auto places = places_in(*settings_);
    if (!places.contains(row.name)) {
        return invalid("{} cannot be set: it is not real-valued", spell(row.name));
    }
    // A plain number is always in the program, also at its default.
    const auto is_number = [](const auto* place) {
        if constexpr (requires { place->has_value(); }) {
            return place->has_value();
        }
        return false;
    };
    if (!field->is_set && !std::visit(is_number, places.at(row.name))) {
        return invalid("{} cannot be set, since the operator was made without it{}",
                       spell(row.name), row.name == "clamp" ? ": make it with a finite bound" : "");
    }
    return row;
}

Result<void> SettableRequest::set_option(std::string_view name, const std::vector<double>& numbers,
                                         const std::optional<Ends>& ends) {
    const auto row = TRY(settable(name));
    auto changed = *settings_;
    if (numbers.empty() || !std::visit(Assigner{numbers}, places_in(changed).at(row.name))) {
        return invalid("{} cannot be set to {} real number{}", spell(row.name), numbers.size(),
                       numbers.size() != 1 ? "s" : "");
    }
    if (!all_of(numbers, [&](double number) { return row.bounds.holds(number); })) {
        return out_of_range(
            spell(row.name, Reals(std::vector<float>(numbers.begin(), numbers.end()))), row.bounds);
    }
    TRY(check_settings(changed, *made_));
    TRY(check_same_plan(changed, settings_of(*made_)));
    TRY(ends ? check_fit(changed, ends->input, ends->output) : Result<void>());
    if (row.name == "range" && !std::equal(numbers.begin(), numbers.end(), changed.range.begin())) {
        return invalid("{} has a whole bound that f32 would change", spell("range"));
    }
    *settings_ = std::move(changed);
    return {};
}

Result<void> SettableRequest::check_complete() const {
    const auto* unset = first_of(settings_->uniforms, [](const auto& it) { return !it.value; });
    return unset != nullptr ? invalid("uniform '{}' is unset", unset->name) : Result<void>();
}

} // namespace fragpool
