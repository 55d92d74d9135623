#include "cli/flags/arguments.hpp"

#include <algorithm>

namespace cli {
namespace {

std::string with_hyphens(std::string_view name) {
    std::string spelled(name);
    std::replace(spelled.begin(), spelled.end(), '_', '-');
    return spelled;
}

std::string as_flag(std::string_view option) {
    return option == "quirks" ? "--quirk" : "--" + with_hyphens(option);
}

std::string as_flag_with(std::string_view option, const fragpool::Enumeration& choices,
                         int chosen) {
    const auto choice = with_hyphens(choices[chosen]);
    // These two flags name files, so their choices have flags of their own.
    if (option == "weighting") {
        return as_flag(choice);
    }
    return (option == "indices" ? "--indices with --index" : as_flag(option)) + " " + choice;
}

} // namespace

const fragpool::Spelling spelling{with_hyphens, as_flag, as_flag_with};

} // namespace cli
