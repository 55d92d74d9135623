#include "core/request/fields.hpp"

#include "core/error.hpp"

#include <utility>

namespace fragpool {
namespace {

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
    bool operator()(std::optional<double>* field) const {
        *field = numbers.front();
        return numbers.size() == 1;
    }
    template <one_of<float, std::optional<float>> Real>
    bool operator()(Real* field) const {
        *field = static_cast<float>(numbers.front());
        return numbers.size() == 1;
    }
    bool operator()(one_of<std::monostate, Tensor*> auto /*field*/) const { return false; }
};

/// Calls `take` with the request's options, unless it is a program, which has no rows.
void with_options(Request& request, auto take) {
    std::visit(
        [&]<class Kind>(Kind& kind) {
            if constexpr (requires { kind.options; }) {
                take(kind.options);
            } else if constexpr (!std::is_same_v<Kind, ProgramOptions>) {
                take(kind);
            }
        },
        request);
}

} // namespace

template <class Options>
void Fields::list(Options& options) {
    for_each_option<Options>([&](auto field, auto /*in_c*/, const Option& option) {
        fields_.push_back({option.name, {}});
        if constexpr (std::is_constructible_v<Place, decltype(&(options.*field))>) {
            fields_.back().place = &(options.*field);
        }
    });
}

Fields::Fields(Request& request) : request_(request) {
    with_options(request, [this](auto& options) { list(options); });
}

const Fields::Field* Fields::find(std::string_view name) const {
    const auto found = std::find_if(fields_.begin(), fields_.end(), [&](const Field& field) {
        return spell_word(field.name) == name;
    });
    return found != fields_.end() ? &*found : nullptr;
}

Result<void> Fields::check_settable(std::string_view name) const {
    const auto* field = find(name);
    if (field == nullptr) {
        return invalid("'{}' is no uniform or real-valued option of this operator", name);
    }
    if (std::holds_alternative<std::monostate>(field->place) ||
        std::holds_alternative<Tensor*>(field->place)) {
        return invalid("{} cannot be set: it is not real-valued", spell(field->name));
    }
    Given given;
    with_options(request_, [&](const auto& options) { given = Given::of(options); });
    // A plain number is always in the program, also at its default.
    if (given[field->name].empty() && !std::holds_alternative<float*>(field->place)) {
        return invalid(
            "{} cannot be set, since the operator was made without it{}", spell(field->name),
            std::holds_alternative<Clamp*>(field->place) ? ": make it with a finite bound" : "");
    }
    return {};
}

Result<void> Fields::set(std::string_view name, const std::vector<double>& numbers) const {
    const auto* field = find(name);
    if (numbers.empty() || !std::visit(Assigner{numbers}, field->place)) {
        return invalid("{} cannot be set to {} real number{}", spell(field->name), numbers.size(),
                       numbers.size() != 1 ? "s" : "");
    }
    return {};
}

std::vector<NamedTensor> Fields::take_tensors() const {
    std::vector<NamedTensor> tensors;
    for (const auto& [name, place] : fields_) {
        if (auto* const* tensor = std::get_if<Tensor*>(&place); tensor != nullptr && **tensor) {
            tensors.push_back({std::string(name), std::exchange(**tensor, {})});
        }
    }
    return tensors;
}

} // namespace fragpool
