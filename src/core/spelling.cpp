#include "core/spelling.hpp"

namespace fragpool {

const Spelling*& callers_spelling() {
    static constexpr Spelling cpp{
        .choice = [](std::string_view option, const Enumeration& choices, int chosen) {
            return fmt::format(".{} {}::{}", option, choices.type, choices[chosen]);
        }};
    thread_local const Spelling* spelling = &cpp;
    return spelling;
}

std::string spell_word(std::string_view word) {
    return callers_spelling()->word(word);
}

std::string spell(std::string_view option) {
    return callers_spelling()->option(option);
}

std::string spell(std::string_view option, const Enumeration& choices, int chosen) {
    return choices[chosen].empty() ? spell(option, chosen)
                                   : callers_spelling()->choice(option, choices, chosen);
}

std::string spell(std::string_view option, const Padding& pad) {
    if (pad.mode != Padding::Mode::given) {
        return spell(option, pad.mode);
    }
    return spell(option, pad.before) + (pad.before == pad.after ? "" : ":" + text_of(pad.after));
}

std::string spell(std::string_view option, const Clamp& clamp) {
    return spell(option, Reals{clamp.lo, clamp.hi});
}

} // namespace fragpool
