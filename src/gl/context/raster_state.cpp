#include "gl/context/raster_state.hpp"

#include <algorithm>
#include <tuple>

namespace fragpool::gl {
namespace {

struct Switch {
    GLenum name;
    int Api::*needs = &Api::ES_VERSION_3_0;
};

constexpr Switch clip_distance(GLenum index) {
    return {GL_CLIP_DISTANCE0_EXT + index, &Api::EXT_clip_cull_distance};
}

constexpr std::array switches{
    Switch{GL_CULL_FACE},
    Switch{GL_RASTERIZER_DISCARD},
    Switch{GL_DITHER},
    Switch{GL_ALPHA_TEST_QCOM, &Api::QCOM_alpha_test},
    Switch{GL_SHADING_RATE_IMAGE_NV, &Api::NV_shading_rate_image},
    clip_distance(0),
    clip_distance(1),
    clip_distance(2),
    clip_distance(3),
    clip_distance(4),
    clip_distance(5),
    clip_distance(6),
    clip_distance(7),
};

constexpr std::array<GLfloat, 8> whole_volume{-1, -1, -1, 1, 1, 1, 1, 1};

} // namespace

RasterState::RasterState(const Api& gl, bool saves) : gl_(gl), saves_(saves) {
    if (saves_) {
        gl.GetFloatv(GL_VIEWPORT, viewport_.data());
    }
    clear_switches();
    clear_blending();
    clear_extensions();
}

void RasterState::clear_switches() {
    const auto may_be_on = [&](GLenum name) { return !saves_ || gl_.IsEnabled(name) != GL_FALSE; };
    for (std::size_t i = 0; i < switches.size(); ++i) {
        if (gl_.*switches[i].needs != 0 && may_be_on(switches[i].name)) {
            switches_ |= 1U << i;
            gl_.Disable(switches[i].name);
        }
    }
    // Where there are several viewports, the calls without an index would change them all.
    scissors_ = may_be_on(GL_SCISSOR_TEST);
    if (scissors_) {
        gl_.OES_viewport_array != 0 ? gl_.DisableiOES(GL_SCISSOR_TEST, 0)
                                    : gl_.Disable(GL_SCISSOR_TEST);
    }
}

/// On every draw buffer: with an advanced equation, blending on an unused one fails the draw too.
void RasterState::clear_blending() {
    if (saves_ && gl_.IsEnabledi != nullptr) {
        const auto buffers = std::min(get_name(gl_, GL_MAX_DRAW_BUFFERS), 32U);
        for (GLuint i = 0; i < buffers; ++i) {
            blending_ |= gl_.IsEnabledi(GL_BLEND, i) != GL_FALSE ? 1U << i : 0;
        }
    } else {
        blending_ = saves_ ? gl_.IsEnabled(GL_BLEND) : 1;
    }
    if (blending_ != 0) {
        gl_.Disable(GL_BLEND);
    }
}

std::optional<GLenum> RasterState::harmful(GLenum parameter, GLenum harmless) const {
    const GLenum value = saves_ ? get_name(gl_, parameter) : harmless + 1;
    return value != harmless ? std::optional(value) : std::nullopt;
}

void RasterState::clear_extensions() {
    if (gl_.ES_VERSION_3_2 != 0) {
        BoundingBox box{};
        if (saves_) {
            gl_.GetFloatv(GL_PRIMITIVE_BOUNDING_BOX, box.data());
        }
        if (box != whole_volume) {
            bounding_box_ = box;
            set_bounding_box(whole_volume);
        }
    }
    if (gl_.NV_polygon_mode != 0 && (polygon_mode_ = harmful(GL_POLYGON_MODE_NV, GL_FILL_NV))) {
        gl_.PolygonModeNV(GL_FRONT_AND_BACK, GL_FILL_NV);
    }
    if (gl_.EXT_fragment_shading_rate != 0 &&
        (shading_rate_ = harmful(GL_SHADING_RATE_EXT, GL_SHADING_RATE_1X1_PIXELS_EXT))) {
        gl_.ShadingRateEXT(GL_SHADING_RATE_1X1_PIXELS_EXT);
    }
    if (gl_.QCOM_shading_rate != 0 &&
        (qualcomm_shading_rate_ = harmful(GL_SHADING_RATE_QCOM, GL_SHADING_RATE_1X1_PIXELS_QCOM))) {
        gl_.ShadingRateQCOM(GL_SHADING_RATE_1X1_PIXELS_QCOM);
    }
    if (gl_.EXT_window_rectangles == 0) {
        return;
    }
    rectangle_mode_ = harmful(GL_WINDOW_RECTANGLE_MODE_EXT, GL_EXCLUSIVE_EXT);
    const auto count = saves_ ? get_name(gl_, GL_NUM_WINDOW_RECTANGLES_EXT) : 0;
    for (GLuint i = 0; i < count && i < max_rectangles; ++i) {
        gl_.GetIntegeri_v(GL_WINDOW_RECTANGLE_EXT, i, &rectangles_[std::size_t{4} * i]);
        rectangle_mode_ = rectangle_mode_.value_or(GL_EXCLUSIVE_EXT);
        ++rectangle_count_;
    }
    if (rectangle_mode_) {
        gl_.WindowRectanglesEXT(GL_EXCLUSIVE_EXT, 0, nullptr);
    }
}

void RasterState::unmask(std::size_t count) {
    const bool indexed = gl_.ColorMaski != nullptr;
    for (; unmasked_ < (indexed ? count : 1); ++unmasked_) {
        const auto buffer = static_cast<GLuint>(unmasked_);
        std::array<GLint, 4> lanes{};
        if (saves_) {
            indexed ? gl_.GetIntegeri_v(GL_COLOR_WRITEMASK, buffer, lanes.data())
                    : gl_.GetIntegerv(GL_COLOR_WRITEMASK, lanes.data());
        }
        unsigned mask = 0;
        for (unsigned lane = 0; lane < lanes.size(); ++lane) {
            mask |= (lanes[lane] != 0 ? 1U : 0U) << lane;
        }
        if (mask != all_lanes) {
            masks_[buffer] = mask;
            set_mask(buffer, all_lanes);
        }
    }
}

void RasterState::set_mask(GLuint buffer, unsigned mask) const {
    const auto lane = [&](unsigned i) { return static_cast<GLboolean>(mask >> i & 1U); };
    gl_.ColorMaski != nullptr ? gl_.ColorMaski(buffer, lane(0), lane(1), lane(2), lane(3))
                              : gl_.ColorMask(lane(0), lane(1), lane(2), lane(3));
}

void RasterState::set_bounding_box(const BoundingBox& box) const {
    std::apply(gl_.PrimitiveBoundingBox, box);
}

void RasterState::set_viewport(const TextureArea& area) const {
    const auto real = [](int texels) { return static_cast<GLfloat>(texels); };
    if (gl_.OES_viewport_array != 0) {
        gl_.ViewportIndexedfOES(0, real(area.x), real(area.y), real(area.size.width),
                                real(area.size.height));
    } else {
        gl_.Viewport(area.x, area.y, area.size.width, area.size.height);
    }
}

void RasterState::restore() const {
    const bool viewports = gl_.OES_viewport_array != 0;
    const auto whole = [&](std::size_t i) { return static_cast<GLint>(viewport_[i]); };
    viewports ? gl_.ViewportIndexedfvOES(0, viewport_.data())
              : gl_.Viewport(whole(0), whole(1), whole(2), whole(3));
    if (scissors_) {
        viewports ? gl_.EnableiOES(GL_SCISSOR_TEST, 0) : gl_.Enable(GL_SCISSOR_TEST);
    }
    for (GLuint i = 0; i < 32; ++i) {
        if (((switches_ >> i) & 1U) != 0) {
            gl_.Enable(switches[i].name);
        }
        if (((blending_ >> i) & 1U) != 0) {
            gl_.Enablei != nullptr ? gl_.Enablei(GL_BLEND, i) : gl_.Enable(GL_BLEND);
        }
    }
    for (GLuint buffer = 0; buffer < unmasked_; ++buffer) {
        if (masks_[buffer]) {
            set_mask(buffer, *masks_[buffer]);
        }
    }
    restore_extensions();
}

void RasterState::restore_extensions() const {
    if (bounding_box_) {
        set_bounding_box(*bounding_box_);
    }
    if (polygon_mode_) {
        gl_.PolygonModeNV(GL_FRONT_AND_BACK, *polygon_mode_);
    }
    if (shading_rate_) {
        gl_.ShadingRateEXT(*shading_rate_);
    }
    if (qualcomm_shading_rate_) {
        gl_.ShadingRateQCOM(*qualcomm_shading_rate_);
    }
    if (rectangle_mode_) {
        gl_.WindowRectanglesEXT(*rectangle_mode_, rectangle_count_, rectangles_.data());
    }
}

} // namespace fragpool::gl
