#pragma once

#include "gl/texture.hpp"

#include <array>

namespace fragpool::gl {

/// Gives the bound texture the parameters of a new one of ours.
void reset_parameters(const Context& context, const Texture& texture);

/// Makes a sampler object override whatever filter and wrap a borrowed texture has.
void set_plain_sampling(const Api& gl, GLuint sampler);

/// Sets aside, for its lifetime, the parameters of a shared texture that a sampler object cannot
/// override: the swizzle and the base level. It binds the texture to the active unit.
class PlainTexture {
public:
    PlainTexture(const Api& gl, const Texture& texture);
    PlainTexture(const PlainTexture&) = delete;
    PlainTexture& operator=(const PlainTexture&) = delete;
    ~PlainTexture();

private:
    const Api& gl_;
    const Texture& texture_;
    bool shared_;
    std::array<GLint, 5> saved_{};
};

} // namespace fragpool::gl
