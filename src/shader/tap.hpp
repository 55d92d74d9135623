#pragma once

#include "shader/builder.hpp"

// What becomes of one tap: it is read, admitted, weighed, and put into the accumulator.

namespace fragpool::shader {

/// The names of the inputs that a source reads: `x` for the first source, and `x2` for its second
/// word, its indices or what admits it.
std::vector<std::string> inputs_of(const ReduceForm& reduce, std::size_t source);

struct TapOptions {
    bool skims;  ///< Normalised codes are left unrounded.
    bool masked; ///< Some taps are not real.
};

/// Adds `tap_<first input>(ivec4 at, int g)`. It also takes `float share` if the source has
/// fractions, and then `bool is_real` if it is masked.
void add_tap(Builder& builder, const Key& key, std::size_t source, TapOptions options);

} // namespace fragpool::shader
