#include "gl/capabilities.hpp"

#include "core/error.hpp"
#include "gl/programs/compiler.hpp"
#include "gl/textures/framebuffer.hpp"

#include <algorithm>
#include <array>

namespace fragpool::gl {
namespace {

Result<bool> renders(const Context& context, Component component, bool advertised) {
    if (!advertised) {
        return false;
    }
    for (const int lanes : {1, 2, 4}) {
        const auto texture =
            TRY(create_texture(context, {{component, lanes}, SamplerKind::plain, {1, 1}}));
        const auto renderable = make_renderable(context, *texture);
        if (!renderable && renderable.error().code == ErrorCode::unsupported) {
            return false;
        }
        TRY(renderable);
    }
    return true;
}

Result<bool> reads_external_textures(const Context& context) {
    const bool is_listed = context.gl.OES_EGL_image_external_essl3 != 0;
    if (is_listed || !context.quirks.unlisted_external_essl3) {
        return is_listed;
    }
    const auto trial = compile_shader(context, GL_FRAGMENT_SHADER, R"(#version 300 es
#extension GL_OES_EGL_image_external : enable
#extension GL_OES_EGL_image_external_essl3 : enable
uniform highp samplerExternalOES x;
out highp vec4 y;
void main() { y = texture(x, vec2(0.5)); }
)");
    if (!trial && trial.error().code != ErrorCode::compile_failed) {
        return trial.error();
    }
    return trial.has_value();
}

} // namespace

Result<Capabilities> query_capabilities(const Context& context, const Driver& driver,
                                        std::optional<int> max_texture_size) {
    const auto& gl = context.gl;
    const bool floats = gl.ES_VERSION_3_2 != 0 || gl.EXT_color_buffer_float != 0;
    const bool halves = floats || gl.EXT_color_buffer_half_float != 0;
    const bool f32_targets = TRY(renders(context, Component::f32, floats));
    const bool f16_targets = TRY(renders(context, Component::f16, halves));

    const bool external_textures = TRY(reads_external_textures(context));

    std::array<GLint, 2> viewport{};
    gl.GetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport.data());
    const auto side = std::min({get_integer(gl, GL_MAX_TEXTURE_SIZE), viewport[0], viewport[1]});
    const auto layers = get_integer(gl, GL_MAX_ARRAY_TEXTURE_LAYERS);
    constexpr int guaranteed_layers = 256;
    return Capabilities{
        .vendor = driver.vendor,
        .renderer = driver.renderer,
        .version = driver.version,
        .device_class = driver.device_class(),
        .max_texture_size = std::min(side, max_texture_size.value_or(side)),
        .max_layers = max_texture_size ? std::min(layers, guaranteed_layers) : layers,
        .f32_targets = f32_targets,
        .f16_targets = f16_targets,
        .compute = gl.ES_VERSION_3_1 != 0,
        .external_textures = external_textures,
        .program_binaries = get_integer(gl, GL_NUM_PROGRAM_BINARY_FORMATS) > 0 &&
                            !context.quirks.bad_program_binaries,
    };
}

} // namespace fragpool::gl
