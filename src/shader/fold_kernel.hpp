#pragma once

#include "plan/plan.hpp"
#include "shader/description.hpp"

#include <span>

namespace fragpool::shader {

Description describe_kernel(const plan::Fold& fold, std::span<const Storage> inputs,
                            std::span<const Storage> outputs);

} // namespace fragpool::shader
