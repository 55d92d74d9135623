// The convert station: scale, offset, clamp and dtype, for a pass's finish and for a map alike.

#pragma once

#include "shader/builder.hpp"

namespace fragpool::shader {

/// From a `vec4` to what a writer of that dtype takes. The writer saturates.
std::string rounded_for(DType dtype, const std::string& values);

/// What is converted, in GLSL.
struct Unconverted {
    std::string values;
    DType dtype;
    std::string channels;  ///< How many it has.
    bool is_whole = false; ///< It needs no rounding to be an integer.
    /// For an average of integers, the same values rounded exactly. They serve while nothing is
    /// scaled.
    std::string rounded{};
};

/// The expression that a writer of `dtype` takes. Its uniforms come from the settings of that map,
/// or else of the pass.
std::string converted(Builder& builder, const Conversion& conversion, const Unconverted& from,
                      DType dtype, std::optional<std::size_t> map = {});

} // namespace fragpool::shader
