#pragma once

#include "reference/values.hpp"

#include <fragpool/moves.hpp>

namespace test::reference {

Values convert(const Values& x, const fragpool::ConvertOptions& options);
Values gather(const Values& table, const Values& indices, double fill = 0);
/// Along an axis that all have, or that they gain.
Values concat(const std::vector<Values>& parts, const fragpool::ConcatOptions& options = {});

} // namespace test::reference
