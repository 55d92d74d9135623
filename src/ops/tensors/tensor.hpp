#pragma once

#include "gl/programs/loop_watch.hpp"
#include "ops/backend/backend.hpp"

namespace fragpool::ops {

/// The elements that a tensor, its views and its reshapes name.
///
/// An identity's result has contents of its own, which share their texture until either is written.
struct Contents {
    gl::TexturePtr texture; ///< Null for an empty tensor, and for a recorded call's result.
    /// The app or a prepared operator writes the texture directly, so it is never shared.
    bool changes_unseen = false;
    /// Set for such a result, unless it has become an output. Once this expires, it is scratch.
    std::optional<std::weak_ptr<detail::Recording>> recording{};
    gl::Doubts doubts{};
};

} // namespace fragpool::ops

namespace fragpool::detail {

struct TensorState {
    std::weak_ptr<BackendState> backend;
    Shape shape;
    Storage storage;
    /// It changes only when a recorded result is carried, and so becomes the tensor that takes it.
    mutable std::shared_ptr<ops::Contents> contents;
    /// What a view shows. It has the contents of the first.
    std::vector<Tensor> sources{};
    View view{};
    int depth = 0; ///< How many views lead to it.

    gl::Texture* texture() const { return contents->texture.get(); }
    TensorType type() const { return {shape, storage.structure.dtype}; }
    /// The tensors that have its textures: the planes of a YUV view, and otherwise none.
    std::span<const Tensor> planes() const;
    /// Its elements are now as doubtful as those that they were made from.
    void note_write(const gl::Doubts& doubts) const;
};

} // namespace fragpool::detail

namespace fragpool::ops {

using detail::TensorState;

Tensor make_tensor(const BackendPtr& backend, const Shape& shape, const Storage& storage,
                   Contents contents);

// These three are in views.cpp.

/// Empty for a reshape that would move texels.
Result<Tensor> make_view(std::vector<Tensor> sources, const View& view, const Shape& shape);
Result<Tensor> decoded(const std::vector<Tensor>& planes, const Decoded& view);
YuvOptions with_usual_range(YuvOptions options, YuvRange usual);

/// Without locking, which could make this thread the one that destroys a backend.
inline bool is_same_backend(const std::weak_ptr<detail::BackendState>& a,
                            const std::weak_ptr<detail::BackendState>& b) {
    return !a.owner_before(b) && !b.owner_before(a);
}

/// `anything` is for a tensor that is written in full before anyone sees it.
enum class Filled { zeros, anything };

Result<Tensor> allocate_tensor(const BackendPtr& backend, const Shape& shape, DType dtype,
                               Filled filled);

/// A plain run of texels, in which transfers stage host order.
Result<Tensor> allocate_dense(const BackendPtr& backend, const TensorType& type,
                              gl::TextureManager::Use use);

/// The tensor's state, if it is one of this backend's. `role` names it in the message.
Result<const TensorState*> own_tensor(const BackendPtr& backend, const Tensor& tensor,
                                      std::string_view role);

/// Refuses a recorded call's result that was no output.
Result<void> check_not_scratch(const TensorState& tensor, std::string_view role);

/// Refuses a tensor that can only be read.
Result<void> check_writable(const TensorState& tensor, std::string_view role);

// These are in contents.cpp.

/// Whether an identity's result may take the tensor's texture as it is.
bool can_share_texture(const TensorState& tensor);

/// Comes before a write: gives the tensor a texture that no other contents share. Its elements are
/// copied there if they are to be `kept`, and those around a view always.
Result<void> unshare(const BackendPtr& backend, const TensorState& tensor, bool kept = true);

/// The same for good, before writes that the library will not see.
Result<void> expose(const BackendPtr& backend, const TensorState& tensor);

enum class Overlap { none, other_level, same_level };

/// Whether writing one tensor would touch the other's texture.
Overlap overlap_of(const Tensor& a, const Tensor& b);

// These two are in footprint.cpp.
/// Whether they are the same elements in the same places, as two turns of one tensor are.
bool show_the_same(const Tensor& a, const Tensor& b);
/// Disjoint crops and channel ranges share none. In doubt, it is true.
bool share_elements(const Tensor& a, const Tensor& b);

} // namespace fragpool::ops
