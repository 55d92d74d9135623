#pragma once

#include <EGL/egl.h>
#include <GLES3/gl3.h>

#include <GLES2/gl2ext.h>

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

// Stand-ins for the textures and buffers that a real app already has.

/// A texture of R8, of RG8, or with four channels.
class AppTexture {
public:
    AppTexture(GLenum format, int width, int height, GLenum type, const void* texels) {
        glGenTextures(1, &name_);
        glBindTexture(GL_TEXTURE_2D, name_);
        glTexStorage2D(GL_TEXTURE_2D, 1, format, width, height);
        const GLenum channels = format == GL_R8 ? GL_RED : format == GL_RG8 ? GL_RG : GL_RGBA;
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, channels, type, texels);
    }
    AppTexture(const AppTexture&) = delete;
    AppTexture& operator=(const AppTexture&) = delete;
    ~AppTexture() { glDeleteTextures(1, &name_); }

    GLuint name() const { return name_; }

private:
    GLuint name_ = 0;
};

/// A black texture with a framebuffer.
class RenderTarget {
public:
    RenderTarget(int width, int height)
        : texture_(GL_RGBA8, width, height, GL_UNSIGNED_BYTE,
                   std::vector<std::uint32_t>(static_cast<std::size_t>(width * height)).data()) {
        glGenFramebuffers(1, &framebuffer_);
        bind();
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture(), 0);
    }
    ~RenderTarget() { glDeleteFramebuffers(1, &framebuffer_); }

    GLuint texture() const { return texture_.name(); }
    void bind() const { glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_); }

    int red_at(int x, int y) const {
        std::array<std::uint8_t, 4> texel{};
        bind();
        glReadPixels(x, y, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, texel.data());
        return texel[0];
    }

private:
    AppTexture texture_;
    GLuint framebuffer_ = 0;
};

/// A new external texture that shows `source`, through an EGLImage.
inline GLuint make_external(GLuint source) {
    glBindTexture(GL_TEXTURE_2D, source);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    const std::array<EGLAttrib, 3> preserved{EGL_IMAGE_PRESERVED, EGL_TRUE, EGL_NONE};
    EGLImage image =
        eglCreateImage(eglGetCurrentDisplay(), eglGetCurrentContext(), EGL_GL_TEXTURE_2D,
                       std::bit_cast<EGLClientBuffer>(std::uintptr_t{source}), preserved.data());
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_EXTERNAL_OES, name);
    reinterpret_cast<PFNGLEGLIMAGETARGETTEXTURE2DOESPROC>(
        eglGetProcAddress("glEGLImageTargetTexture2DOES"))(GL_TEXTURE_EXTERNAL_OES, image);
    eglDestroyImage(eglGetCurrentDisplay(), image);
    return name;
}

/// An external texture with a ramp from corner to corner, tinted red.
class Camera {
public:
    Camera(int width, int height)
        : source_(GL_RGBA8, width, height, GL_UNSIGNED_BYTE, ramp(width, height).data()),
          external_(make_external(source_.name())) {}
    ~Camera() { glDeleteTextures(1, &external_); }

    GLuint texture() const { return external_; }

    static std::vector<std::uint8_t> ramp(int width, int height) {
        std::vector<std::uint8_t> texels;
        for (int y = 0; y < height; ++y) {
            for (int x = 0; x < width; ++x) {
                const int grey = (x * 255 / (width - 1) + y * 255 / (height - 1)) / 2;
                for (const int code : {grey, grey / 2, grey / 4, 255}) {
                    texels.push_back(static_cast<std::uint8_t>(code));
                }
            }
        }
        return texels;
    }

private:
    AppTexture source_;
    GLuint external_;
};

/// The planes of a grey frame that runs from black on its left to white on its right.
struct Nv12Camera {
    Nv12Camera(int width, int height)
        : y(GL_R8, width, height, GL_UNSIGNED_BYTE, ramp(width, height).data()),
          uv(GL_RG8, width / 2, height / 2, GL_UNSIGNED_BYTE,
             std::vector<std::uint8_t>(static_cast<std::size_t>(width * height / 2), 128).data()) {}

    static std::vector<std::uint8_t> ramp(int width, int height) {
        std::vector<std::uint8_t> codes(static_cast<std::size_t>(width * height));
        for (int i = 0; auto& code : codes) {
            code = static_cast<std::uint8_t>(16 + i++ % width * 220 / width);
        }
        return codes;
    }

    AppTexture y;
    AppTexture uv;
};

/// A buffer object, such as a model reads its input from.
class AppBuffer {
public:
    explicit AppBuffer(std::size_t bytes, const void* data = nullptr)
        : bytes_(static_cast<GLsizeiptr>(bytes)) {
        glGenBuffers(1, &name_);
        glBindBuffer(GL_COPY_READ_BUFFER, name_);
        glBufferData(GL_COPY_READ_BUFFER, bytes_, data, GL_DYNAMIC_COPY);
    }
    AppBuffer(const AppBuffer&) = delete;
    AppBuffer& operator=(const AppBuffer&) = delete;
    ~AppBuffer() { glDeleteBuffers(1, &name_); }

    GLuint name() const { return name_; }

    std::vector<float> floats() const {
        glBindBuffer(GL_COPY_READ_BUFFER, name_);
        const auto* first = static_cast<const float*>(
            glMapBufferRange(GL_COPY_READ_BUFFER, 0, bytes_, GL_MAP_READ_BIT));
        std::vector copy(first, first + bytes_ / 4);
        glUnmapBuffer(GL_COPY_READ_BUFFER);
        return copy;
    }

private:
    GLuint name_ = 0;
    GLsizeiptr bytes_;
};
