#pragma once

#include "core/program_source.hpp"
#include "core/storage.hpp"

#include <string>
#include <vector>

namespace fragpool::shader {

struct Operand {
    std::string name;
    Storage storage;
};

/// A program, apart from how its tensors are stored and how it is dispatched.
///
/// The body defines `void kernel(Cell cell)`, which runs once for each texel of the outputs. For an
/// operand `x` it may call `read_x(Cell)` or `write_x(values)`. Values are `vec4` whatever the
/// dtype, integer codes included, except that `i32` is `ivec4`.
struct Description {
    std::vector<Operand> inputs;
    std::vector<Operand> outputs; ///< All of one extent.
    std::vector<Uniform> uniforms;
    std::string body;

    /// Declares a uniform, and returns its name for use in the body.
    std::string uniform(std::string name, const UniformValue& value);
    void constant(std::string_view name, bool value);
    void include(std::string_view path);
};

/// Four sizes that are known to fit, as a uniform's value.
glm::ivec4 ints(std::int64_t x, std::int64_t y = 0, std::int64_t z = 0, std::int64_t w = 0);

} // namespace fragpool::shader
