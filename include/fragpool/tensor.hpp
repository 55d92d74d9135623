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

/// A shared handle to elements on the GPU: copies name the same texture.
///
/// It may be copied and destroyed on any thread, with any context current, and after its backend.
///
/// A tensor can be made from a `Result<Tensor>`. If that call failed, the tensor is false and keeps
/// the error, and every call that is given it returns the same error. So a chain of calls needs one
/// check, at its end.
class FRAGPOOL_API Tensor {
public:
    /// Names no tensor. Its shape has rank 0.
    Tensor() = default;
    explicit operator bool() const { return state_ != nullptr; }

    /// The reference is good while a handle to this tensor lives.
    const Shape& shape() const;
    DType dtype() const;

    /// The size of its elements in host memory.
    std::size_t bytes() const;

    // Views copy nothing, and every call can read them. A crop, a channel range and a layout can
    // be written too, which leaves the rest of this tensor as it was.

    /// One range on each spatial axis.
    Result<Tensor> crop(const std::vector<Range>& ranges) const;
    /// Of a 2D tensor: 0, 90, 180 or 270 degrees clockwise.
    Result<Tensor> turn(int degrees) const;
    /// Of a 2D tensor: left and right swapped.
    Result<Tensor> mirror() const;
    /// Of a 2D tensor: top and bottom swapped.
    Result<Tensor> flip() const;
    /// One to four, in any order and with repeats.
    Result<Tensor> channels(const Sizes& list) const;
    Result<Tensor> channel_range(Range range) const;
    /// The same axes in another order, such as `nchw` for `nhwc`.
    Result<Tensor> in_layout(Layout layout) const;
    /// Planes of `u8` as RGB of `u8` `[H,W,3]`.
    static Result<Tensor> yuv(YuvFormat format, const std::vector<Tensor>& planes,
                              const YuvOptions& options = {});

    /// The texture, `W * ceil(C/4)` wide and `N*D*H` high, for the app to sample.
    ///
    /// The name is good while this tensor and its backend live; do not delete it. If an
    /// identity still shares the texture, this makes the copy, as a call on the backend would. The
    /// error is `unsupported` for a tensor that is empty, external, a view or a mip level, folded
    /// because a side is too long, or stored as bits because the driver cannot render floats.
    Result<Texture> texture() const;

    /// The same, but also for floats that are stored as bits, in a `32UI` or `16UI` format.
    Result<Texture> stored_texture() const;

private:
    friend struct detail::Access;
    friend struct detail::Failed<Tensor>;
    std::shared_ptr<const detail::TensorState> state_;
    std::shared_ptr<const Error> error_;
};

struct NamedTensor {
    std::string name;
    Tensor tensor;
};

/// The result of an operator that also says where its values came from.
struct Indexed {
    Tensor values;
    Tensor indices;
};

/// Peaks with their positions: `f32` `[..., top, 2]` as x and y, filled with -1.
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
