#pragma once

#include <fragpool/dtype.hpp>

#include <array>
#include <optional>
#include <string>
#include <variant>
#include <vector>

// docs/programs.md has the GLSL that a body may use. Later releases add fields only at the end.

namespace fragpool {

/// The GLSL type of a uniform: `int` to `ivec4`, `float` to `vec4`, or a matrix.
enum class UniformType { int1, int2, int3, int4, float1, float2, float3, float4, mat3, mat4 };

/// The value of a uniform. The alternatives are in the order of `UniformType`, and matrices are
/// column-major.
using UniformValue =
    std::variant<int, std::array<int, 2>, std::array<int, 3>, std::array<int, 4>, float,
                 std::array<float, 2>, std::array<float, 3>, std::array<float, 4>,
                 std::array<float, 9>, std::array<float, 16>>;

/// Describes an operator that is written in the app's own GLSL. Its names must be GLSL identifiers,
/// and must all differ. docs/programs.md has the GLSL that it may use.
struct ProgramOptions {
    struct Output {
        std::string name;
        /// The default is the dtype that `reshape` is given.
        std::optional<DType> dtype{};
    };
    struct Uniform {
        std::string name;
        UniformType type{};
        /// If this is left out, `Operator::set` must give a value before the first run.
        std::optional<UniformValue> value{};
    };

    std::vector<std::string> inputs{}; ///< The names of up to 16 inputs.
    std::vector<Output> outputs{};     ///< One to four outputs, which all have one shape.
    std::vector<Uniform> uniforms{};
    /// GLSL ES 3.00 that defines `void kernel()`. It is trusted code, which can hang the GPU.
    std::string body{};
};

} // namespace fragpool
