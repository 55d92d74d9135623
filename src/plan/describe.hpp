#pragma once

#include "plan/plan.hpp"

#include <string>

namespace fragpool::plan {

/// One line, for people.
std::string describe(const Pass& pass);

} // namespace fragpool::plan
