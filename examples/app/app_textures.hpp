#pragma once

#include <EGL/egl.h>
#include <GLES3/gl3.h>

#include <GLES2/gl2ext.h>

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

// Stand-ins for the textures that a real app already has.

/// An RGBA texture.
class AppTexture {
public:
    AppTexture(GLenum format, int width, int height, GLenum type, const void* texels) {
        glGenTextures(1, &name_);
        glBindTexture(GL_TEXTURE_2D, name_);
        glTexStorage2D(GL_TEXTURE_2D, 1, format, width, height);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_RGBA, type, texels);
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
