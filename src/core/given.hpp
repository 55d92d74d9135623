#pragma once

#include "core/option_table.hpp"

#include <fragpool/result.hpp>

#include <vector>

namespace fragpool {

/// The options of one call that are not at their defaults.
class Given {
public:
    struct Item {
        Option option;
        std::string spelled; ///< With its value.
    };

    template <class Options>
    static Given of(const Options& options);

    /// The same, but refuses what their rows forbid, for an operator of that name.
    template <class Options>
    static Result<Given> checked(const Options& options, std::string_view operator_name);

    /// Spelled with its value, or empty if it is not given.
    std::string operator[](std::string_view name) const;

    const std::vector<Item>& items() const { return items_; }

private:
    Result<void> check_relations() const;

    std::vector<Item> items_;
};

} // namespace fragpool
