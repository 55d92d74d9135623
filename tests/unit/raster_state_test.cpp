// The raster state of drivers that are older than the one here, or have extensions that it lacks.

#include "gl/context/raster_state.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <map>
#include <vector>

using namespace fragpool;

namespace {

/// A driver that only keeps its settings, by parameter and index.
using Parameters = std::map<std::pair<GLenum, GLuint>, std::vector<GLint>>;
Parameters settings;

template <class Number>
void get_indexed(GLenum name, GLuint index, Number* values) {
    for (const auto value : settings.at({name, index})) {
        *values++ = static_cast<Number>(value);
    }
}

template <class Number>
void get_first(GLenum name, Number* values) {
    get_indexed(name, 0, values);
}

template <GLenum Name, class... Numbers>
void put(Numbers... values) {
    settings.at({Name, 0}) = {static_cast<GLint>(values)...};
}

template <GLint On>
void switch_to(GLenum name) {
    settings.at({name, 0}) = {On};
}

void put_rectangles(GLenum mode, GLsizei count, const GLint* boxes) {
    put<GL_WINDOW_RECTANGLE_MODE_EXT>(mode);
    put<GL_NUM_WINDOW_RECTANGLES_EXT>(count);
    for (GLuint i = 0; i < 2; ++i) {
        auto& box = settings.at({GL_WINDOW_RECTANGLE_EXT, i}) = std::vector<GLint>(4);
        if (static_cast<GLsizei>(i) < count) {
            std::copy_n(boxes + std::size_t{4} * i, 4, box.begin());
        }
    }
}

gl::Api es30_with_extensions() {
    gl::Api gl{};
    gl.ES_VERSION_3_0 = gl.NV_polygon_mode = gl.EXT_fragment_shading_rate = 1;
    gl.QCOM_shading_rate = gl.QCOM_alpha_test = gl.EXT_window_rectangles = 1;
    gl.GetIntegerv = get_first;
    gl.GetFloatv = get_first;
    gl.GetIntegeri_v = get_indexed;
    gl.IsEnabled = [](GLenum name) { return static_cast<GLboolean>(settings.at({name, 0})[0]); };
    gl.Enable = switch_to<1>;
    gl.Disable = switch_to<0>;
    gl.Viewport = put<GL_VIEWPORT>;
    gl.ColorMask = put<GL_COLOR_WRITEMASK>;
    gl.PolygonModeNV = [](GLenum /*face*/, GLenum mode) { put<GL_POLYGON_MODE_NV>(mode); };
    gl.ShadingRateEXT = put<GL_SHADING_RATE_EXT>;
    gl.ShadingRateQCOM = put<GL_SHADING_RATE_QCOM>;
    gl.WindowRectanglesEXT = put_rectangles;
    return gl;
}

struct Setting {
    std::pair<GLenum, GLuint> name;
    std::vector<GLint> harmless;
    std::vector<GLint> harmful;
};

const std::vector<Setting> all_settings{
    {{GL_CULL_FACE, 0}, {0}, {1}},
    {{GL_RASTERIZER_DISCARD, 0}, {0}, {1}},
    {{GL_DITHER, 0}, {0}, {1}},
    {{GL_ALPHA_TEST_QCOM, 0}, {0}, {1}},
    {{GL_SCISSOR_TEST, 0}, {0}, {1}},
    {{GL_BLEND, 0}, {0}, {1}},
    {{GL_VIEWPORT, 0}, {1, 2, 3, 4}, {9, 8, 7, 6}},
    {{GL_COLOR_WRITEMASK, 0}, {1, 1, 1, 1}, {0, 1, 1, 0}},
    {{GL_POLYGON_MODE_NV, 0}, {GL_FILL_NV}, {GL_LINE_NV}},
    {{GL_SHADING_RATE_EXT, 0}, {GL_SHADING_RATE_1X1_PIXELS_EXT}, {GL_SHADING_RATE_2X2_PIXELS_EXT}},
    {{GL_SHADING_RATE_QCOM, 0},
     {GL_SHADING_RATE_1X1_PIXELS_QCOM},
     {GL_SHADING_RATE_4X4_PIXELS_QCOM}},
    {{GL_WINDOW_RECTANGLE_MODE_EXT, 0}, {GL_EXCLUSIVE_EXT}, {GL_INCLUSIVE_EXT}},
    {{GL_NUM_WINDOW_RECTANGLES_EXT, 0}, {0}, {2}},
    {{GL_WINDOW_RECTANGLE_EXT, 0}, {0, 0, 0, 0}, {1, 2, 3, 4}},
    {{GL_WINDOW_RECTANGLE_EXT, 1}, {0, 0, 0, 0}, {5, 6, 7, 8}},
};

/// Only that one is harmful, or all for a number past the last. The rectangles go together.
Parameters with_harmful(std::size_t chosen) {
    const auto first_of_rectangles = all_settings.size() - 3;
    Parameters made;
    for (std::size_t i = 0; i < all_settings.size(); ++i) {
        const auto& [name, harmless, harmful] = all_settings[i];
        const bool is_chosen =
            chosen == all_settings.size() ||
            std::min(i, first_of_rectangles) == std::min(chosen, first_of_rectangles);
        made[name] = is_chosen ? harmful : harmless;
    }
    return made;
}

} // namespace

TEST_CASE("each harmful raster setting is set aside, and put back if it was saved") {
    const auto gl = es30_with_extensions();
    Parameters for_a_draw;
    for (const auto& setting : all_settings) {
        for_a_draw[setting.name] = setting.harmless;
    }
    for (std::size_t chosen = 0; chosen <= all_settings.size(); ++chosen) {
        for (const bool saves : {false, true}) {
            CAPTURE(chosen, saves);
            settings = with_harmful(chosen);
            gl::RasterState state(gl, saves);
            state.unmask(4);
            state.set_viewport({1, 2, 0, {3, 4}});
            CHECK((settings == for_a_draw));
            if (saves) {
                state.restore();
                CHECK((settings == with_harmful(chosen)));
            }
        }
    }
}
