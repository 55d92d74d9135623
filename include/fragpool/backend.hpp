#pragma once

#include <fragpool/answers.hpp>
#include <fragpool/backend_options.hpp>
#include <fragpool/diagnostics.hpp>
#include <fragpool/dtype.hpp>
#include <fragpool/export.hpp>
#include <fragpool/interop.hpp>
#include <fragpool/moves.hpp>
#include <fragpool/operator.hpp>
#include <fragpool/options.hpp>
#include <fragpool/pipeline.hpp>
#include <fragpool/readback.hpp>
#include <fragpool/result.hpp>
#include <fragpool/shape.hpp>
#include <fragpool/tensor.hpp>
#include <fragpool/warp.hpp>
#include <fragpool/yuv.hpp>

#include <cstddef>
#include <memory>
#include <ranges>
#include <span>
#include <string_view>
#include <vector>

namespace fragpool {

/// Lets many calls share one save and one restore of the app's GL state. Scopes nest, and they may
/// end in any order.
///
/// While a scope lives, the GL state is the backend's, so the app must not change it, draw with it,
/// or switch contexts. A scope ends with its backend at the latest. If it is destroyed on another
/// thread than the one that began it, it makes no GL call, and so restores nothing.
class FRAGPOOL_API Scope {
public:
    Scope(Scope&&) noexcept;
    Scope& operator=(Scope&&) noexcept;
    ~Scope();

private:
    friend struct detail::Access;
    Scope();
    std::unique_ptr<detail::ScopeState> state_;
};

/// The library's entry point. It owns the programs and the textures of one GL context, and runs
/// operators there.
///
/// A backend, its operators and its readbacks serve one thread at a time. Separate backends are
/// independent. Every call leaves the GL state as it found it. A call only queues work, and keeps
/// none of its arguments, unless its comment says otherwise.
///
/// A call that reaches GL may give `wrong_context`, `host_state`, `out_of_memory`, `compile_failed`
/// or `context_lost`, besides refusing its arguments. After any error but the last, the backend
/// stays usable. A backend that was moved from gives `invalid_state`.
class FRAGPOOL_API Backend {
public:
    /// Makes a backend with an EGL context of its own, on a hardware GPU if there is one. Each call
    /// makes that context current, and then puts back the one that was. The error is `no_driver` if
    /// no context can be made.
    static Result<Backend> headless(const BackendOptions& options = {});

    /// Makes a backend that works in the current context, which must also be current for every
    /// later call. It must be an EGL context, unless `BackendOptions::is_current` is set.
    ///
    /// Destroy the backend while that context is current. Otherwise it deletes nothing, and its GL
    /// objects last as long as the context. The error is `wrong_context` if no context is current,
    /// and `unsupported` if it is not OpenGL ES 3.0 or later.
    static Result<Backend> attach(const BackendOptions& options = {});

    Backend(Backend&&) noexcept = default;
    Backend& operator=(Backend&&) noexcept = default;
    ~Backend() = default;

    // Tensors in. Host data is dense, in the shape's axis order, and is copied before the return.

    /// Makes a tensor that is filled with zeros.
    Result<Tensor> allocate(const Shape& shape, DType dtype);

    /// Makes a tensor from bytes in host memory, which are dense and in the order of the shape's
    /// axes. They are copied before the call returns.
    Result<Tensor> upload(const Shape& shape, DType dtype, std::span<const std::byte> data);

    /// Makes a tensor from a vector, an array or a span. The type of its elements gives the dtype.
    template <std::ranges::contiguous_range Elements>
    Result<Tensor> upload(const Shape& shape, const Elements& elements) {
        return upload(shape, dtype_in<Elements>, std::as_bytes(std::span(elements)));
    }

    /// Overwrites a tensor from host memory. It stays in its place, so the operators that are bound
    /// to it need no new `setup`. Its views, the reshapes that share its texture, and a texture
    /// that it borrows all change with it.
    Result<void> refill(const Tensor& tensor, DType dtype, std::span<const std::byte> data);

    /// Overwrites a tensor from a vector, an array or a span of the tensor's element type.
    template <std::ranges::contiguous_range Elements>
    Result<void> refill(const Tensor& tensor, const Elements& elements) {
        return refill(tensor, dtype_in<Elements>, std::as_bytes(std::span(elements)));
    }

    /// Makes a tensor from the app's buffer object, by a copy on the GPU. The buffer must not be
    /// mapped, unless it is mapped persistently.
    Result<Tensor> upload(const Shape& shape, DType dtype, const Buffer& buffer);
    /// Overwrites a tensor from the app's buffer object, by a copy on the GPU.
    Result<void> refill(const Tensor& tensor, const Buffer& buffer);

    /// Makes a tensor from rows in host memory that are `stride` bytes apart.
    Result<Tensor> upload(const Shape& shape, DType dtype, std::span<const std::byte> data,
                          RowStride stride);
    /// Makes a tensor from rows in a buffer object that are `stride` bytes apart.
    Result<Tensor> upload(const Shape& shape, DType dtype, const Buffer& buffer, RowStride stride);
    /// Overwrites a tensor from rows in host memory that are `stride` bytes apart.
    Result<void> refill(const Tensor& tensor, DType dtype, std::span<const std::byte> data,
                        RowStride stride);
    /// Overwrites a tensor from rows in a buffer object that are `stride` bytes apart.
    Result<void> refill(const Tensor& tensor, const Buffer& buffer, RowStride stride);

    /// Uploads a camera's planes into three textures, and gives a view that shows them as RGB: `u8`
    /// `[height, width, 3]`.
    Result<Tensor> upload(const YuvImage& image, const YuvOptions& options = {});
    /// Overwrites a tensor that was uploaded from a `YuvImage` with the next image, which must have
    /// the same size and pixel stride.
    Result<void> refill(const Tensor& tensor, const YuvImage& image);

    /// Wraps the app's texture as a tensor of `[height, width, channels]`, with no copy.
    ///
    /// The app must keep the texture alive and at its size for as long as it uses the tensor, or a
    /// view or a reshape of it. The backend never deletes it. Packed and compressed formats are
    /// `unsupported`, and so is sRGB where the driver cannot skip its decoding.
    Result<Tensor> borrow(const Texture& texture);

    /// Wraps the app's texture as a tensor of that shape, with no copy. The texture must be `W *
    /// ceil(C/4)` wide and `N*D*H` high, and the app must keep it alive.
    Result<Tensor> borrow(const Texture& texture, const Shape& shape);

    /// Wraps a runtime's tensor that starts at the origin of a 2D, array or 3D texture, with no
    /// copy. The app must keep the texture alive.
    ///
    /// `packing` names the order of the texels, as "s,h,wn" does. The letter `s` is the group of
    /// four channels. Commas separate the layers, the rows and the columns, and within each part
    /// the last letter runs fastest.
    Result<Tensor> borrow(const Texture& texture, const Shape& shape, std::string_view packing);

    /// Wraps a tensor in the app's buffer object. Its packing has one part, such as "shwn". With no
    /// packing, the tensor is dense and in the order of its axes.
    ///
    /// The buffer must not be mapped during a call, unless it is mapped persistently. Where a pass
    /// cannot use it as a storage buffer, as on ES 3.0, it is copied on the GPU.
    Result<Tensor> borrow(const Buffer& buffer, const Shape& shape, DType dtype,
                          std::string_view packing = {});

    /// Wraps one mip level of the app's immutable texture, with no copy. An operator may read one
    /// level of a texture and write another.
    Result<Tensor> borrow_level(const Texture& texture, int level);

    /// Wraps a camera's or a decoder's external texture, with no copy. It can only be read. The
    /// call is `unsupported` without `Capabilities::external_textures`.
    Result<Tensor> borrow_external(const ExternalTexture& texture);
    /// Imports a picture in a dma-buf, with no copy. Its channels are R, G, B and A, whatever their
    /// order in memory. Borrow each buffer of a ring once. The tensor keeps the memory alive, so
    /// the caller may close the descriptors.
    ///
    /// The call is `unsupported` without `Capabilities::dma_buf`, and where the driver refuses a
    /// plane.
    Result<Tensor> borrow_dma_buf(const DmaBuf& buffer);
    /// Imports a dma-buf that holds elements in the order of the shape's axes, as an NPU's buffers
    /// do. `RowStride` says what a row is. With a stride of 0, the rows have no padding.
    Result<Tensor> borrow_dma_buf(const DmaBuf::Plane& plane, const Shape& shape, DType dtype);

    // Tensors out.

    /// Waits for the GPU, and copies a tensor into `out`, which must be `tensor.bytes()` long.
    Result<void> download(const Tensor& tensor, std::span<std::byte> out);

    /// Waits for the GPU, and gives a tensor's elements. `T` must be its element type.
    template <class T>
    Result<std::vector<T>> download(const Tensor& tensor) {
        const auto readback = download_async(tensor);
        if (!readback) {
            return readback.error();
        }
        return readback->template read<T>();
    }

    /// Copies a tensor densely into the app's buffer object. The copy is made on the GPU, and the
    /// call does not wait. The buffer's other bytes stay as they are.
    Result<void> download(const Tensor& tensor, const Buffer& buffer);

    /// Queues a copy of a tensor to host memory, and does not wait. The tensor may be overwritten
    /// or released straight afterwards.
    Result<Readback> download_async(const Tensor& tensor);

    /// Queues copies of several tensors behind one fence. `Readback::read` then takes a tensor's
    /// place in this list.
    Result<Readback> download_async(const std::vector<Tensor>& tensors);

    /// Starts to record a pipeline. Until the recorder is finished or destroyed, operators,
    /// reshapes and copies from or to a buffer object are recorded, and their results have no
    /// elements yet. A download to host memory, a refill from there, and an operator's `setup` or
    /// `run` give `invalid_state` in that time.
    Result<Recorder> record();

    // Prepared operators. Creation checks and copies the options, and makes no GL call.

    /// Makes a pool that is prepared once and run many times. This only checks the options.
    Result<Operator> create_pool(Reduction reduction, const PoolOptions& options);
    /// Makes an operator for the gradient of `avg`, `max` or `min` with respect to its input.
    Result<Operator> create_gradient(Reduction reduction, const PoolOptions& options);
    /// Makes an operator that does what `unpool` does.
    Result<Operator> create_unpool(const UnpoolOptions& options);
    /// Makes an operator that does what `peaks` does.
    Result<Operator> create_peaks(const PeakOptions& options);
    /// Makes an operator from the app's own GLSL.
    Result<Operator> create_program(const ProgramOptions& options);

    // One-shot operators: create, reshape, setup and run in one call, which compiles the first
    // time. Results are new tensors. An input of another backend gives `wrong_backend`.

    /// Reduces each window, bin or axis of `x` to one number. `options.indices` must not be set.
    ///
    /// If the pool would change nothing, it draws nothing until its result or `x` is written.
    Result<Tensor> pool(Reduction reduction, const Tensor& x, const PoolOptions& options);

    /// Averages each window, bin or axis of `x`.
    Result<Tensor> avg_pool(const Tensor& x, const PoolOptions& options) {
        return pool(Reduction::avg, x, options);
    }
    /// Takes the greatest element of each window, bin or axis of `x`.
    Result<Tensor> max_pool(const Tensor& x, const PoolOptions& options) {
        return pool(Reduction::max, x, options);
    }
    /// Takes the least element of each window, bin or axis of `x`.
    Result<Tensor> min_pool(const Tensor& x, const PoolOptions& options) {
        return pool(Reduction::min, x, options);
    }

    /// Pools by `max` or `min`, and also says where each result came from. The indices count as
    /// `options.indices` says, which defaults to `IndexKind::plane`.
    Result<Indexed> pool_with_indices(Reduction reduction, const Tensor& x,
                                      const PoolOptions& options);

    /// Pools with further tensors: boxes, a mask, or an output of the app's.
    ///
    /// `options.boxes` defaults to the count of the bound boxes. A bound mask is a
    /// `Weighting::mask`, unless the options say `weights`. The result has indices only if
    /// `options.indices` is set.
    Result<Indexed> pool_with(Reduction reduction, const Bindings& bindings,
                              const PoolOptions& options);

    /// Gives the gradient of a pool with respect to its input `x`, from `dy`, the gradient of its
    /// output. The result has the shape of `x`.
    Result<Tensor> gradient(Reduction reduction, const Tensor& x, const Tensor& dy,
                            const PoolOptions& options);

    /// Undoes a max pool. The result has `options.size`, and is zero but for each value at its
    /// `i32` index.
    Result<Tensor> unpool(const Tensor& values, const Tensor& indices,
                          const UnpoolOptions& options);

    /// Finds the highest local maxima of each image. It gives their `f32` values and their
    /// `IndexKind::image` indices, both `[N, top]`, and fills the rest with -inf and -1.
    /// `options.points` must not be set.
    Result<Indexed> peaks(const Tensor& x, const PeakOptions& options);

    /// Finds peaks as `peaks` does, and also gives their positions between pixels.
    Result<Keypoints> peaks_with_points(const Tensor& x, const PeakOptions& options);

    /// Samples a 2D input into `options.size`. That resizes it, letterboxes it, or cuts out rects.
    Result<Tensor> warp(const Tensor& x, const WarpOptions& options);

    /// Scales, offsets and clamps each element, and changes its dtype. With no option it copies a
    /// view into a tensor of its own.
    Result<Tensor> convert(const Tensor& x, const ConvertOptions& options = {});
    /// Replaces each of the integer `indices` by that position of the table, with all its channels.
    /// The table is `[A]`, `[A,C]`, or any tensor with a channel axis.
    Result<Tensor> gather(const Tensor& table, const Tensor& indices,
                          const GatherOptions& options = {});
    /// Joins two to eight tensors of one dtype and layout along an axis.
    Result<Tensor> concat(const std::vector<Tensor>& tensors, const ConcatOptions& options = {});
    /// Gives several statistics from one read of `x`, as `f32`. With `S` statistics, channel `c*S +
    /// s` of the result is statistic `s` of channel `c`.
    Result<Tensor> summary(const Tensor& x, const SummaryOptions& options);

    /// Counts the elements of `x` by value, as `i32`. Channel `c*bins + b` of the result is bin `b`
    /// of channel `c`.
    Result<Tensor> histogram(const Tensor& x, const HistogramOptions& options);

    /// Finds the size, the centre and the bounding box of what is set in each channel or label of a
    /// 2D input. The result is `f32` `[N,R,7]`, and each row is count, x, y, x1, y1, x2, y2.
    Result<Tensor> locate(const Tensor& x, const LocateOptions& options = {});

    /// Keeps the best boxes by non-maximum suppression. `boxes` is `[N,A,4]` and `scores` is
    /// `[N,A,classes]`, in layout `nwc`, or the same with the channels first in `ncw`.
    ///
    /// The values are `f32` `[N,top,6+E]`, and each row is x1, y1, x2, y2, score, class and any
    /// extras. The indices, `[N,top]`, are the rows' anchors. A row with no box has a score of
    /// -inf, and a class and an anchor of -1.
    Result<Indexed> detect(const Tensor& boxes, const Tensor& scores,
                           const DetectOptions& options = {});

    /// Runs the app's own GLSL once, and gives its outputs, which have that shape. An output that
    /// names no dtype has the first input's, or else `f32`. That default is refused if it would
    /// lose values of another input.
    Result<std::vector<Tensor>> run_program(const ProgramOptions& options, const Shape& shape,
                                            const Bindings& bindings);

    /// Evaluates a GLSL expression for each texel. In it, each input's name is a `vec4`, or an
    /// `ivec4` if both that input and the result are `i32`. An axis of size 1 is broadcast.
    Result<Tensor> map(const std::vector<NamedTensor>& inputs, std::string_view expression,
                       const MapOptions& options = {});

    /// Gives the elements of `x` another shape, and keeps their order in host memory. The result
    /// shares the texture of `x` if its texels stay where they are, and is otherwise a copy.
    Result<Tensor> reshape(const Tensor& x, const Shape& shape);

    // Housekeeping.

    /// Saves the app's GL state, and restores it when the scope ends.
    Result<Scope> scope();

    /// Waits until the GPU has done everything that is queued in the context.
    Result<void> finish();
    /// Flushes, and gives a sync file that signals when all the work so far is done. The caller
    /// closes it. Where the driver has no sync files, this waits as `finish` does, and gives -1.
    Result<int> fence();
    /// Makes later work wait until that sync file has signalled. -1 counts as signalled. The caller
    /// keeps the descriptor. Where the driver has no sync files, the CPU waits instead.
    Result<void> wait_for(int sync_file);

    /// Deletes every texture and program that nothing uses.
    Result<void> trim();

    /// Checks the arithmetic that drivers get wrong, by small pools with known answers. It compiles
    /// and waits, so call it at start-up.
    Result<std::vector<Check>> self_test();

    // None of these needs the context.

    /// Describes the driver. The reference is good while the backend lives.
    const Capabilities& info() const;
    /// Says what the backend has drawn and compiled so far, and how much memory it holds.
    Counters counters() const;
    /// Lists every driver fault that the library can work around, whether it is in force or not.
    std::vector<Quirk> quirks() const;

private:
    template <class Elements>
    static constexpr DType dtype_in = dtype_of<std::ranges::range_value_t<Elements>>();

    friend struct detail::Access;
    Backend() = default;
    std::shared_ptr<detail::BackendState> state_;
};

} // namespace fragpool
