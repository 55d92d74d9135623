#include "pairwise/covering.hpp"

#include <algorithm>
#include <bit>
#include <sstream>
#include <stdexcept>

namespace test {

namespace {

std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);) {
        parts.push_back(part);
    }
    return parts;
}

std::size_t place_of(const std::string& name, const std::vector<std::string>& names) {
    const auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end()) {
        throw std::invalid_argument("no factor or level is named " + name);
    }
    return static_cast<std::size_t>(found - names.begin());
}

std::vector<std::uint32_t> bits_of(std::uint32_t levels) {
    std::vector<std::uint32_t> bits;
    for (; levels != 0; levels &= levels - 1) {
        bits.push_back(levels & ~(levels - 1));
    }
    return bits;
}

} // namespace

std::string text_of(const Mix& mix) {
    std::string text;
    for (const auto& [factor, level] : mix) {
        text.append(text.empty() ? "" : " ").append(factor).append("=").append(level);
    }
    return text;
}

std::set<std::string> pairs_in(const Mix& mix) {
    std::set<std::string> pairs;
    for (auto first = mix.begin(); first != mix.end(); ++first) {
        for (auto second = std::next(first); second != mix.end(); ++second) {
            pairs.insert(text_of({*first, *second}));
        }
    }
    return pairs;
}

Covering::Covering(const std::vector<Factor>& factors, const std::vector<Rule>& rules) {
    for (const auto& [name, levels] : factors) {
        factors_.push_back(name);
        levels_.push_back(split(levels, ' '));
    }
    for (const auto& [when, then] : rules) {
        for (const auto& consequence : parsed(then)) {
            rules_.push_back({parsed(when), consequence});
        }
    }
}

std::vector<Covering::Choice> Covering::parsed(const std::string& conditions) const {
    std::vector<Choice> choices;
    for (const auto& condition : split(conditions, ' ')) {
        const auto sign = condition.find_first_of("!=");
        const auto factor = place_of(condition.substr(0, sign), factors_);
        Levels levels = 0;
        for (const auto& level : split(condition.substr(condition.find('=') + 1), '|')) {
            levels |= 1U << place_of(level, levels_[factor]);
        }
        choices.emplace_back(factor, condition[sign] == '!' ? ~levels : levels);
    }
    return choices;
}

Covering::Domains Covering::all_levels() const {
    Domains domains;
    for (const auto& levels : levels_) {
        domains.push_back((1U << levels.size()) - 1);
    }
    return domains;
}

Covering::Pairs Covering::all_pairs() const {
    const auto all = all_levels();
    Pairs pairs;
    for (std::size_t second = 0; second < all.size(); ++second) {
        for (std::size_t first = 0; first < second; ++first) {
            for (const auto one : bits_of(all[first])) {
                for (const auto other : bits_of(all[second])) {
                    pairs.insert({{first, one}, {second, other}});
                }
            }
        }
    }
    return pairs;
}

bool Covering::narrow(Domains& domains) const {
    const auto is_open = [&](const Choice& it) { return (domains[it.first] & ~it.second) != 0; };
    for (Domains before; before != domains;) {
        before = domains;
        for (const auto& [when, then] : rules_) {
            const auto open = std::count_if(when.begin(), when.end(), is_open);
            if (open == 0) {
                domains[then.first] &= then.second;
            } else if (open == 1 && (domains[then.first] & then.second) == 0) {
                const auto& [factor, levels] = *std::find_if(when.begin(), when.end(), is_open);
                domains[factor] &= ~levels;
            }
        }
    }
    return std::count(domains.begin(), domains.end(), 0U) == 0;
}

std::optional<Covering::Domains> Covering::completed(Domains domains, const Pairs& wanted,
                                                     Random& random) const {
    if (!narrow(domains)) {
        return std::nullopt;
    }
    const auto open = std::find_if_not(domains.begin(), domains.end(), std::has_single_bit<Levels>);
    if (open == domains.end()) {
        return domains;
    }
    const auto factor = static_cast<std::size_t>(open - domains.begin());
    std::multimap<std::int64_t, Levels, std::greater<>> by_gain;
    for (const auto level : bits_of(*open)) {
        std::int64_t gain = 0;
        for (std::size_t other = 0; other < domains.size(); ++other) {
            const Choice own{factor, level};
            const Choice theirs{other, domains[other]};
            gain += wanted.contains(std::minmax(own, theirs)) ? 1 : 0;
        }
        by_gain.emplace(100 * gain + random.between(0, 99), level);
    }
    for (const auto& [gain, level] : by_gain) {
        *open = level;
        if (auto row = completed(domains, wanted, random)) {
            return row;
        }
    }
    return std::nullopt;
}

Mix Covering::named(const Domains& row) const {
    Mix mix;
    for (std::size_t factor = 0; factor < row.size(); ++factor) {
        mix[factors_[factor]] =
            levels_[factor][static_cast<std::size_t>(std::countr_zero(row[factor]))];
    }
    return mix;
}

std::vector<Mix> Covering::rows(Random& random) const {
    std::vector<Mix> mixes;
    for (auto wanted = all_pairs(); !wanted.empty();) {
        const auto [first, second] = wanted.extract(wanted.begin()).value();
        auto domains = all_levels();
        domains[first.first] = first.second;
        domains[second.first] = second.second;
        if (const auto row = completed(domains, wanted, random)) {
            const auto has = [&](const Choice& it) { return (*row)[it.first] == it.second; };
            std::erase_if(wanted, [&](const auto& it) { return has(it.first) && has(it.second); });
            mixes.push_back(named(*row));
        }
    }
    return mixes;
}

Mix Covering::any_with(const std::string& conditions, Random& random) const {
    auto domains = all_levels();
    for (const auto& [factor, levels] : parsed(conditions)) {
        domains[factor] &= levels;
    }
    return named(completed(domains, {}, random).value());
}

} // namespace test
