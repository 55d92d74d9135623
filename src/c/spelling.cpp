#include "c/boundary.hpp"

#include <cctype>

namespace fragpool::c {

const Spelling binding_spelling{
    .choice = [](std::string_view option, const Enumeration& choices, int chosen) {
        auto constant = fmt::format("FRAGPOOL_{}_{}", choices.c_prefix, choices[chosen]);
        std::transform(constant.begin(), constant.end(), constant.begin(), toupper);
        return spell(option, constant);
    }};

} // namespace fragpool::c
