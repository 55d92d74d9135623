#pragma once

#include "ops/pipeline.hpp"

#include <string>

namespace fragpool::ops {

/// The passes, their textures and their GLSL. `asked` is the dispatch that the app asked for.
std::string explain(const Pipeline& pipeline, Dispatch asked);

} // namespace fragpool::ops
