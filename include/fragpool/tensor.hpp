#pragma once

#include <fragpool/dtype.hpp>
#include <fragpool/export.hpp>
#include <fragpool/interop.hpp>
#include <fragpool/result.hpp>
#include <fragpool/shape.hpp>
#include <fragpool/yuv.hpp>

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace fragpool {

/// A handle to an array on the GPU. Copies of the handle name the same elements.
///
/// It may be copied and destroyed on any thread, with any context current, and after its backend.
///
/// A tensor can be made from a `Result<Tensor>`. If that call failed, the tensor is false and keeps
/// the error, and every call that is given it returns the same error. So a chain of calls needs
/// only one check, at its end.
class FRAGPOOL_API Tensor {
public:
    /// Makes an empty handle, whose shape has rank 0.
    Tensor() = default;
    /// Says whether it names a tensor. It is false if it is empty, or keeps an error.
    explicit operator bool() const { return state_ != nullptr; }

    /// The sizes and the layout. The reference is good while a handle to this tensor lives.
    const Shape& shape() const;
    /// The type of the elements.
    DType dtype() const;

    /// How many bytes the elements take in host memory.
    std::size_t bytes() const;

    // Views copy nothing, and every call can read them. A crop, a channel range and a layout can
    // be written too, which leaves the rest of this tensor as it was.

    /// Gives a view of one range on each spatial axis. It can be read and written.
    Result<Tensor> crop(const std::vector<Range>& ranges) const;
    /// Gives a view of a 2D tensor that is turned clockwise by 0, 90, 180 or 270 degrees.
    Result<Tensor> turn(int degrees) const;
    /// Gives a view of a 2D tensor with left and right swapped.
    Result<Tensor> mirror() const;
    /// Gives a view of a 2D tensor with top and bottom swapped.
    Result<Tensor> flip() const;
    /// Gives a view of one to four channels, in any order and with repeats.
    Result<Tensor> channels(const Sizes& list) const;
    /// Gives a view of a range of channels. It can be read and written.
    Result<Tensor> channel_range(Range range) const;
    /// Gives a view with the same axes in another order, such as `nchw` for `nhwc`. Only uploads
    /// and downloads see a difference.
    Result<Tensor> in_layout(Layout layout) const;
    /// Gives a view that shows `u8` planes of YUV as RGB: `u8` `[H,W,3]`. A 4:2:0 format can also
    /// be written.
    static Result<Tensor> yuv(YuvFormat format, const std::vector<Tensor>& planes,
                              const YuvOptions& options = {});

    /// Gives the tensor's texture, for the app to sample. It is `W * ceil(C/4)` wide and `N*D*H`
    /// high. Its name is good while this tensor and its backend live, and the app must not delete
    /// it.
    ///
    /// If the tensor still shares its texture with the input of a pool that changed nothing, this
    /// makes the copy, so call it as you would the backend.
    ///
    /// The error is `unsupported` if the tensor is empty, external, a view or a mip level, if a
    /// side is too long for one texture, or if the driver cannot render its floats.
    Result<Texture> texture() const;

    /// Gives the texture as `texture` does, but also for floats that the driver cannot render.
    /// Those are stored as their bits, in a `32UI` or `16UI` format.
    Result<Texture> stored_texture() const;

private:
    friend struct detail::Access;
    friend struct detail::Failed<Tensor>;
    std::shared_ptr<const detail::TensorState> state_;
    std::shared_ptr<const Error> error_;
};

/// A tensor with the name by which a map or a pipeline knows it.
struct NamedTensor {
    std::string name;
    Tensor tensor;
};

/// The result of an operator that also says where its values came from.
struct Indexed {
    Tensor values;
    Tensor indices;
};

/// Peaks with their positions. `points` is `f32` `[..., top, 2]` as x and y, and is -1 where there
/// is no peak.
struct Keypoints {
    Tensor values;
    Tensor indices;
    Tensor points;
};

namespace detail {

template <>
struct Failed<Tensor> {
    FRAGPOOL_API static Tensor with(const Error& error);
    static const Error* error_in(const Tensor& tensor) { return tensor.error_.get(); }
};

template <class Results>
requires std::is_same_v<Results, Indexed> || std::is_same_v<Results, Keypoints>
struct Failed<Results> {
    static Results with(const Error& error) {
        const auto failed = Failed<Tensor>::with(error);
        if constexpr (std::is_same_v<Results, Indexed>) {
            return {failed, failed};
        } else {
            return {failed, failed, failed};
        }
    }
    static const Error* error_in(const Results& results) {
        return Failed<Tensor>::error_in(results.values);
    }
};

} // namespace detail

} // namespace fragpool
