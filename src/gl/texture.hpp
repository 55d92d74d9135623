#pragma once

#include "core/texel.hpp"
#include "gl/object.hpp"

#include <array>
#include <atomic>

namespace fragpool::gl {

/// A texture, ours or the app's, with the GL objects that are kept for it.
struct Texture {
    TextureSpec spec;
    GLuint name = 0;
    Object owned; ///< Empty if the texture is the app's.
    bool immutable = true;

    /// The app knows the name, so it may have changed the parameters.
    std::atomic<bool> shared = false;

    /// Made for the first draw. Keeping it spares a tiling GPU a validation at each pass.
    Object framebuffer;
    /// Made for the first readback.
    Object pixel_buffer;

    void bind(const Api& gl) const;
};

using TexturePtr = std::shared_ptr<Texture>;

/// Allocates storage. Leaves the texture bound to the active unit.
Result<std::unique_ptr<Texture>> create_texture(const Driver& driver, const TextureSpec& spec);

/// Checks the app's texture against `spec`, as far as this version of GL can.
Result<TexturePtr> wrap_texture(const Api& gl, GLuint name, const TextureSpec& spec);

/// Gives the bound texture the parameters of a new one of ours.
void reset_parameters(const Api& gl, const Texture& texture);

/// Makes `texture.framebuffer`, if it is not there yet. Leaves framebuffer bindings changed.
Result<void> make_renderable(const Driver& driver, Texture& texture);

/// Attaches a layer to the bound framebuffer.
void attach(const Api& gl, GLenum attachment, const Texture& texture, int layer);

/// Sets aside, for its lifetime, the parameters of a shared texture that a sampler object cannot
/// override: the swizzle and the base level. It binds the texture to the active unit.
class PlainView {
public:
    PlainView(const Api& gl, const Texture& texture);
    PlainView(const PlainView&) = delete;
    PlainView& operator=(const PlainView&) = delete;
    ~PlainView();

private:
    const Api& gl_;
    const Texture& texture_;
    std::array<GLint, 5> saved_{};
    bool changed_ = false;
};

} // namespace fragpool::gl
