#pragma once

#include <fragpool/backend_options.hpp>

#include <glm/vec4.hpp>

#include <string>
#include <variant>
#include <vector>

// What the shader generator hands to the GL layer. Neither of them knows the other.

namespace fragpool {

using UniformValue = std::variant<glm::ivec4, glm::vec4>;

struct Uniform {
    std::string name;
    UniformValue value;
};

/// No program reads more textures, or writes more, so the state guard saves only this many units.
inline constexpr std::size_t max_inputs = 4;
inline constexpr std::size_t max_outputs = 2;

/// A compute program's work group, in texels. ES 3.1 promises 128 invocations.
inline constexpr int group_width = 32;
inline constexpr int group_height = 4;

/// The `ivec4` uniform whose `x` is the layer that a fragment program is drawing.
inline constexpr const char* layer_uniform = "layer";

struct ProgramSource {
    Dispatch stage = Dispatch::fragment;
    /// Holds the program's structure and none of its sizes, so it is also the cache key.
    std::string text;
    /// In texture unit order.
    std::vector<std::string> samplers;
    /// Equal texts have the same names in the same order.
    std::vector<Uniform> uniforms;
};

} // namespace fragpool
