#include "gl/host_state.hpp"

#include "core/error.hpp"
#include "gl/format.hpp"

namespace fragpool::gl {
namespace {

constexpr std::array<GLenum, 4> switches{GL_SCISSOR_TEST, GL_CULL_FACE, GL_RASTERIZER_DISCARD,
                                         GL_DITHER};

struct PixelStore {
    GLenum name;
    GLint tight;
};

constexpr std::array<PixelStore, 10> pixel_store{{{GL_UNPACK_ALIGNMENT, 1},
                                                  {GL_UNPACK_ROW_LENGTH, 0},
                                                  {GL_UNPACK_IMAGE_HEIGHT, 0},
                                                  {GL_UNPACK_SKIP_PIXELS, 0},
                                                  {GL_UNPACK_SKIP_ROWS, 0},
                                                  {GL_UNPACK_SKIP_IMAGES, 0},
                                                  {GL_PACK_ALIGNMENT, 4},
                                                  {GL_PACK_ROW_LENGTH, 0},
                                                  {GL_PACK_SKIP_PIXELS, 0},
                                                  {GL_PACK_SKIP_ROWS, 0}}};

GLboolean as_boolean(GLint value) {
    return value != 0 ? GL_TRUE : GL_FALSE;
}

/// An object can die while it is unbound: a program that the app had already deleted, or a texture
/// of ours that the app left bound. Binding such a name would fail, or make a new object.
GLuint if_alive(PFNGLISTEXTUREPROC is_object, GLuint name) {
    return name != 0 && is_object(name) != GL_FALSE ? name : 0;
}

} // namespace

Result<void> check_host_state(const Api& gl) {
    if (get_integer(gl, GL_TRANSFORM_FEEDBACK_ACTIVE) != 0 &&
        get_integer(gl, GL_TRANSFORM_FEEDBACK_PAUSED) == 0) {
        return fail(ErrorCode::host_state, "transform feedback is active: pause or end it first");
    }
    for (const GLenum target :
         {GLenum{GL_ANY_SAMPLES_PASSED}, GLenum{GL_ANY_SAMPLES_PASSED_CONSERVATIVE}}) {
        GLint query = 0;
        gl.GetQueryiv(target, GL_CURRENT_QUERY, &query);
        if (query != 0) {
            return fail(ErrorCode::host_state, "occlusion query ", query,
                        " is active and would count the backend's draws: end it first");
        }
    }
    return {};
}

HostState::HostState(const Context& context, Dispatch dispatch)
    : context_(context), gl_(context.gl),
      draw_buffer_count_(gl_.ColorMaski != nullptr ? max_outputs : 1),
      image_count_(dispatch == Dispatch::compute ? max_outputs : 0),
      program_(get_name(gl_, GL_CURRENT_PROGRAM)),
      vertex_array_(get_name(gl_, GL_VERTEX_ARRAY_BINDING)),
      draw_framebuffer_(get_name(gl_, GL_DRAW_FRAMEBUFFER_BINDING)),
      read_framebuffer_(get_name(gl_, GL_READ_FRAMEBUFFER_BINDING)),
      pack_buffer_(get_name(gl_, GL_PIXEL_PACK_BUFFER_BINDING)),
      unpack_buffer_(get_name(gl_, GL_PIXEL_UNPACK_BUFFER_BINDING)),
      active_unit_(get_name(gl_, GL_ACTIVE_TEXTURE)) {
    const auto& gl = gl_;
    gl.GetIntegerv(GL_VIEWPORT, viewport_.data());
    for (std::size_t i = 0; i < switches.size(); ++i) {
        switches_[i] = gl.IsEnabled(switches[i]);
    }
    for (std::size_t i = 0; i < pixel_store.size(); ++i) {
        pixel_store_[i] = get_integer(gl, pixel_store[i].name);
    }
    for (GLuint i = 0; i < draw_buffer_count_; ++i) {
        draw_buffers_[i] = get_draw_buffer(i);
    }
    save_units();

    for (const auto capability : switches) {
        gl.Disable(capability);
    }
    for (const auto& [name, tight] : pixel_store) {
        gl.PixelStorei(name, tight);
    }
    for (GLuint i = 0; i < draw_buffer_count_; ++i) {
        set_draw_buffer(i, {GL_FALSE, {1, 1, 1, 1}});
    }
}

void HostState::restore() const {
    restore_units();
    for (GLuint i = 0; i < draw_buffer_count_; ++i) {
        set_draw_buffer(i, draw_buffers_[i]);
    }
    for (std::size_t i = 0; i < pixel_store.size(); ++i) {
        gl_.PixelStorei(pixel_store[i].name, pixel_store_[i]);
    }
    for (std::size_t i = 0; i < switches.size(); ++i) {
        if (switches_[i] != GL_FALSE) {
            gl_.Enable(switches[i]);
        }
    }
    gl_.Viewport(viewport_[0], viewport_[1], viewport_[2], viewport_[3]);
    gl_.BindBuffer(GL_PIXEL_PACK_BUFFER, if_alive(gl_.IsBuffer, pack_buffer_));
    gl_.BindBuffer(GL_PIXEL_UNPACK_BUFFER, if_alive(gl_.IsBuffer, unpack_buffer_));
    gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, draw_framebuffer_);
    gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, read_framebuffer_);
    gl_.BindVertexArray(vertex_array_);
    // Rebinding could itself be an error, if the app's last relink of its program failed.
    if (get_name(gl_, GL_CURRENT_PROGRAM) != program_) {
        gl_.UseProgram(if_alive(gl_.IsProgram, program_));
    }
}

std::size_t HostState::sampler_kinds() const {
    return context_.has_external_textures() ? 3 : 2;
}

HostState::DrawBuffer HostState::get_draw_buffer(GLuint index) const {
    DrawBuffer state{};
    if (gl_.ColorMaski != nullptr) {
        state.blends = gl_.IsEnabledi(GL_BLEND, index);
        gl_.GetIntegeri_v(GL_COLOR_WRITEMASK, index, state.mask.data());
    } else {
        state.blends = gl_.IsEnabled(GL_BLEND);
        gl_.GetIntegerv(GL_COLOR_WRITEMASK, state.mask.data());
    }
    return state;
}

void HostState::set_draw_buffer(GLuint index, const DrawBuffer& state) const {
    const auto [r, g, b, a] = state.mask;
    if (gl_.ColorMaski != nullptr) {
        (state.blends != GL_FALSE ? gl_.Enablei : gl_.Disablei)(GL_BLEND, index);
        gl_.ColorMaski(index, as_boolean(r), as_boolean(g), as_boolean(b), as_boolean(a));
    } else {
        (state.blends != GL_FALSE ? gl_.Enable : gl_.Disable)(GL_BLEND);
        gl_.ColorMask(as_boolean(r), as_boolean(g), as_boolean(b), as_boolean(a));
    }
}

void HostState::save_units() {
    for (GLuint i = 0; i < units_.size(); ++i) {
        gl_.ActiveTexture(GL_TEXTURE0 + i);
        units_[i].sampler = get_name(gl_, GL_SAMPLER_BINDING);
        for (std::size_t kind = 0; kind < sampler_kinds(); ++kind) {
            units_[i].textures[kind] =
                get_name(gl_, texture_binding(static_cast<SamplerKind>(kind)));
        }
    }
    for (GLuint i = 0; i < image_count_; ++i) {
        auto& image = images_[i];
        gl_.GetIntegeri_v(GL_IMAGE_BINDING_NAME, i, &image.name);
        gl_.GetIntegeri_v(GL_IMAGE_BINDING_LEVEL, i, &image.level);
        gl_.GetIntegeri_v(GL_IMAGE_BINDING_LAYERED, i, &image.layered);
        gl_.GetIntegeri_v(GL_IMAGE_BINDING_LAYER, i, &image.layer);
        gl_.GetIntegeri_v(GL_IMAGE_BINDING_ACCESS, i, &image.access);
        gl_.GetIntegeri_v(GL_IMAGE_BINDING_FORMAT, i, &image.format);
    }
}

void HostState::restore_units() const {
    for (GLuint i = 0; i < units_.size(); ++i) {
        gl_.ActiveTexture(GL_TEXTURE0 + i);
        gl_.BindSampler(i, if_alive(gl_.IsSampler, units_[i].sampler));
        for (std::size_t kind = 0; kind < sampler_kinds(); ++kind) {
            gl_.BindTexture(texture_target(static_cast<SamplerKind>(kind)),
                            if_alive(gl_.IsTexture, units_[i].textures[kind]));
        }
    }
    gl_.ActiveTexture(active_unit_);
    for (GLuint i = 0; i < image_count_; ++i) {
        const auto& image = images_[i];
        const auto format =
            image.format == GL_R8 && context_.quirks.r8_image_units ? GL_R32UI : image.format;
        gl_.BindImageTexture(i, if_alive(gl_.IsTexture, static_cast<GLuint>(image.name)),
                             image.level, as_boolean(image.layered), image.layer,
                             static_cast<GLenum>(image.access), static_cast<GLenum>(format));
    }
}

} // namespace fragpool::gl
