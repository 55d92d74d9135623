// What becomes of one tap: it is read, admitted, weighed, and given to each member.

#pragma once

#include "shader/builder.hpp"

namespace fragpool::shader {

/// The names of the inputs that a source reads: `x` for the first source, and `x2` for its second
/// word, its indices or what admits it.
Lines inputs_of(const ReduceForm& reduce, std::size_t source);

/// What ends the names in a member's files: nothing for the first, and `_count` for a count.
std::string suffix_of(const ReduceForm& reduce, std::size_t member);

/// The expressions of a member's words.
Lines words_of(const ReduceForm& reduce, std::size_t member);

struct TapOptions {
    bool rounds_late; ///< The first member gets normalised codes unrounded.
    bool is_masked;   ///< Some taps are not real.
};

/// Adds `tap_<first input>(ivec4 at, int g)`. It also takes `float share` if the sweeps weigh their
/// taps, and then `bool is_real` if it is masked.
void add_tap(Builder& builder, const Key& key, std::size_t source, TapOptions options);

} // namespace fragpool::shader
