// What is behind a tensor's handle. It never changes, so handles may be used on any thread.

#pragma once

#include "ops/backend/backend.hpp"
#include "ops/tensors/contents.hpp"

namespace fragpool::detail {

struct TensorState {
    std::weak_ptr<BackendState> backend;
    Shape shape;
    Storage storage;
    std::shared_ptr<ops::Contents> named; ///< Perhaps a promise. `contents` follows it.

    /// What a view shows. It has the contents of the first.
    std::vector<Tensor> sources{};
    View view{};
    int depth = 0; ///< How many views lead to it.

    ops::Contents& contents() const { return named->resolved(); }
    /// Null for an empty tensor, and for a recorded call's result.
    const gl::TexturePtr& texture() const { return contents().holding().texture(); }
    TensorType type() const { return {shape, storage.structure.dtype}; }
    /// Whether it is a view of planes with no further view.
    bool shows_planes() const {
        return std::holds_alternative<Decoded>(view) || std::holds_alternative<Unpacked>(view);
    }
    /// The tensors that have its textures, if it has planes.
    std::span<const Tensor> planes() const;
    /// Whether an identity's result may take its texture as it is.
    bool can_share() const { return !contents().is_exposed() && !storage.structure.is_view(); }
    /// Its elements are now as doubtful as those that they were made from.
    void note_write(const gl::Doubts& doubts) const;
};

} // namespace fragpool::detail

namespace fragpool::ops {

using detail::TensorState;

/// Of a handle that is not empty.
inline const TensorState& state_of(const Tensor& tensor) {
    return *Access::state(tensor);
}

Tensor make_tensor(TensorState state);
Tensor make_tensor(const BackendPtr& backend, const Shape& shape, const Storage& storage,
                   gl::TexturePtr texture);

/// `anything` is for a tensor that is written in full before anyone sees it.
enum class Filled { zeros, anything };

Result<Tensor> allocate_tensor(const BackendPtr& backend, const Shape& shape, DType dtype,
                               Filled filled);
/// Texels in a plain sequence, in which transfers stage host order.
Result<Tensor> allocate_dense(const BackendPtr& backend, const TensorType& type,
                              gl::TextureManager::Use use);

/// Of the backend's memory, if that handle were dropped.
std::size_t bytes_freed_with(const Tensor& handle);

/// The tensor's state, if it is one of this backend's. `role` names it in the message.
Result<const TensorState*> own_tensor(const BackendPtr& backend, const Tensor& tensor,
                                      std::string_view role);
/// Refuses a recorded call's result that was no output.
Result<void> check_not_scratch(const TensorState& tensor, std::string_view role);
/// Refuses a tensor that can only be read.
Result<void> check_writable(const TensorState& tensor, std::string_view role);
/// Refuses a place in a buffer at which no element of that dtype can start.
Result<void> check_offset(const Buffer& buffer, DType dtype);

/// Without locking, which could make this thread the one that destroys a backend.
inline bool is_same_backend(const std::weak_ptr<BackendState>& a,
                            const std::weak_ptr<BackendState>& b) {
    return !a.owner_before(b) && !b.owner_before(a);
}

} // namespace fragpool::ops
