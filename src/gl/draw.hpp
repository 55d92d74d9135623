#pragma once

#include "gl/context/raster_state.hpp"
#include "gl/programs/program.hpp"
#include "gl/textures/texture.hpp"

namespace fragpool::gl {

/// One pass with nothing left to decide. It owns none of what it points to.
struct Draw {
    Program* program = nullptr;
    std::vector<Uniform> uniforms{};
    std::vector<Texture*> inputs{};
    /// For a fragment program, each has passed `make_renderable`.
    std::vector<Texture*> outputs{};
    /// The part of the outputs to draw over.
    TextureArea area{};
    /// Otherwise every texel that the program does not write is left undefined.
    bool keeps_rest = false;
    bool flushes = false;             ///< Or a tiling GPU would make one job of it and the next.
    unsigned colour_mask = all_lanes; ///< One bit for each lane that is written, red first.

    /// Whether it writes another level of that input.
    bool writes_beside(const Texture& input) const;
};

/// Needs a state guard. Allocates nothing. A probe repeats the draw before it, for a `LoopWatch`.
void execute(const Context& context, const Draw& draw, bool is_probe = false);

} // namespace fragpool::gl
