#include "raw_pass.hpp"

#include "shader_pair.hpp"

#include <stdexcept>

namespace bench {
namespace {

constexpr const char* vertex_source = R"(#version 300 es
out vec2 resultUV;
void main() {
    resultUV = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(resultUV * 2.0 - 1.0, 0, 1);
})";

} // namespace

RawPass::RawPass(const std::string& fragment_source, GLuint target, GLsizei width, GLsizei height)
    : program_(program_from(vertex_source, fragment_source)), width_(width), height_(height) {
    glLinkProgram(program_);
    glUseProgram(program_);
    glGenFramebuffers(1, &framebuffer_);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target, 0);
    if (glGetError() != GL_NO_ERROR ||
        glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        throw std::runtime_error("missing: this driver cannot run the shader or render its target");
    }
}

void RawPass::sample(const std::string& sampler, GLuint texture) {
    glUniform1i(glGetUniformLocation(program_, sampler.c_str()),
                static_cast<GLint>(inputs_.size()));
    inputs_.push_back(texture);
}

void RawPass::run() const {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    glViewport(0, 0, width_, height_);
    glUseProgram(program_);
    GLenum unit = GL_TEXTURE0;
    for (const GLuint input : inputs_) {
        glActiveTexture(unit++);
        glBindTexture(GL_TEXTURE_2D, input);
    }
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

std::vector<double> RawPass::read() const {
    std::vector<float> texels(static_cast<std::size_t>(width_ * height_) * 4);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    glReadPixels(0, 0, width_, height_, GL_RGBA, GL_FLOAT, texels.data());
    std::vector<double> red;
    for (std::size_t i = 0; i < texels.size(); i += 4) {
        red.push_back(texels[i]);
    }
    return red;
}

GLuint make_texture(GLenum format, GLsizei width, GLsizei height, const void* texels) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, width, height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    if (texels != nullptr) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height,
                        format == GL_R32F || format == GL_R8 ? GL_RED : GL_RGBA,
                        format == GL_R8 || format == GL_RGBA8 ? GL_UNSIGNED_BYTE : GL_FLOAT,
                        texels);
    }
    return texture;
}

} // namespace bench
