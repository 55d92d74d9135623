// Which elements two tensors have in common, whatever handles and views lead to them.

#pragma once

#include "ops/tensors/tensor.hpp"

namespace fragpool::ops {

enum class Overlap { none, other_level, same_level };

/// Some bytes of a buffer object.
struct BufferSpan {
    Buffer buffer;
    std::size_t bytes;

    bool overlaps(const BufferSpan& other) const {
        return buffer.name == other.buffer.name &&
               buffer.offset < other.buffer.offset + other.bytes &&
               other.buffer.offset < buffer.offset + bytes;
    }
};

BufferSpan span_of(const gl::Texture& buffer);

/// Whether the tensor, or what it is a view of, has some of those bytes.
bool lies_in(const Tensor& tensor, const BufferSpan& span);

/// Whether writing one tensor would touch the other's texture, or the bytes that it was borrowed
/// with.
Overlap overlap_of(const Tensor& a, const Tensor& b);

/// Whether they are the same elements in the same places, as two turns of one tensor are.
bool show_the_same(const Tensor& a, const Tensor& b);

/// Disjoint crops and channel ranges share none. In doubt, it is true.
bool share_elements(const Tensor& a, const Tensor& b);

} // namespace fragpool::ops
