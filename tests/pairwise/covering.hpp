#pragma once

// A few rows of choices in which every pair of choices that can go together does.

#include "support/random.hpp"

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace test {

struct Factor {
    std::string name;
    std::string levels; ///< As "none skip mask".
};

/// Both are conditions such as "region=disk|area border!=none", all of which must hold.
struct Rule {
    std::string when;
    std::string then;
};

/// A level for each factor, by their names.
using Mix = std::map<std::string, std::string>;

/// As conditions that only it meets.
std::string text_of(const Mix& mix);

/// Each as "border=wrap region=window".
std::set<std::string> pairs_in(const Mix& mix);

class Covering {
public:
    Covering(const std::vector<Factor>& factors, const std::vector<Rule>& rules);

    /// Mixes that keep the rules, and between them hold every pair that any such mix does.
    std::vector<Mix> rows(Random& random) const;
    /// Any mix that keeps the rules and meets the conditions.
    Mix any_with(const std::string& conditions, Random& random) const;

private:
    using Levels = std::uint32_t; ///< A bit for each.
    using Domains = std::vector<Levels>;
    using Choice = std::pair<std::size_t, Levels>; ///< A factor, and some of its levels.
    using Pairs = std::set<std::pair<Choice, Choice>>;
    struct Implication {
        std::vector<Choice> when;
        Choice then;
    };

    std::vector<Choice> parsed(const std::string& conditions) const;
    Domains all_levels() const;
    Pairs all_pairs() const;
    /// Drops the levels that the rules forbid. Says whether each factor still has one.
    bool narrow(Domains& domains) const;
    /// Settles each factor, and prefers the levels that meet the most of those pairs.
    std::optional<Domains> completed(Domains domains, const Pairs& wanted, Random& random) const;
    Mix named(const Domains& row) const;

    std::vector<std::string> factors_;
    std::vector<std::vector<std::string>> levels_;
    std::vector<Implication> rules_;
};

} // namespace test
