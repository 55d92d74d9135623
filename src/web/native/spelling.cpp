#include "c/boundary.hpp"

#include <cctype>

namespace fragpool::c {
namespace {

std::string in_camel_case(std::string_view name) {
    std::string spelled(name);
    for (auto gap = spelled.find('_'); gap != std::string::npos; gap = spelled.find('_')) {
        spelled.replace(gap, 2, 1, static_cast<char>(std::toupper(spelled[gap + 1])));
    }
    return spelled;
}

} // namespace

const Spelling binding_spelling{
    .word = in_camel_case,
    .option = in_camel_case,
    .choice = [](std::string_view option, const Enumeration& choices, int chosen) {
        return fmt::format("{} '{}'", spell(option), choices[chosen]);
    }};

} // namespace fragpool::c
