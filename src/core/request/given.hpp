#pragma once

#include "core/request/option_table.hpp"

#include <functional>
#include <string>
#include <vector>

namespace fragpool {

/// The options of one call beside their rows, whatever their types. It points into the options.
class Given {
public:
    struct Field {
        Option row;
        bool is_set = false;     ///< It is not at its default.
        bool is_unknown = false; ///< It is outside its enumeration.
        std::vector<double> numbers{};
        std::function<std::string()> spelled{}; ///< With its value, if it is set.
    };

    Given() = default;
    template <class Options>
    explicit Given(const Options& options);

    /// Refuses what the rows forbid, for an operator of that name.
    Result<void> check(std::string_view operator_name) const;

    /// By the name that the caller spells. Null if there is none.
    const Field* find(std::string_view spelled_name) const;
    /// The first that is set and does more than `Option::only_shapes` allows, or null.
    const Field* beyond_shapes() const;

private:
    Result<void> check_relations(const Field& field) const;

    std::vector<Field> fields_;
};

/// The error for a number that is not within them.
Error out_of_range(std::string_view spelled, const Bounds& bounds);

} // namespace fragpool
