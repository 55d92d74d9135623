#pragma once

#include "cli/files/array.hpp"

#include <string>
#include <string_view>

namespace cli {

/// Nested brackets. A large array shows only both ends of each axis.
std::string as_text(const Array& array);

/// Throws if standard output cannot be written, unless its reader has left, as `head` does.
void print(std::string_view text);

} // namespace cli
