#pragma once

#include "array.hpp"

#include <ostream>

namespace demo {

/// Nested brackets. A large array shows only both ends of each axis.
void print(std::ostream& out, const Array& array);

} // namespace demo
