#pragma once

#include "gl/device.hpp"
#include "shader/builder.hpp"

#include <memory>
#include <vector>

namespace fragpool::ops {

/// A program, with what it takes to give its uniforms their values.
struct CachedProgram {
    shader::Key key;
    gl::Program program;
    std::vector<shader::Parameter> parameters;
};

/// Generates and compiles once for each key. It keeps the programs that are in use, and the
/// most recently used of the others.
class ProgramCache {
public:
    /// Needs a guard.
    Result<std::shared_ptr<CachedProgram>> get(gl::Device& device, shader::Key key);

    /// Drops those that nothing uses.
    void trim() { drop_idle(0); }

private:
    static constexpr std::size_t max_idle = 128;

    void drop_idle(std::size_t kept);

    std::vector<std::shared_ptr<CachedProgram>> programs_; ///< The most recently used first.
};

} // namespace fragpool::ops
