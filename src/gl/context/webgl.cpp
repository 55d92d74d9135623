// WebGL 2, made to behave as ES 3.0 where Emscripten's binding leaves a difference. What needs the
// page's own objects is in src/web/host.ts.

#include "core/error.hpp"
#include "gl/context/api.hpp"
#include "gl/context/platform.hpp"

#include <emscripten/em_js.h>
#include <emscripten/html5_webgl.h>

#include <cstdlib>
#include <cstring>
#include <string_view>
#include <vector>

// clang-format off
EM_JS(bool, host_was_lost, (), { return Module["host"].wasLost(); })
EM_JS(int, host_bound_name, (GLenum binding), { return Module["host"].boundName(binding); })
EM_JS(bool, host_knows, (GLenum binding, GLuint name), { return Module["host"].knows(binding, name); })
EM_JS(bool, host_lent_pack_buffer, (), { return Module["host"].packsIntoLent(); })
EM_JS(bool, host_captures_into_bound, (), { return Module["host"].capturesIntoBound(); })
EM_JS(void, host_confirm_read, (), { Module["host"].confirmRead(); })
EM_JS(int, host_active_query, (GLenum target), { return Module["host"].activeQuery(target); })
EM_JS(int, host_color_mask, (GLuint buffer), { return Module["host"].colorMask(buffer); })
EM_JS(void, host_set_color_mask, (GLuint buffer, bool r, bool g, bool b, bool a),
      { Module["host"].setColorMask(buffer, !!r, !!g, !!b, !!a); })
// clang-format on

extern "C" void glGetBufferSubData(GLenum target, GLintptr offset, GLsizeiptr size, void* data);

namespace fragpool::gl {
namespace {

constexpr GLenum unpack_flip_y = 0x9240;
constexpr GLenum unpack_premultiply_alpha = 0x9241;
constexpr GLenum unmasked_vendor = 0x9245;
constexpr GLenum unmasked_renderer = 0x9246;

/// Emscripten's own functions.
Api web;
/// Those that were asked for and given: WebGL offers no other.
std::vector<const char*> extensions;
/// Stands in for a mapped buffer.
std::unique_ptr<void, decltype([](void* memory) { std::free(memory); })> mapped_copy;

bool enable(const char* extension) {
    return emscripten_webgl_enable_extension(emscripten_webgl_get_current_context(), extension);
}

/// Browsers name the driver only through an extension.
const GLubyte* get_string(GLenum name) {
    if ((name == GL_VENDOR || name == GL_RENDERER) && enable("WEBGL_debug_renderer_info")) {
        return web.GetString(name == GL_VENDOR ? unmasked_vendor : unmasked_renderer);
    }
    return web.GetString(name);
}

const GLubyte* get_extension(GLenum /*extensions*/, GLuint index) {
    return reinterpret_cast<const GLubyte*>(extensions[index]);
}

/// Emscripten knows only the objects that it made, and would give 0 for the page's.
void get_integers(GLenum parameter, GLint* values) {
    if (parameter == GL_NUM_EXTENSIONS) {
        *values = static_cast<GLint>(extensions.size());
    } else if (const auto name = host_bound_name(parameter); name >= 0) {
        *values = name;
    } else {
        web.GetIntegerv(parameter, values);
    }
}

/// The browser's own answer would wait for its GPU process.
template <GLenum Binding>
GLboolean is_object(GLuint name) {
    return host_knows(Binding, name) ? GL_TRUE : GL_FALSE;
}

void get_query(GLenum target, GLenum /*current_query*/, GLint* name) {
    *name = host_active_query(target);
}

/// No buffer is ever mapped, and asking is an error.
void get_buffer_parameter(GLenum target, GLenum name, GLint* value) {
    if (name == GL_BUFFER_MAPPED) {
        *value = GL_FALSE;
    } else {
        web.GetBufferParameteriv(target, name, value);
    }
}

void get_color_mask(GLenum /*color_writemask*/, GLuint buffer, GLint* lanes) {
    const auto bits = host_color_mask(buffer);
    for (int lane = 0; lane < 4; ++lane) {
        lanes[lane] = (bits >> lane) & 1;
    }
}

void set_color_mask(GLuint buffer, GLboolean r, GLboolean g, GLboolean b, GLboolean a) {
    host_set_color_mask(buffer, r != 0, g != 0, b != 0, a != 0);
}

/// WebGL tells whether the first draw buffer blends, and of the others nothing.
void draw_buffers(GLsizei count, const GLenum* buffers) {
    web.Disable(GL_BLEND);
    web.DrawBuffers(count, buffers);
}

/// There are no swizzles, so each is always the plain one.
bool is_swizzle(GLenum name) {
    return name >= GL_TEXTURE_SWIZZLE_R && name <= GL_TEXTURE_SWIZZLE_A;
}

void get_texture_parameter(GLenum target, GLenum name, GLint* value) {
    if (is_swizzle(name)) {
        *value = static_cast<GLint>(GL_RED + (name - GL_TEXTURE_SWIZZLE_R));
    } else {
        web.GetTexParameteriv(target, name, value);
    }
}

void set_texture_parameter(GLenum target, GLenum name, GLint value) {
    if (!is_swizzle(name)) {
        web.TexParameteri(target, name, value);
    }
}

/// The two switches that are meant for pictures would change plain data too.
template <auto Function, class... Arguments>
void upload_plainly(Arguments... arguments) {
    const auto flips = get_integer(web, unpack_flip_y);
    const auto multiplies = get_integer(web, unpack_premultiply_alpha);
    web.PixelStorei(unpack_flip_y, 0);
    web.PixelStorei(unpack_premultiply_alpha, 0);
    (web.*Function)(arguments...);
    web.PixelStorei(unpack_flip_y, flips);
    web.PixelStorei(unpack_premultiply_alpha, multiplies);
}

/// A fence changes only between tasks, so it cannot be waited for. Reading the buffer waits
/// instead.
GLenum wait_for_fence(GLsync fence, GLbitfield /*flags*/, GLuint64 timeout) {
    GLint status = GL_SIGNALED;
    if (timeout == 0) {
        web.GetSynciv(fence, GL_SYNC_STATUS, 1, nullptr, &status);
    }
    return status == GL_UNSIGNALED ? GL_TIMEOUT_EXPIRED : GL_CONDITION_SATISFIED;
}

/// A download starts with a new store, since Chromium warns of a buffer that is written again. The
/// page's own must keep its other bytes.
void read_pixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                 void* offset) {
    if (offset == nullptr && !host_lent_pack_buffer()) {
        GLint size = 0;
        web.GetBufferParameteriv(GL_PIXEL_PACK_BUFFER, GL_BUFFER_SIZE, &size);
        web.BufferData(GL_PIXEL_PACK_BUFFER, size, nullptr, GL_STREAM_READ);
    }
    web.ReadPixels(x, y, width, height, format, type, offset);
}

void* map_to_read(GLenum target, GLintptr offset, GLsizeiptr size, GLbitfield /*access*/) {
    mapped_copy.reset(std::malloc(static_cast<std::size_t>(size)));
    if (mapped_copy) {
        glGetBufferSubData(target, offset, size, mapped_copy.get());
    }
    return mapped_copy.get();
}

GLboolean unmap(GLenum /*target*/) {
    mapped_copy.reset();
    host_confirm_read();
    return host_was_lost() ? GL_FALSE : GL_TRUE;
}

/// The first argument only gives the type.
template <class Function>
void* in_place_of(Function /*theirs*/, std::type_identity_t<Function> ours) {
    return reinterpret_cast<void*>(ours);
}

class WebGlPlatform final : public Platform {
public:
    void* find_function(const char* name) const override {
        const std::initializer_list<std::pair<std::string_view, void*>> replacements{
            {"glClientWaitSync", in_place_of(web.ClientWaitSync, wait_for_fence)},
            {"glColorMaskiOES", in_place_of(web.ColorMaskiOES, set_color_mask)},
            {"glDrawBuffers", in_place_of(web.DrawBuffers, draw_buffers)},
            {"glGetBufferParameteriv", in_place_of(web.GetBufferParameteriv, get_buffer_parameter)},
            {"glGetIntegeri_v", in_place_of(web.GetIntegeri_v, get_color_mask)},
            {"glGetIntegerv", in_place_of(web.GetIntegerv, get_integers)},
            {"glGetQueryiv", in_place_of(web.GetQueryiv, get_query)},
            {"glGetString", in_place_of(web.GetString, get_string)},
            {"glGetStringi", in_place_of(web.GetStringi, get_extension)},
            {"glGetTexParameteriv", in_place_of(web.GetTexParameteriv, get_texture_parameter)},
            {"glIsProgram", in_place_of(web.IsProgram, is_object<GL_CURRENT_PROGRAM>)},
            {"glIsSampler", in_place_of(web.IsSampler, is_object<GL_SAMPLER_BINDING>)},
            {"glIsTexture", in_place_of(web.IsTexture, is_object<GL_TEXTURE_BINDING_2D>)},
            {"glMapBufferRange", in_place_of(web.MapBufferRange, map_to_read)},
            {"glReadPixels", in_place_of(web.ReadPixels, read_pixels)},
            {"glTexParameteri", in_place_of(web.TexParameteri, set_texture_parameter)},
            {"glTexSubImage2D",
             in_place_of(web.TexSubImage2D, upload_plainly<&Api::TexSubImage2D>)},
            {"glTexSubImage3D",
             in_place_of(web.TexSubImage3D, upload_plainly<&Api::TexSubImage3D>)},
            {"glUnmapBuffer", in_place_of(web.UnmapBuffer, unmap)},
        };
        for (const auto& [replaced, function] : replacements) {
            if (replaced == name) {
                return function;
            }
        }
        return emscripten_webgl_get_proc_address(name);
    }

    /// Each backend has an instance of the module to itself, so only a loss takes its context away.
    bool is_current() const override { return !host_was_lost(); }
    bool can_be_mistaken() const override { return false; }
    Result<void> check_unpack_buffer(std::uint32_t name) const override {
        if (host_bound_name(GL_PIXEL_UNPACK_BUFFER_BINDING) != static_cast<int>(name)) {
            return invalid(
                "the buffer holds a mesh's indices, and WebGL lets it hold nothing else");
        }
        if (host_captures_into_bound()) {
            return fail(ErrorCode::host_state, "the buffer is bound for transform feedback, so "
                                               "WebGL would not copy it: unbind it first");
        }
        return {};
    }
    Result<Previous> switch_in() const override { return lost_context(); }
};

} // namespace

Result<PlatformPtr> current_platform() {
    if (host_was_lost()) {
        return lost_context();
    }
    for (const char* name :
         {"GL_EXT_color_buffer_float", "GL_EXT_color_buffer_half_float", "GL_EXT_texture_norm16",
          "GL_KHR_parallel_shader_compile", "GL_OES_draw_buffers_indexed"}) {
        if (enable(name + std::strlen("GL_"))) {
            extensions.push_back(name);
        }
    }
    web = TRY(load_api(emscripten_webgl_get_proc_address));
    return PlatformPtr(std::make_unique<WebGlPlatform>());
}

Result<PlatformPtr> headless_platform() {
    return fail(ErrorCode::no_driver, "a browser has no headless context: attach to a canvas's");
}

} // namespace fragpool::gl
