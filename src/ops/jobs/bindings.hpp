// The tensors that a caller gives for a plan's ports.

#pragma once

#include "ops/backend/backend.hpp"
#include "plan/plan.hpp"

#include <vector>

namespace fragpool::ops {

/// A tensor for the port of that name.
struct Binding {
    std::string_view port;
    Tensor tensor;
};

/// For a pipeline's tensor that the app gave no name. No name of the app's looks like it.
std::string unnamed_port(std::size_t number);
/// Those that the app can know, for a message.
std::string names_of_ports(const plan::Plan& plan);
/// How a message names it.
std::string role_of(const Binding& binding);

/// The fields that are not empty.
std::vector<Binding> by_port(const Bindings& bindings);

/// Gives the first error that one of the tensors keeps. All else here takes that as done.
Result<void> check_none_failed(const Bindings& bindings);

Signature signature_of(const Request& request, TensorType leading,
                       std::span<const Binding> bindings);

/// Null if nothing is bound there.
const Tensor* bound_to(std::span<const Binding> bindings, std::string_view port);

/// Refuses bindings that do not fit the plan. Makes no GL call.
Result<void> check_bindings(const BackendPtr& backend, const plan::Plan& plan,
                            std::span<const Binding> bindings);

} // namespace fragpool::ops
