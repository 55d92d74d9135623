#pragma once

#include "gl/textures/texture.hpp"

#include <array>

namespace fragpool::gl {

/// Gives the bound texture the parameters of a new one of ours.
void reset_parameters(const Context& context, const Texture& texture);

/// Makes a sampler object override whatever filter, wrap, comparison and sRGB decoding a borrowed
/// texture has.
void set_plain_sampling(const Api& gl, GLuint sampler, GLint min_filter);

/// `read_one_level` is for a texture that has another level drawn to.
enum class TextureUse { read, read_one_level, draw, store };

/// Sets aside, for its lifetime, the parameters of a shared texture that would disturb an access,
/// and that no sampler object overrides. It binds the texture to unit 0.
class PlainTexture {
public:
    PlainTexture(const Context& context, const Texture& texture, TextureUse use);
    PlainTexture(const PlainTexture&) = delete;
    PlainTexture& operator=(const PlainTexture&) = delete;
    ~PlainTexture();

private:
    void set(GLenum name, GLint value);

    const Context& context_;
    const Texture& texture_;
    std::array<std::pair<GLenum, GLint>, 8> saved_;
    std::size_t changed_ = 0;
};

} // namespace fragpool::gl
