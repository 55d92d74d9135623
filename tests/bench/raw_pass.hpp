#pragma once

#include <GLES3/gl3.h>

#include <string>
#include <vector>

namespace bench {

/// A full-target draw in plain GL. Its objects last as long as the context.
class RawPass {
public:
    /// The fragment shader may read `resultUV`, as tfjs's do.
    RawPass(const std::string& fragment_source, GLuint target, GLsizei width, GLsizei height);

    GLuint program() const { return program_; }
    void sample(const std::string& sampler, GLuint texture);

    void run() const;

    /// The red lane of a float target.
    std::vector<double> read() const;

private:
    GLuint program_;
    GLuint framebuffer_ = 0;
    GLsizei width_;
    GLsizei height_;
    std::vector<GLuint> inputs_;
};

/// `texels` are `GL_RED` or `GL_RGBA`, in floats or bytes as the format has them; or null.
GLuint make_texture(GLenum format, GLsizei width, GLsizei height, const void* texels);

} // namespace bench
