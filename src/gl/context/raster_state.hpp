#pragma once

#include "core/program.hpp"
#include "core/tensor/texel.hpp"
#include "gl/context/api.hpp"

#include <array>
#include <optional>

namespace fragpool::gl {

/// The app's settings that could keep a triangle from filling its target with the shader's values.
///
/// Depth, stencil and multisample settings are left alone: they do nothing without such buffers.
class RasterState {
public:
    /// Makes the settings harmless. With `saves`, it asks first, and changes only what it must.
    RasterState(const Api& gl, bool saves);

    /// Lets the first `count` draw buffers take all their lanes.
    void unmask(std::size_t count);
    /// For a buffer that was unmasked. Its caller sets all lanes again.
    void set_mask(GLuint buffer, unsigned mask) const;
    void set_viewport(const TextureArea& area) const;
    void restore() const;

private:
    using BoundingBox = std::array<GLfloat, 8>;
    static constexpr std::size_t max_rectangles = 16;

    void clear_switches();
    void clear_blending();
    void clear_extensions();
    void restore_extensions() const;
    void set_bounding_box(const BoundingBox& box) const;
    /// The app's value, if it is not `harmless`.
    std::optional<GLenum> harmful(GLenum parameter, GLenum harmless) const;

    const Api& gl_;
    bool saves_;
    std::array<GLfloat, 4> viewport_{};
    // One bit for each that was on.
    std::uint32_t switches_ = 0;
    std::uint32_t blending_ = 0;
    bool scissors_ = false;

    std::size_t unmasked_ = 0;
    std::array<std::optional<unsigned>, max_outputs> masks_{};
    std::optional<BoundingBox> bounding_box_;
    std::optional<GLenum> polygon_mode_, shading_rate_, qualcomm_shading_rate_;
    std::optional<GLenum> rectangle_mode_;
    GLsizei rectangle_count_ = 0;
    std::array<GLint, 4 * max_rectangles> rectangles_{};
};

} // namespace fragpool::gl
