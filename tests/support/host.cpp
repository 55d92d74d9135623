#include "support/host.hpp"

#include "support/catch.hpp"

#include <GLES2/gl2ext.h>

#include <array>

namespace test {
namespace {

template <class Function>
Function find(const char* name) {
    return reinterpret_cast<Function>(eglGetProcAddress(name));
}

void GL_APIENTRY collect_error(GLenum /*source*/, GLenum type, GLuint /*id*/, GLenum /*severity*/,
                               GLsizei /*length*/, const GLchar* message, const void* errors) {
    if (type == GL_DEBUG_TYPE_ERROR) {
        static_cast<std::vector<std::string>*>(const_cast<void*>(errors))->emplace_back(message);
    }
}

GLuint generate(void (*gen)(GLsizei, GLuint*)) {
    GLuint name = 0;
    gen(1, &name);
    return name;
}

void add_shader(GLuint program, GLenum stage, const char* source) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

} // namespace

Host::Host() {
    if (has_extension("GL_KHR_debug")) {
        glEnable(GL_DEBUG_OUTPUT);
        glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
        find<PFNGLDEBUGMESSAGECALLBACKKHRPROC>("glDebugMessageCallbackKHR")(collect_error,
                                                                            &debug_errors_);
    }
}

fragpool::Texture Host::texture(GLenum internal_format, int width, int height) {
    const GLuint name = generate(glGenTextures);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexStorage2D(GL_TEXTURE_2D, 1, internal_format, width, height);
    return {name, internal_format, width, height};
}

fragpool::Texture Host::texture(GLenum internal_format, const Values& texels) {
    constexpr std::array<GLenum, 7> types{
        GL_FLOAT, GL_HALF_FLOAT, GL_UNSIGNED_BYTE, GL_BYTE, GL_UNSIGNED_SHORT, GL_SHORT, GL_INT};
    constexpr std::array<GLenum, 4> real{GL_RED, GL_RG, GL_RGB, GL_RGBA};
    constexpr std::array<GLenum, 4> integer{GL_RED_INTEGER, GL_RG_INTEGER, GL_RGB_INTEGER,
                                            GL_RGBA_INTEGER};
    const bool normalised = internal_format == GL_R8 || internal_format == GL_RG8 ||
                            internal_format == GL_RGB8 || internal_format == GL_RGBA8;
    const auto& formats = normalised || is_float(texels.dtype) ? real : integer;

    const auto made = texture(internal_format, static_cast<int>(texels.shape[1]),
                              static_cast<int>(texels.shape[0]));
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, made.width, made.height,
                    formats.at(static_cast<std::size_t>(texels.shape[2] - 1)),
                    types.at(static_cast<std::size_t>(texels.dtype)), texels.bytes().data());
    return made;
}

GLuint Host::program(const char* fragment_source, const char* captured) {
    const GLuint program = glCreateProgram();
    add_shader(program, GL_VERTEX_SHADER, R"(#version 300 es
        void main() {
            gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1);
        })");
    add_shader(program, GL_FRAGMENT_SHADER, fragment_source);
    if (captured != nullptr) {
        glTransformFeedbackVaryings(program, 1, &captured, GL_INTERLEAVED_ATTRIBS);
    }
    glLinkProgram(program);
    return program;
}

std::vector<std::uint8_t> Host::read(const fragpool::Texture& texture) {
    const GLuint framebuffer = generate(glGenFramebuffers);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture.name,
                           0);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glPixelStorei(GL_PACK_ALIGNMENT, 4);
    if (has_extension("GL_ANGLE_pack_reverse_row_order")) {
        glPixelStorei(GL_PACK_REVERSE_ROW_ORDER_ANGLE, GL_FALSE);
    }
    for (const GLenum name :
         std::array<GLenum, 3>{GL_PACK_ROW_LENGTH, GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS}) {
        glPixelStorei(name, 0);
    }
    std::vector<std::uint8_t> texels(static_cast<std::size_t>(texture.width * texture.height) * 4);
    glReadPixels(0, 0, texture.width, texture.height, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
    glDeleteFramebuffers(1, &framebuffer);
    return texels;
}

bool has_extension(std::string_view name) {
    const std::string all = reinterpret_cast<const char*>(glGetString(GL_EXTENSIONS));
    return (all + " ").find(std::string(name) + " ") != std::string::npos;
}

bool is_at_least(int major, int minor) {
    std::pair<GLint, GLint> version;
    glGetIntegerv(GL_MAJOR_VERSION, &version.first);
    glGetIntegerv(GL_MINOR_VERSION, &version.second);
    return version >= std::pair(major, minor);
}

} // namespace test
