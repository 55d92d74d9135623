#include "gl/capabilities.hpp"

#include "gl/framebuffer.hpp"

#include <algorithm>
#include <array>

namespace fragpool::gl {
namespace {

std::string get_string(const Api& gl, GLenum name) {
    const auto* text = gl.GetString(name);
    return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

DeviceClass classify(std::string_view renderer) {
    const auto names = [&](std::initializer_list<std::string_view> words) {
        return std::any_of(words.begin(), words.end(), [&](std::string_view word) {
            return renderer.find(word) != std::string_view::npos;
        });
    };
    if (names({"llvmpipe", "softpipe", "SwiftShader"})) {
        return DeviceClass::software;
    }
    return names({"NVIDIA", "AMD", "Radeon", "Intel"}) ? DeviceClass::desktop : DeviceClass::mobile;
}

Result<bool> renders(const Driver& driver, Component component, bool advertised) {
    if (!advertised) {
        return false;
    }
    for (const int lanes : {1, 2, 4}) {
        auto texture = create_texture(driver, {{component, lanes}, SamplerKind::plain, 1, 1});
        const auto target = texture ? make_renderable(driver, **texture) : texture.error();
        if (!target) {
            return target.error().code == ErrorCode::unsupported ? Result(false) : target.error();
        }
    }
    return true;
}

} // namespace

Result<Capabilities> query_capabilities(const Driver& driver, std::optional<int> max_texture_size) {
    const auto& gl = driver.gl;
    const bool float_extension = gl.ES_VERSION_3_2 != 0 || gl.EXT_color_buffer_float != 0;
    const auto f32 = renders(driver, Component::f32, float_extension);
    const auto f16 =
        renders(driver, Component::f16, float_extension || gl.EXT_color_buffer_half_float != 0);
    if (!f32 || !f16) {
        return (f32 ? f16 : f32).error();
    }

    std::array<GLint, 2> viewport{};
    gl.GetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport.data());
    const auto side = std::min({get_integer(gl, GL_MAX_TEXTURE_SIZE), viewport[0], viewport[1]});
    const auto layers = get_integer(gl, GL_MAX_ARRAY_TEXTURE_LAYERS);
    constexpr int guaranteed_layers = 256;
    const auto renderer = get_string(gl, GL_RENDERER);
    return Capabilities{
        .vendor = get_string(gl, GL_VENDOR),
        .renderer = renderer,
        .version = get_string(gl, GL_VERSION),
        .device_class = classify(renderer),
        .max_texture_size = std::min(side, max_texture_size.value_or(side)),
        .max_layers = max_texture_size ? std::min(layers, guaranteed_layers) : layers,
        .f32_targets = *f32,
        .f16_targets = *f16,
        .compute = gl.ES_VERSION_3_1 != 0,
        .external_textures = gl.OES_EGL_image_external_essl3 != 0,
        .program_binaries = get_integer(gl, GL_NUM_PROGRAM_BINARY_FORMATS) > 0,
    };
}

} // namespace fragpool::gl
