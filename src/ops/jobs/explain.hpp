// A job, for people.

#pragma once

#include "ops/jobs/draws.hpp"
#include "ops/jobs/mirrors.hpp"

namespace fragpool::ops {

/// The passes, their textures, the GLSL and the totals.
std::string explain(const Places& places, std::span<const Draws::Item> draws,
                    const Mirrors& mirrors);

} // namespace fragpool::ops
