#pragma once

#include "core/request/option_table.hpp"

#include <fragpool/result.hpp>

#include <vector>

namespace fragpool {

/// The options of one call, and which of them are not at their defaults.
class Given {
public:
    /// An option's value, whatever its type.
    struct Shown {
        std::string spelled{}; ///< Empty if it is the default.
        std::vector<double> numbers{};
        bool is_unknown = false; ///< Outside its enumeration.
    };

    template <class Options>
    static Given of(const Options& options);

    /// Refuses what their rows forbid, for an operator of that name.
    Result<void> check(std::string_view operator_name) const;

    // These two are spelled with their values, and empty where nothing is given.

    std::string operator[](std::string_view name) const;
    /// The first that does more than `Option::only_shapes` allows.
    std::string beyond_shapes() const;

private:
    struct Item {
        Option option;
        Shown value;
    };

    Result<void> check_relations() const;

    std::vector<Item> items_;
};

} // namespace fragpool
