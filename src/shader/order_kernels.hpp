#pragma once

#include "shader/description.hpp"

// Kernels that move elements between packings, so that the CPU never has to.

namespace fragpool::shader {

/// A tensor's storage, and the order that its elements have in host memory.
struct Ordered {
    Storage storage;
    bool channels_last = true;
};

/// The `size` argument of `glsl/kernels/host_order.glsl`.
glm::ivec4 host_sizes(const Storage& storage);

Description describe_repack(const Ordered& from, const Ordered& to);

/// `words` is a dense `i32` storage with four lanes.
Description describe_pack_bytes(const Ordered& from, const Storage& words);

} // namespace fragpool::shader
