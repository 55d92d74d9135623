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

/// Generates and compiles once for each key.
class ProgramCache {
public:
    /// Needs a guard.
    Result<std::shared_ptr<CachedProgram>> get(gl::Device& device, shader::Key key);

private:
    std::vector<std::shared_ptr<CachedProgram>> programs_;
};

} // namespace fragpool::ops
