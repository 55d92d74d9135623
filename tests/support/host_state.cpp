#include "support/host.hpp"

#include <GLES2/gl2ext.h>

#include <array>

namespace test {
namespace {

constexpr GLuint units = 6;

constexpr std::array<GLenum, 10> switches{
    GL_BLEND,          GL_SCISSOR_TEST,        GL_STENCIL_TEST,
    GL_DEPTH_TEST,     GL_CULL_FACE,           GL_RASTERIZER_DISCARD,
    GL_DITHER,         GL_POLYGON_OFFSET_FILL, GL_SAMPLE_ALPHA_TO_COVERAGE,
    GL_SAMPLE_COVERAGE};

constexpr std::array<GLenum, 10> pixel_store{
    GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH,  GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_PIXELS,
    GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_IMAGES, GL_PACK_ALIGNMENT,      GL_PACK_ROW_LENGTH,
    GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS};

constexpr std::array<GLenum, 11> others{GL_CURRENT_PROGRAM,
                                        GL_VERTEX_ARRAY_BINDING,
                                        GL_DRAW_FRAMEBUFFER_BINDING,
                                        GL_READ_FRAMEBUFFER_BINDING,
                                        GL_PIXEL_PACK_BUFFER_BINDING,
                                        GL_PIXEL_UNPACK_BUFFER_BINDING,
                                        GL_ARRAY_BUFFER_BINDING,
                                        GL_ACTIVE_TEXTURE,
                                        GL_VIEWPORT,
                                        GL_SCISSOR_BOX,
                                        GL_COLOR_WRITEMASK};

std::vector<GLenum> texture_bindings() {
    std::vector<GLenum> bindings{GL_SAMPLER_BINDING, GL_TEXTURE_BINDING_2D,
                                 GL_TEXTURE_BINDING_2D_ARRAY, GL_TEXTURE_BINDING_3D};
    if (has_extension("GL_OES_EGL_image_external")) {
        bindings.push_back(GL_TEXTURE_BINDING_EXTERNAL_OES);
    }
    return bindings;
}

/// A whole buffer, a range, nothing, and then another for the general binding.
void bind_awkward_storage_buffers() {
    std::array<GLuint, 3> names{};
    glGenBuffers(3, names.data());
    for (const auto name : names) {
        glBindBuffer(GL_SHADER_STORAGE_BUFFER, name);
        glBufferData(GL_SHADER_STORAGE_BUFFER, 512, nullptr, GL_STREAM_DRAW);
    }
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, names[0]);
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 1, names[1], 256, 32);
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, names[2]);
}

void bind_awkward_objects() {
    GLuint name = 0;
    for (GLuint unit = 0; unit < units; ++unit) {
        glActiveTexture(GL_TEXTURE0 + unit);
        const auto texture = Host::texture(GL_RGBA8, 2, 2);
        for (const GLenum target : std::array<GLenum, 2>{GL_TEXTURE_2D_ARRAY, GL_TEXTURE_3D}) {
            glGenTextures(1, &name);
            glBindTexture(target, name);
        }
        if (has_extension("GL_OES_EGL_image_external")) {
            glGenTextures(1, &name);
            glBindTexture(GL_TEXTURE_EXTERNAL_OES, name);
        }
        glGenSamplers(1, &name);
        glSamplerParameteri(name, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        glBindSampler(unit, name);
        if (is_at_least(3, 1) && unit == 0) {
            glBindImageTexture(unit, texture.name, 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8);
        }
    }
    for (const GLenum target :
         std::array<GLenum, 3>{GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER, GL_ARRAY_BUFFER}) {
        glGenBuffers(1, &name);
        glBindBuffer(target, name);
        glBufferData(target, 16, nullptr, GL_STREAM_DRAW);
    }
    glGenVertexArrays(1, &name);
    glBindVertexArray(name);
    glEnableVertexAttribArray(0);
    glGenFramebuffers(1, &name);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, name);
    glUseProgram(Host::program("#version 300 es\nout lowp vec4 c; void main() { c = vec4(1); }"));
}

template <class Function>
Function extension_function(const char* name) {
    return reinterpret_cast<Function>(eglGetProcAddress(name));
}

void make_es32_awkward() {
    glBlendEquation(GL_MULTIPLY);
    glDisablei(GL_BLEND, 2);
    glColorMaski(3, GL_TRUE, GL_FALSE, GL_TRUE, GL_FALSE);
    glEnable(GL_SAMPLE_SHADING);
    glMinSampleShading(1);
    glEnable(GL_SAMPLE_MASK);
    glSampleMaski(0, 0);
    glPrimitiveBoundingBox(0, 0, 0, 1, 0.1F, 0.1F, 0.1F, 1);
    GLuint pipeline = 0;
    glGenProgramPipelines(1, &pipeline);
    glBindProgramPipeline(pipeline);
}

/// Returns the state that it sets, or would set.
std::vector<GLenum> make_extensions_awkward(bool sets) {
    std::vector<GLenum> state;
    const auto with = [&](const char* extension, std::initializer_list<GLenum> names) {
        const bool present = has_extension(extension);
        state.insert(state.end(), names.begin(), present ? names.end() : names.begin());
        return present && sets;
    };
    if (with("GL_EXT_clip_cull_distance", {})) {
        glEnable(GL_CLIP_DISTANCE0_EXT);
        glEnable(GL_CLIP_DISTANCE7_EXT);
    }
    if (with("GL_EXT_clip_control", {GL_CLIP_ORIGIN_EXT})) {
        extension_function<PFNGLCLIPCONTROLEXTPROC>("glClipControlEXT")(GL_UPPER_LEFT_EXT,
                                                                        GL_ZERO_TO_ONE_EXT);
    }
    if (with("GL_ANGLE_pack_reverse_row_order", {GL_PACK_REVERSE_ROW_ORDER_ANGLE})) {
        glPixelStorei(GL_PACK_REVERSE_ROW_ORDER_ANGLE, GL_TRUE);
    }
    if (with("GL_NV_polygon_mode", {GL_POLYGON_MODE_NV})) {
        extension_function<PFNGLPOLYGONMODENVPROC>("glPolygonModeNV")(GL_FRONT_AND_BACK,
                                                                      GL_LINE_NV);
    }
    if (with("GL_EXT_window_rectangles",
             {GL_WINDOW_RECTANGLE_MODE_EXT, GL_NUM_WINDOW_RECTANGLES_EXT})) {
        constexpr std::array corner{0, 0, 1, 1};
        extension_function<PFNGLWINDOWRECTANGLESEXTPROC>("glWindowRectanglesEXT")(GL_INCLUSIVE_EXT,
                                                                                  1, corner.data());
    }
    if (with("GL_OES_viewport_array", {})) {
        extension_function<PFNGLVIEWPORTINDEXEDFOESPROC>("glViewportIndexedfOES")(1, 9, 8, 7, 6);
        extension_function<PFNGLDISABLEIOESPROC>("glDisableiOES")(GL_SCISSOR_TEST, 2);
    }
    return state;
}

} // namespace

void Host::make_awkward() {
    bind_awkward_objects();
    if (is_at_least(3, 1)) {
        bind_awkward_storage_buffers();
    }
    for (const auto capability : switches) {
        glEnable(capability);
    }
    for (const auto name : pixel_store) {
        glPixelStorei(name, 8);
    }
    glBlendFunc(GL_ZERO, GL_ONE);
    glScissor(1, 1, 1, 1);
    glStencilFunc(GL_NEVER, 0, 0);
    glDepthFunc(GL_NEVER);
    glCullFace(GL_FRONT_AND_BACK);
    glSampleCoverage(0, GL_FALSE);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_FALSE);
    glViewport(3, 4, 5, 6);
    if (is_at_least(3, 2)) {
        make_es32_awkward();
    }
    make_extensions_awkward(true);
}

std::map<std::string, std::vector<GLint>> Host::snapshot() {
    std::map<std::string, std::vector<GLint>> state;
    const auto entry = [&](GLenum name, GLuint index) {
        auto& values = state[std::to_string(name) + "[" + std::to_string(index) + "]"];
        values.resize(8);
        return values.data();
    };
    const auto of_extensions = make_extensions_awkward(false);
    for (const auto names :
         {std::span<const GLenum>(switches), {pixel_store}, {others}, {of_extensions}}) {
        for (const auto name : names) {
            glGetIntegerv(name, entry(name, 0));
        }
    }
    const auto bindings = texture_bindings();
    const auto active = static_cast<GLenum>(*entry(GL_ACTIVE_TEXTURE, 0));
    for (GLuint unit = 0; unit < units; ++unit) {
        glActiveTexture(GL_TEXTURE0 + unit);
        for (const auto binding : bindings) {
            glGetIntegerv(binding, entry(binding, unit));
        }
    }
    glActiveTexture(active);
    for (GLuint i = 0; i < 4 && is_at_least(3, 1); ++i) {
        glGetIntegerv(GL_SHADER_STORAGE_BUFFER_BINDING, entry(GL_SHADER_STORAGE_BUFFER, 0));
        for (const GLenum name :
             std::array<GLenum, 3>{GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START,
                                   GL_SHADER_STORAGE_BUFFER_SIZE}) {
            glGetIntegeri_v(name, i, entry(name, i));
        }
    }
    for (GLuint i = 0; i < 4 && is_at_least(3, 2); ++i) {
        *entry(GL_BLEND, i) = glIsEnabledi(GL_BLEND, i);
        glGetIntegeri_v(GL_COLOR_WRITEMASK, i, entry(GL_COLOR_WRITEMASK, i));
        glGetIntegeri_v(GL_IMAGE_BINDING_NAME, i, entry(GL_IMAGE_BINDING_NAME, i));
        glGetIntegeri_v(GL_IMAGE_BINDING_ACCESS, i, entry(GL_IMAGE_BINDING_ACCESS, i));
    }
    if (is_at_least(3, 2)) {
        glGetIntegerv(GL_PRIMITIVE_BOUNDING_BOX, entry(GL_PRIMITIVE_BOUNDING_BOX, 0));
    }
    for (GLuint i = 0; i < 8 && has_extension("GL_EXT_clip_cull_distance"); ++i) {
        *entry(GL_CLIP_DISTANCE0_EXT, i) = glIsEnabled(GL_CLIP_DISTANCE0_EXT + i);
    }
    for (GLuint i = 1; i < 3 && is_at_least(3, 2) && has_extension("GL_OES_viewport_array"); ++i) {
        glGetIntegeri_v(GL_VIEWPORT, i, entry(GL_VIEWPORT, i));
        *entry(GL_SCISSOR_TEST, i) = glIsEnabledi(GL_SCISSOR_TEST, i);
    }
    return state;
}

std::vector<GLint> Host::parameters_of(const fragpool::Texture& texture) {
    GLint bound = 0;
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &bound);
    glBindTexture(GL_TEXTURE_2D, texture.name);
    std::vector<GLint> values;
    for (const GLenum name :
         std::array<GLenum, 9>{GL_TEXTURE_MAX_LEVEL, GL_TEXTURE_COMPARE_MODE, GL_TEXTURE_MIN_FILTER,
                               GL_TEXTURE_MAG_FILTER, GL_TEXTURE_WRAP_S, GL_TEXTURE_BASE_LEVEL,
                               GL_TEXTURE_SWIZZLE_R, GL_TEXTURE_SWIZZLE_G, GL_TEXTURE_SWIZZLE_A}) {
        glGetTexParameteriv(GL_TEXTURE_2D, name, &values.emplace_back());
    }
    glBindTexture(GL_TEXTURE_2D, static_cast<GLuint>(bound));
    return values;
}

} // namespace test
