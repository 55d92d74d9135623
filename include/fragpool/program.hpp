#pragma once

#include <fragpool/dtype.hpp>

#include <array>
#include <optional>
#include <string>
#include <variant>
#include <vector>

// docs/programs.md has the GLSL that a body may use. Later releases add fields only at the end.

namespace fragpool {

/// `int` to `ivec4`, `float` to `vec4`, and the two matrices.
enum class UniformType { int1, int2, int3, int4, float1, float2, float3, float4, mat3, mat4 };

/// In the order of `UniformType`. Matrices are column-major.
using UniformValue =
    std::variant<int, std::array<int, 2>, std::array<int, 3>, std::array<int, 4>, float,
                 std::array<float, 2>, std::array<float, 3>, std::array<float, 4>,
                 std::array<float, 9>, std::array<float, 16>>;

/// An app's own GLSL, as an operator. The names are GLSL identifiers, and all differ.
struct ProgramOptions {
    struct Output {
        std::string name;
        std::optional<DType> dtype{}; ///< Defaults to the one that `reshape` is given.
    };
    struct Uniform {
        std::string name;
        UniformType type{};
        std::optional<UniformValue> value{}; ///< Without one, `Operator::set` comes before a run.
    };

    std::vector<std::string> inputs{}; ///< 16 at most.
    std::vector<Output> outputs{};     ///< One to four, all of one shape.
    std::vector<Uniform> uniforms{};
    /// GLSL ES 3.00 that defines `void kernel()`. It is trusted: it can hang the GPU.
    std::string body{};
};

} // namespace fragpool
