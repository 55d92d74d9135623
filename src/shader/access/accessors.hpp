// With `readers.hpp`, the only GLSL that knows how a tensor is stored.
//
// Values are `vec4` whatever the dtype, integer codes included, except that `i32` is `ivec4`. For
// each tensor `x` there are the uniforms `x_size`, as (w, h, d, n), and `x_channels`.

#pragma once

#include "shader/builder.hpp"

namespace fragpool::shader {

constexpr std::string_view values_type(DType dtype) {
    return dtype == DType::i32 ? "ivec4" : "vec4";
}

/// Offers `read_<name>(ivec4 at, int group)` for each input, and `write_<name>(values)` for each
/// output. They store to the fragment's own texel, which the globals `cell` and `group` name. The
/// pass's maps are inside these, so a kernel never sees them.
///
/// `read_unrounded_<name>` is faster, but leaves normalised codes a little off, until
/// `rounded_<name>` is applied to them. `gather_<name>` reads, unrounded, the 2x2 elements from
/// `at` on, for a plain texture of one channel.
void add_accessors(Builder& builder, const Key& key, std::span<const std::string> inputs,
                   std::span<const std::string> outputs);

} // namespace fragpool::shader
