#pragma once

#include "gl/context.hpp"

namespace fragpool::gl {

/// An ES 3 context that needs no window system, on a hardware GPU if there is one.
Result<Context> create_headless_context();

} // namespace fragpool::gl
