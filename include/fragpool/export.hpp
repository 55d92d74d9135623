#pragma once

/// Marks what the shared library exports. Everything else is hidden.
#define FRAGPOOL_API __attribute__((visibility("default")))

// Nothing in this namespace is API.
namespace fragpool::detail {
struct Access;
struct BackendState;
struct OperatorState;
struct ReadbackState;
struct Recording;
struct ScopeState;
struct TensorState;
} // namespace fragpool::detail
