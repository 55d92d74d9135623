#pragma once

#include "core/program.hpp"
#include "gl/context.hpp"

#include <array>

namespace fragpool::gl {

/// Names the app's state that no draw of ours can run under, if there is any.
Result<void> check_host_state(const Api& gl);

/// The app's GL state, as far as the backend changes it.
///
/// Depth and stencil tests are left alone: they always pass without such attachments.
class HostState {
public:
    /// Saves the app's state, and switches off whatever would alter a draw or a transfer.
    HostState(const Context& context, Dispatch dispatch);

    void restore() const;

private:
    struct Unit {
        std::array<GLuint, 3> textures; ///< By `SamplerKind`.
        GLuint sampler;
    };
    struct DrawBuffer {
        GLboolean blends;
        std::array<GLint, 4> mask;
    };
    struct Image {
        GLint name, level, layered, layer, access, format;
    };

    std::size_t sampler_kinds() const;
    DrawBuffer get_draw_buffer(GLuint index) const;
    void set_draw_buffer(GLuint index, const DrawBuffer& state) const;
    void save_units();
    void restore_units() const;

    const Context& context_;
    const Api& gl_;
    std::size_t draw_buffer_count_;
    std::size_t image_count_;

    GLuint program_, vertex_array_, draw_framebuffer_, read_framebuffer_;
    GLuint pack_buffer_, unpack_buffer_;
    GLenum active_unit_;
    std::array<GLint, 4> viewport_{};
    std::array<GLboolean, 4> switches_{};
    std::array<GLint, 10> pixel_store_{};
    std::array<Unit, max_inputs> units_{};
    std::array<DrawBuffer, max_outputs> draw_buffers_{};
    std::array<Image, max_outputs> images_{};
};

} // namespace fragpool::gl
