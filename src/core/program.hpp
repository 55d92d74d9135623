// What the shader generator hands to the GL layer. Neither of them knows the other.

#pragma once

#include <fragpool/backend_options.hpp>

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

#include <bitset>
#include <string>
#include <variant>
#include <vector>

namespace fragpool {

/// In the order of `UniformType`, and then an array.
using Uniform = std::variant<int, glm::ivec2, glm::ivec3, glm::ivec4, float, glm::vec2, glm::vec3,
                             glm::vec4, glm::mat3, glm::mat4, std::vector<glm::vec4>>;

/// An array becomes empty.
inline Uniform zero_like(Uniform uniform) {
    std::visit([](auto& value) { value = std::remove_reference_t<decltype(value)>(0U); }, uniform);
    return uniform;
}

/// The textures that ES 3.0 lets every program read, and write.
inline constexpr std::size_t max_inputs = 16;
inline constexpr std::size_t max_outputs = 4;
/// The uniform vectors that it lets a fragment program have.
inline constexpr std::size_t max_uniform_vectors = 224;
/// A colour mask has one bit for each lane, red first.
inline constexpr unsigned all_lanes = 0xf;
/// Past this side, a coordinate is too coarse for a blend. At twice this, NVIDIA's is off by a
/// 512th of a texel.
inline constexpr int most_to_blend = 2048;
/// What ES 3.1 lets a work group share.
inline constexpr std::size_t shared_bytes = 16384;

/// A compute program's work group, in texels. ES 3.1 promises 128 invocations.
inline constexpr int group_width = 32;
inline constexpr int group_height = 4;

/// The `int` uniform that says which layer a fragment program is drawing.
inline constexpr const char* layer_uniform = "fp_layer";

/// The `int` uniform that is 1 while a draw looks for fragments whose loops were cut short.
inline constexpr const char* probe_uniform = "fp_probing";

struct ProgramSource {
    std::string label; ///< For a frame capture.
    Dispatch dispatch = Dispatch::fragment;
    glm::ivec2 texels_per_group{group_width, group_height};
    std::string text{};
    std::vector<std::string> samplers{}; ///< In texture unit order.
    std::vector<std::string> uniforms{}; ///< In the order in which a draw gives their values.
    std::bitset<max_inputs> blends{};    ///< By texture unit, whether it takes a linear filter.
    std::string watched_loops{};         ///< The lines that such a draw is for, if there is one.
};

} // namespace fragpool
