#include "gl/context/host_state.hpp"

#include "core/error.hpp"
#include "gl/context/format.hpp"

#include <utility>

namespace fragpool::gl {
namespace {

struct PixelStore {
    GLenum name;
    GLint tight;
    int Api::*needs = &Api::ES_VERSION_3_0;
};

constexpr std::array<PixelStore, 11> pixel_store{
    {{GL_UNPACK_ALIGNMENT, 1},
     {GL_UNPACK_ROW_LENGTH, 0},
     {GL_UNPACK_IMAGE_HEIGHT, 0},
     {GL_UNPACK_SKIP_PIXELS, 0},
     {GL_UNPACK_SKIP_ROWS, 0},
     {GL_UNPACK_SKIP_IMAGES, 0},
     {GL_PACK_ALIGNMENT, 4},
     {GL_PACK_ROW_LENGTH, 0},
     {GL_PACK_SKIP_PIXELS, 0},
     {GL_PACK_SKIP_ROWS, 0},
     {GL_PACK_REVERSE_ROW_ORDER_ANGLE, 0, &Api::ANGLE_pack_reverse_row_order}}};

GLboolean as_boolean(bool value) {
    return value ? GL_TRUE : GL_FALSE;
}

/// An object can die while it is unbound: a program that the app had already deleted, or a texture
/// of ours that the app left bound. Binding such a name would fail, or make a new object.
GLuint if_alive(PFNGLISTEXTUREPROC is_object, GLuint name) {
    return name != 0 && is_object(name) != GL_FALSE ? name : 0;
}

void bind_range(const Api& gl, GLuint index, const BufferRange& range) {
    if (range.name == 0 || range.size == 0) {
        gl.BindBufferBase(GL_SHADER_STORAGE_BUFFER, index, range.name);
    } else {
        gl.BindBufferRange(GL_SHADER_STORAGE_BUFFER, index, range.name,
                           static_cast<GLintptr>(range.offset),
                           static_cast<GLsizeiptr>(range.size));
    }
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
            return fail(
                ErrorCode::host_state,
                "occlusion query {} is active and would count the backend's draws: end it first",
                query);
        }
    }
    if (gl.EXT_shader_pixel_local_storage != 0 &&
        gl.IsEnabled(GL_SHADER_PIXEL_LOCAL_STORAGE_EXT) != GL_FALSE) {
        return fail(ErrorCode::host_state, "pixel local storage is enabled: disable it first");
    }
    return {};
}

void HostState::save(Saved& saved, GLenum parameter) const {
    if (saves_ && !saved) {
        saved = get_name(gl_, parameter);
    }
}

void HostState::use_program(GLuint name) {
    save(changes_.program, GL_CURRENT_PROGRAM);
    gl_.UseProgram(name);
}

void HostState::bind_vertex_array(GLuint name) {
    save(changes_.vertex_array, GL_VERTEX_ARRAY_BINDING);
    if (std::exchange(changes_.current_vertex_array, name) != name) {
        gl_.BindVertexArray(name);
    }
}

void HostState::bind_draw_framebuffer(GLuint name) {
    changes_.behind_barrier = false;
    save(changes_.draw_framebuffer, GL_DRAW_FRAMEBUFFER_BINDING);
    gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, name);
}

void HostState::bind_read_framebuffer(GLuint name) {
    changes_.behind_barrier = false;
    save(changes_.read_framebuffer, GL_READ_FRAMEBUFFER_BINDING);
    gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, name);
}

void HostState::tighten_rows() {
    for (std::size_t i = 0; i < pixel_store.size(); ++i) {
        const auto& [name, tight, needs] = pixel_store[i];
        if (gl_.*needs != 0 && !changes_.pixel_store[i]) {
            save(changes_.pixel_store[i], name);
            gl_.PixelStorei(name, tight);
        }
    }
}

void HostState::bind_pack_buffer(GLuint name) {
    tighten_rows();
    save(changes_.pack_buffer, GL_PIXEL_PACK_BUFFER_BINDING);
    gl_.BindBuffer(GL_PIXEL_PACK_BUFFER, name);
}

void HostState::bind_unpack_buffer(GLuint name) {
    changes_.behind_barrier = false;
    tighten_rows();
    save(changes_.unpack_buffer, GL_PIXEL_UNPACK_BUFFER_BINDING);
    gl_.BindBuffer(GL_PIXEL_UNPACK_BUFFER, name);
}

void HostState::activate(GLuint unit) {
    save(changes_.active_unit, GL_ACTIVE_TEXTURE);
    if (std::exchange(changes_.current_unit, unit) != unit) {
        gl_.ActiveTexture(GL_TEXTURE0 + unit);
    }
}

void HostState::bind_texture(GLuint unit, Medium medium, GLuint name) {
    activate(unit);
    save(changes_.units[unit].textures[static_cast<std::size_t>(medium)], texture_binding(medium));
    gl_.BindTexture(texture_target(medium), name);
}

void HostState::bind_sampler(GLuint unit, GLuint name) {
    if (std::exchange(changes_.current_samplers[unit], name) != name) {
        activate(unit);
        save(changes_.units[unit].sampler, GL_SAMPLER_BINDING);
        gl_.BindSampler(unit, name);
    }
}

void HostState::bind_image(GLuint unit, GLuint name, GLint level, bool layered, GLenum format) {
    if (saves_ && !changes_.images[unit]) {
        const auto get = [&](GLenum parameter) {
            GLint value = 0;
            gl_.GetIntegeri_v(parameter, unit, &value);
            return value;
        };
        changes_.images[unit] = {get(GL_IMAGE_BINDING_NAME),    get(GL_IMAGE_BINDING_LEVEL),
                                 get(GL_IMAGE_BINDING_LAYERED), get(GL_IMAGE_BINDING_LAYER),
                                 get(GL_IMAGE_BINDING_ACCESS),  get(GL_IMAGE_BINDING_FORMAT)};
    }
    gl_.BindImageTexture(unit, name, level, as_boolean(layered), 0, GL_WRITE_ONLY, format);
}

void HostState::bind_storage_buffer(GLuint index, const BufferRange& range) {
    save(changes_.storage_buffer, GL_SHADER_STORAGE_BUFFER_BINDING);
    if (saves_ && !changes_.storage_buffers[index]) {
        GLint name = 0;
        auto& saved = changes_.storage_buffers[index].emplace();
        gl_.GetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, index, &name);
        gl_.GetInteger64i_v(GL_SHADER_STORAGE_BUFFER_START, index, &saved.offset);
        gl_.GetInteger64i_v(GL_SHADER_STORAGE_BUFFER_SIZE, index, &saved.size);
        saved.name = static_cast<GLuint>(name);
    }
    bind_range(gl_, index, range);
}

void HostState::wait_for_apps_stores() {
    note_use_of_apps_object();
    if (gl_.ES_VERSION_3_1 != 0 && !std::exchange(changes_.waited_for_app, true)) {
        gl_.MemoryBarrier(any_use_of_textures | GL_SHADER_STORAGE_BARRIER_BIT);
        note_barrier();
    }
}

RasterState& HostState::raster() {
    return raster_ ? *raster_ : raster_.emplace(gl_, saves_);
}

void HostState::restore() {
    if (changes_.owes_barrier && gl_.ES_VERSION_3_1 != 0) {
        gl_.MemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT);
    }
    if (saves_) {
        restore_units();
        restore_storage_buffers();
        restore_bindings();
        if (raster_) {
            raster_->restore();
        }
    }
    forget();
}

void HostState::forget() {
    changes_ = {};
    raster_.reset();
}

void HostState::restore_bindings() const {
    for (std::size_t i = 0; i < pixel_store.size(); ++i) {
        if (const auto& value = changes_.pixel_store[i]) {
            gl_.PixelStorei(pixel_store[i].name, static_cast<GLint>(*value));
        }
    }
    if (changes_.pack_buffer) {
        gl_.BindBuffer(GL_PIXEL_PACK_BUFFER, if_alive(gl_.IsBuffer, *changes_.pack_buffer));
    }
    if (changes_.unpack_buffer) {
        gl_.BindBuffer(GL_PIXEL_UNPACK_BUFFER, if_alive(gl_.IsBuffer, *changes_.unpack_buffer));
    }
    if (changes_.draw_framebuffer) {
        gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, *changes_.draw_framebuffer);
    }
    if (changes_.read_framebuffer) {
        gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, *changes_.read_framebuffer);
    }
    if (changes_.vertex_array) {
        gl_.BindVertexArray(*changes_.vertex_array);
    }
    if (changes_.program) {
        gl_.UseProgram(if_alive(gl_.IsProgram, *changes_.program));
    }
}

/// The general binding comes last, since each indexed one changes it too.
void HostState::restore_storage_buffers() const {
    if (!changes_.storage_buffer) {
        return;
    }
    for (GLuint index = 0; index < changes_.storage_buffers.size(); ++index) {
        if (const auto& range = changes_.storage_buffers[index]) {
            bind_range(gl_, index,
                       {if_alive(gl_.IsBuffer, range->name), range->offset, range->size});
        }
    }
    gl_.BindBuffer(GL_SHADER_STORAGE_BUFFER, if_alive(gl_.IsBuffer, *changes_.storage_buffer));
}

void HostState::restore_units() const {
    for (GLuint unit = 0; unit < max_inputs; ++unit) {
        const auto& [textures, sampler] = changes_.units[unit];
        if (sampler) {
            gl_.BindSampler(unit, if_alive(gl_.IsSampler, *sampler));
        }
        for (std::size_t medium = 0; medium < textures.size(); ++medium) {
            if (textures[medium]) {
                gl_.ActiveTexture(GL_TEXTURE0 + unit);
                gl_.BindTexture(texture_target(static_cast<Medium>(medium)),
                                if_alive(gl_.IsTexture, *textures[medium]));
            }
        }
    }
    if (changes_.active_unit) {
        gl_.ActiveTexture(*changes_.active_unit);
    }
    for (GLuint unit = 0; unit < max_outputs; ++unit) {
        if (const auto& image = changes_.images[unit]) {
            const auto format =
                image->format == GL_R8 && quirks_.r8_image_units ? GL_R32UI : image->format;
            gl_.BindImageTexture(unit, if_alive(gl_.IsTexture, static_cast<GLuint>(image->name)),
                                 image->level, as_boolean(image->layered != 0), image->layer,
                                 static_cast<GLenum>(image->access), static_cast<GLenum>(format));
        }
    }
}

} // namespace fragpool::gl
