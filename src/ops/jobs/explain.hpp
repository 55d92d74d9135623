#pragma once

#include "ops/jobs/draws.hpp"

// A job, for people.

namespace fragpool::ops {

/// The passes, their textures, the GLSL and the totals.
std::string explain(const Places& places, std::span<const Draws::Item> draws);

} // namespace fragpool::ops
