// Windows and numberings as uniforms, and the GLSL expressions over them.

#pragma once

#include "shader/builder.hpp"

namespace fragpool::shader {

/// The GLSL for the fragment's own coordinate on an axis.
std::string_view own_coordinate(Axis a);

/// One sweep in a program. Its uniforms are `<name>_stride` and the like.
struct NamedSweep {
    std::string name;
    SweepForm form;

    /// One of a source, with its uniforms.
    static NamedSweep of(Builder& builder, const ReduceForm& reduce, std::size_t source, Axis a);

    /// `find` gives the sweep of a draw.
    void add_uniforms(Builder& builder, const std::function<plan::Sweep(const Draw&)>& find) const;

    /// The first tap of window `o`, real or not.
    std::string start(std::string_view o) const;

    /// Which of the taps of window `o` lies at that coordinate.
    std::string tap_at(std::string_view coordinate, std::string_view o) const;

    /// The span that is read for the coordinate `destination`, before it is chunked.
    std::string span(std::string_view destination) const;
};

/// Offers `table_<axis>`, the weights of the taps, and `weight_<axis>(int tap)`. Also
/// `full_weight`, which is 1, or 0 if all of some axis are.
void add_tables(Builder& builder, const ReduceForm& reduce);

/// One numbering in a program.
struct NamedNumbering {
    std::string name;
    bool within_window;

    void add_uniforms(Builder& builder, Numbering plan::Method::*numbering) const;

    /// The `ivec4` of the positions in a texel.
    std::string positions(std::string_view at, std::string_view group) const;

    /// The indices for those, as seen from the output cell `window`.
    std::string indices(const std::string& positions, std::string_view window) const;
};

} // namespace fragpool::shader
