#pragma once

#include "array.hpp"

#include <ostream>

namespace demo {

/// Nested brackets. A large array shows only both ends of each axis.
void print(std::ostream& out, const Array& array);

/// Throws if standard output cannot be written.
void flush_output();

} // namespace demo
