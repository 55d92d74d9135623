#pragma once

#include "core/program_source.hpp"
#include "gl/object.hpp"

#include <span>

namespace fragpool::gl {

/// A linked program that remembers its uniforms, so that a repeated draw sends none.
class Program {
public:
    /// Leaves the program in use.
    Program(const Api& gl, Object linked, const ProgramSource& source);

    Dispatch stage() const { return stage_; }

    /// `values` are in the order of the source's uniforms.
    void use(const Api& gl, std::span<const UniformValue> values);

    /// The program must be in use.
    void set_layer(const Api& gl, int layer);

private:
    struct Slot {
        GLint location;
        UniformValue value; ///< Starts as zero, like the uniform.

        void set(const Api& gl, const UniformValue& wanted);
    };

    Object object_;
    Dispatch stage_;
    std::vector<Slot> uniforms_;
    Slot layer_;
};

} // namespace fragpool::gl
