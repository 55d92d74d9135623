// A job, for people.

#pragma once

#include "ops/jobs/draws.hpp"
#include "ops/jobs/mirrors.hpp"

namespace fragpool::ops {

enum class Listing { none, glsl };

/// A table of the passes, then the textures of each, the totals and the listing.
std::string explain(const Places& places, std::span<const Draws::Item> draws,
                    const Mirrors& mirrors, Listing listing);

} // namespace fragpool::ops
