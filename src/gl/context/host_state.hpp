#pragma once

#include "core/quirks.hpp"
#include "core/tensor/texel.hpp"
#include "gl/context/raster_state.hpp"

namespace fragpool::gl {

/// The barriers for every way in which a pass, or the app, may touch a texture.
inline constexpr GLbitfield any_use_of_textures =
    GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT |
    GL_TEXTURE_UPDATE_BARRIER_BIT;

/// A size of 0 is the whole buffer.
struct BufferRange {
    GLuint name;
    GLint64 offset;
    GLint64 size;
};

/// Names the app's state that no draw of ours can run under, if there is any.
Result<void> check_host_state(const Api& gl);

/// Every change that the library makes to a context's state goes through here. Each piece is saved
/// when it is first changed, so a call pays only for what it touches.
class HostState {
public:
    /// Without `saves`, nothing is asked or put back.
    HostState(const Api& gl, const Quirks& quirks, bool saves)
        : gl_(gl), quirks_(quirks), saves_(saves) {}

    bool saves() const { return saves_; }

    void use_program(GLuint name);
    void bind_vertex_array(GLuint name);
    void bind_draw_framebuffer(GLuint name);
    void bind_read_framebuffer(GLuint name);
    /// These two also make the rows of a transfer tight.
    void bind_pack_buffer(GLuint name);
    void bind_unpack_buffer(GLuint name);
    /// Leaves the unit active.
    void bind_texture(GLuint unit, Medium medium, GLuint name);
    void bind_sampler(GLuint unit, GLuint name);
    void bind_image(GLuint unit, GLuint name, GLint level, bool layered, GLenum format);
    void bind_storage_buffer(GLuint index, const BufferRange& range);

    /// Made harmless.
    RasterState& raster();

    /// Whether the latest use of any texture is behind a memory barrier. Binding a framebuffer or a
    /// pixel buffer begins another use.
    bool is_behind_barrier() const { return changes_.behind_barrier; }
    void note_barrier() { changes_.behind_barrier = true; }
    /// Comes before a use of a texture or a storage buffer that the app's compute shaders may have
    /// written.
    void wait_for_apps_stores();
    /// Their later stores must then not overtake that use, or the use of a buffer.
    void note_use_of_apps_object() { changes_.owes_barrier = true; }

    /// Gives the state back to the app. Later changes save it afresh.
    void restore();
    /// The same where the context is out of reach.
    void forget();

private:
    using Saved = std::optional<GLuint>;

    struct Unit {
        std::array<Saved, 4> textures; ///< By `Medium`.
        Saved sampler;
    };
    struct Image {
        GLint name, level, layered, layer, access, format;
    };
    struct Changes {
        Saved program, vertex_array, draw_framebuffer, read_framebuffer;
        Saved pack_buffer, unpack_buffer, storage_buffer, active_unit;
        std::array<Saved, 11> pixel_store;
        std::array<Unit, max_inputs> units;
        std::array<std::optional<Image>, max_outputs> images;
        std::array<std::optional<BufferRange>, max_inputs + 1> storage_buffers;

        // What is bound now, where knowing it spares a call at every draw.
        Saved current_unit, current_vertex_array;
        std::array<GLuint, max_inputs> current_samplers;
        bool behind_barrier, waited_for_app, owes_barrier;
    };

    void save(Saved& saved, GLenum parameter) const;
    void activate(GLuint unit);
    void tighten_rows();
    void restore_bindings() const;
    void restore_units() const;
    void restore_storage_buffers() const;

    const Api& gl_;
    const Quirks& quirks_;
    bool saves_;
    Changes changes_{};
    std::optional<RasterState> raster_;
};

} // namespace fragpool::gl
