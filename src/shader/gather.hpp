#pragma once

#include "plan/plan.hpp"
#include "shader/description.hpp"

#include <span>

namespace fragpool::shader {

/// Appends `Acc gather_<first operand>(Cell cell)`, which folds the taps of one source.
void add_gather(Description& program, const plan::Fold& fold, const plan::Source& source,
                std::span<const Operand> operands);

} // namespace fragpool::shader
