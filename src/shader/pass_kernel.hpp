#pragma once

#include "plan/plan.hpp"
#include "shader/description.hpp"

#include <span>

namespace fragpool::shader {

/// `storages` has an entry for each slot of the pass's plan.
Description describe_pass(const plan::Pass& pass, std::span<const Storage> storages);

} // namespace fragpool::shader
