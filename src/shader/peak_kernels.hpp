#pragma once

#include "plan/plan.hpp"
#include "shader/description.hpp"

#include <span>

namespace fragpool::shader {

Description describe_kernel(const plan::ListPeaks& list, std::span<const Storage> inputs,
                            std::span<const Storage> outputs);

/// With two outputs it is the last merge, and splits its entries into values and indices.
Description describe_kernel(const plan::MergePeaks& merge, std::span<const Storage> inputs,
                            std::span<const Storage> outputs);

} // namespace fragpool::shader
