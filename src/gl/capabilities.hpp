#pragma once

#include "gl/context/context.hpp"
#include "gl/context/quirks.hpp"

#include <fragpool/diagnostics.hpp>

#include <optional>

namespace fragpool::gl {

/// Needs a state guard, since it tries float render targets rather than trusting the extension.
Result<Capabilities> query_capabilities(const Context& context, const Driver& driver,
                                        std::optional<int> max_texture_size);

} // namespace fragpool::gl
