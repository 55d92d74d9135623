#pragma once

#include "ops/backend_state.hpp"
#include "plan/plan.hpp"

#include <array>

namespace fragpool::ops {

/// The roles that `Bindings` has a field for.
inline constexpr std::array bindable{plan::Slot::Role::input, plan::Slot::Role::output_gradient,
                                     plan::Slot::Role::indices, plan::Slot::Role::output};

const Tensor& given_for(plan::Slot::Role role, const Bindings& bindings);

/// Refuses bindings that do not fit the plan. Makes no GL call.
Result<void> check_bindings(const BackendPtr& backend, const plan::Plan& plan,
                            const Bindings& bindings);

} // namespace fragpool::ops
