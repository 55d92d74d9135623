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

/// Lets many calls share one save and restore of the app's GL state. Scopes nest, and may end
/// in any order.
///
/// While it lives, the GL state is the backend's: the app must not change it, draw with it, or
/// switch contexts. It ends with its backend at the latest. Destroyed on another thread than the
/// one that began it, it touches no GL, and so puts nothing back.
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

/// One GL context's programs and textures, and the operators that run there.
///
/// A backend, its operators and its readbacks serve one thread at a time; separate backends are
/// independent. Every call leaves GL state as it found it, and only queues work unless it says that
/// it waits. Arguments are not kept, unless it says so.
///
/// Besides refusing its arguments, a call that reaches GL may give `wrong_context`, `host_state`,
/// `out_of_memory`, `compile_failed` or `context_lost`. After any error but the last the backend
/// stays usable. One that was moved from gives `invalid_state`.
class FRAGPOOL_API Backend {
public:
    /// Makes a private EGL context, on a hardware GPU if there is one. Each call makes it current
    /// and then puts back the context that was. Gives `no_driver` if none can be made.
    static Result<Backend> headless(const BackendOptions& options = {});

    /// Works in the context that is current now, which must be current for every later call. It is
    /// an EGL context, unless `BackendOptions::is_current` is set.
    ///
    /// Destroy the backend while it is current, too: otherwise the backend touches nothing, and
    /// its GL objects last as long as the context. Gives `wrong_context` if none is current, and
    /// `unsupported` if it is not OpenGL ES 3.0 or later.
    static Result<Backend> attach(const BackendOptions& options = {});

    Backend(Backend&&) noexcept = default;
    Backend& operator=(Backend&&) noexcept = default;
    ~Backend() = default;

    // Tensors in. Host data is dense, in the shape's axis order, and is copied before the return.

    /// Zeros.
    Result<Tensor> allocate(const Shape& shape, DType dtype);

    Result<Tensor> upload(const Shape& shape, DType dtype, std::span<const std::byte> data);

    template <std::ranges::contiguous_range Elements>
    Result<Tensor> upload(const Shape& shape, const Elements& elements) {
        return upload(shape, dtype_in<Elements>, std::as_bytes(std::span(elements)));
    }

    /// Overwrites a tensor in place, so operators that are bound to it need no new `setup`.
    /// Its views, the reshapes that share its texture, and a borrowed texture change with it.
    Result<void> refill(const Tensor& tensor, DType dtype, std::span<const std::byte> data);

    template <std::ranges::contiguous_range Elements>
    Result<void> refill(const Tensor& tensor, const Elements& elements) {
        return refill(tensor, dtype_in<Elements>, std::as_bytes(std::span(elements)));
    }

    /// Copies from the app's buffer object, on the GPU. It is unmapped, or mapped persistently.
    Result<Tensor> upload(const Shape& shape, DType dtype, const Buffer& buffer);
    Result<void> refill(const Tensor& tensor, const Buffer& buffer);

    /// The same four, from padded rows.
    Result<Tensor> upload(const Shape& shape, DType dtype, std::span<const std::byte> data,
                          RowStride stride);
    Result<Tensor> upload(const Shape& shape, DType dtype, const Buffer& buffer, RowStride stride);
    Result<void> refill(const Tensor& tensor, DType dtype, std::span<const std::byte> data,
                        RowStride stride);
    Result<void> refill(const Tensor& tensor, const Buffer& buffer, RowStride stride);

    /// A camera's planes as `u8` `[height, width, 3]` RGB, which is a YUV view of three textures.
    Result<Tensor> upload(const YuvImage& image, const YuvOptions& options = {});
    /// For a tensor from that call, and an image of the same size and pixel stride.
    Result<void> refill(const Tensor& tensor, const YuvImage& image);

    /// Wraps the app's texture as `[height, width, channels of the format]`, with no copy.
    ///
    /// The app keeps the texture alive and unresized for as long as it uses the tensor, or a view
    /// or reshape of it. The backend never deletes it.
    /// Packed and compressed formats are `unsupported`, and so is sRGB where the driver cannot skip
    /// decoding it.
    Result<Tensor> borrow(const Texture& texture);

    /// The same for a packed tensor: the texture is `W * ceil(C/4)` wide and `N*D*H` high.
    Result<Tensor> borrow(const Texture& texture, const Shape& shape);

    /// The same for a runtime's tensor, which starts at the origin of a 2D, array or 3D texture.
    /// `packing` names the order of its texels, as "s,h,wn" does: `s` is the group of four
    /// channels, commas part the layers, the rows and the columns, and a part's last letter runs
    /// fastest.
    Result<Tensor> borrow(const Texture& texture, const Shape& shape, std::string_view packing);

    /// The same for a buffer, whose packing has one part, such as "shwn". With none it is dense, in
    /// host order. The buffer must not be mapped during a call, unless it is mapped persistently.
    /// Where a pass cannot use it as a storage buffer, as on ES 3.0, it is copied on the GPU.
    Result<Tensor> borrow(const Buffer& buffer, const Shape& shape, DType dtype,
                          std::string_view packing = {});

    /// The same for one mip level of an immutable texture. An operator may read one level of a
    /// texture and write another.
    Result<Tensor> borrow_level(const Texture& texture, int level);

    /// The same for a camera or video frame. It can only be read, and is `unsupported` without
    /// `Capabilities::external_textures`.
    Result<Tensor> borrow_external(const ExternalTexture& texture);
    /// Imports a picture, with no copy, as R, G, B and A whatever its order in memory. Borrow each
    /// buffer of a ring once. The tensor keeps the memory, so the caller may close the descriptors.
    ///
    /// It is `unsupported` without `Capabilities::dma_buf`, and where the driver refuses a plane.
    Result<Tensor> borrow_dma_buf(const DmaBuf& buffer);
    /// The same for elements in host order, as an NPU has them. A row is as for `RowStride`, and
    /// with a stride of 0 the rows have no padding.
    Result<Tensor> borrow_dma_buf(const DmaBuf::Plane& plane, const Shape& shape, DType dtype);

    // Tensors out.

    /// Waits for the GPU. `out` must be exactly `tensor.bytes()` long.
    Result<void> download(const Tensor& tensor, std::span<std::byte> out);

    /// Waits too. `T` must be the tensor's element type.
    template <class T>
    Result<std::vector<T>> download(const Tensor& tensor) {
        const auto readback = download_async(tensor);
        if (!readback) {
            return readback.error();
        }
        return readback->template read<T>();
    }

    /// Copies into such a buffer object, on the GPU, and does not wait. The buffer's
    /// other bytes stay as they are.
    Result<void> download(const Tensor& tensor, const Buffer& buffer);

    /// Queues a copy. The tensor may be overwritten or released straight afterwards.
    Result<Readback> download_async(const Tensor& tensor);

    /// The same for several, behind one fence. `Readback::read` takes a tensor's place in the list.
    Result<Readback> download_async(const std::vector<Tensor>& tensors);

    /// Until the recorder is finished or destroyed, one-shot operators, reshapes and copies from or
    /// to a buffer are recorded, and their results have no elements yet. A download to host memory,
    /// a refill from there, and an operator's `setup` or `run` are then `invalid_state`.
    Result<Recorder> record();

    // Prepared operators. Creation checks and copies the options, and makes no GL call.

    Result<Operator> create_pool(Reduction reduction, const PoolOptions& options);
    /// The gradient of `avg`, `max` or `min` with respect to its input.
    Result<Operator> create_gradient(Reduction reduction, const PoolOptions& options);
    Result<Operator> create_unpool(const UnpoolOptions& options);
    Result<Operator> create_peaks(const PeakOptions& options);
    Result<Operator> create_program(const ProgramOptions& options);

    // One-shot operators: create, reshape, setup and run in one call, which compiles the first
    // time. Results are new tensors. An input of another backend gives `wrong_backend`.

    /// An identity draws nothing until it or `x` is written. `options.indices` must be unset.
    Result<Tensor> pool(Reduction reduction, const Tensor& x, const PoolOptions& options);

    Result<Tensor> avg_pool(const Tensor& x, const PoolOptions& options) {
        return pool(Reduction::avg, x, options);
    }
    Result<Tensor> max_pool(const Tensor& x, const PoolOptions& options) {
        return pool(Reduction::max, x, options);
    }
    Result<Tensor> min_pool(const Tensor& x, const PoolOptions& options) {
        return pool(Reduction::min, x, options);
    }

    /// For `max` and `min`. `options.indices` defaults to `IndexKind::plane`.
    Result<Indexed> pool_with_indices(Reduction reduction, const Tensor& x,
                                      const PoolOptions& options);

    /// For a pool with more tensors than its input. `options.boxes` defaults to what is bound, a
    /// bound mask is a `Weighting::mask` unless they say `weights`, and the indices are empty
    /// unless `options.indices` is set.
    Result<Indexed> pool_with(Reduction reduction, const Bindings& bindings,
                              const PoolOptions& options);

    /// `dy` is the gradient of the pool's output. The result has the shape of `x`.
    Result<Tensor> gradient(Reduction reduction, const Tensor& x, const Tensor& dy,
                            const PoolOptions& options);

    /// Zeros of `options.size`, with each value at its `i32` index.
    Result<Tensor> unpool(const Tensor& values, const Tensor& indices,
                          const UnpoolOptions& options);

    /// `f32` values and `IndexKind::image` indices, both `[N, top]`, filled with -inf and -1.
    /// `options.points` must be unset.
    Result<Indexed> peaks(const Tensor& x, const PeakOptions& options);

    /// The same with `options.points`.
    Result<Keypoints> peaks_with_points(const Tensor& x, const PeakOptions& options);

    /// Samples a 2D input into `options.size`: resized, letterboxed, or cut out by rects.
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
    /// Several statistics from one read, as `f32`. Channel `c*S + s` is number `s` of `S` for
    /// channel `c`.
    Result<Tensor> summary(const Tensor& x, const SummaryOptions& options);

    /// Counts as `i32`. Channel `c*bins + b` is bin `b` of channel `c`.
    Result<Tensor> histogram(const Tensor& x, const HistogramOptions& options);

    /// `f32` `[N,R,7]` as count, x, y, x1, y1, x2, y2, for each channel or label of a 2D input.
    Result<Tensor> locate(const Tensor& x, const LocateOptions& options = {});

    /// From boxes `[N,A,4]` and scores `[N,A,classes]`, in layout `nwc` or `ncw`, to `f32`
    /// `[N,top,6+E]` as x1, y1, x2, y2, score, class and any extras, and their anchors `[N,top]`.
    /// The rest is filled with a score of -inf, and -1.
    Result<Indexed> detect(const Tensor& boxes, const Tensor& scores,
                           const DetectOptions& options = {});

    /// The outputs have that shape, and by default the first input's dtype, or else `f32`. That
    /// default is refused if it would lose values of another input.
    Result<std::vector<Tensor>> run_program(const ProgramOptions& options, const Shape& shape,
                                            const Bindings& bindings);

    /// A GLSL expression for each texel, in which each input's name is a `vec4`, or an `ivec4` if
    /// it and the result are both `i32`. An axis of size 1 is broadcast.
    Result<Tensor> map(const std::vector<NamedTensor>& inputs, std::string_view expression,
                       const MapOptions& options = {});

    /// The same elements in the same host order. Shares `x`'s texture if the packing is the same.
    Result<Tensor> reshape(const Tensor& x, const Shape& shape);

    // Housekeeping.

    /// Saves the app's GL state, until the scope ends.
    Result<Scope> scope();

    /// Waits until the GPU has done everything queued in the context.
    Result<void> finish();
    /// Flushes, and gives a sync file that signals when all the work so far is done. The caller
    /// closes it. Where the driver has no sync files, this waits as `finish` does, and gives -1.
    Result<int> fence();
    /// Later work starts once that sync file has signalled, and -1 has already. The caller keeps
    /// the descriptor. Where the driver has no sync files, the CPU waits.
    Result<void> wait_for(int sync_file);

    /// Deletes every texture and program that nothing uses.
    Result<void> trim();

    /// Runs small pools with known answers through the arithmetic that drivers get wrong.
    /// It compiles and waits, so call it at start-up.
    Result<std::vector<Check>> self_test();

    // None of these needs the context.

    /// The reference is good while the backend lives.
    const Capabilities& info() const;
    Counters counters() const;
    /// Every quirk that the library knows, in force or not.
    std::vector<Quirk> quirks() const;

private:
    template <class Elements>
    static constexpr DType dtype_in = dtype_of<std::ranges::range_value_t<Elements>>();

    friend struct detail::Access;
    Backend() = default;
    std::shared_ptr<detail::BackendState> state_;
};

} // namespace fragpool
