// The programs of one backend, by their keys. A hit builds no text.

#pragma once

#include "gl/device.hpp"
#include "shader/builder.hpp"

#include <memory>
#include <vector>

namespace fragpool::ops {

/// A program, with what it takes to give its uniforms their values. It needs a guard.
class CachedProgram {
public:
    CachedProgram(shader::Key key, shader::Shader shader, gl::ProgramLoader::Started started)
        : key_(std::move(key)), shader_(std::move(shader)), state_(std::move(started)) {}

    const shader::Key& key() const { return key_; }
    const std::vector<shader::Parameter>& parameters() const { return shader_.parameters; }
    bool has_failed() const { return std::holds_alternative<Error>(state_); }

    /// Whether `linked` would have to wait.
    bool is_linking(const gl::Api& gl) const;
    Result<gl::Program*> linked(gl::Device& device);

private:
    shader::Key key_;
    shader::Shader shader_; ///< Only its parameters outlast the linking.
    std::variant<gl::ProgramLoader::Started, gl::Program, Error> state_;
};

/// Generates and compiles once for each key. It keeps the programs that are in use, and the
/// most recently used of the others.
class ProgramCache {
public:
    /// Needs a guard. It does not wait for the compiler.
    Result<std::shared_ptr<CachedProgram>> get(gl::Device& device, shader::Key key);

    /// Drops those that nothing uses.
    void trim() { drop_idle(0); }

private:
    static constexpr std::size_t max_idle = 128;

    void drop_idle(std::size_t kept);

    std::vector<std::shared_ptr<CachedProgram>> programs_; ///< The most recently used first.
};

} // namespace fragpool::ops
