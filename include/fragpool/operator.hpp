#pragma once

#include <fragpool/dtype.hpp>
#include <fragpool/export.hpp>
#include <fragpool/program.hpp>
#include <fragpool/result.hpp>
#include <fragpool/shape.hpp>
#include <fragpool/tensor.hpp>

#include <chrono>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace fragpool {

/// The tensors that an operator reads and writes. It keeps them alive until the next `setup` or
/// `reshape`. A tensor that is written must not share a texture level with another one here.
struct Bindings {
    Tensor input{};
    /// Where the result goes. Left empty, the operator supplies it.
    Tensor output{};
    /// Read by unpooling. Written, like `output`, by peaks and by a pool with indices.
    Tensor indices{};
    /// Read by a gradient operator.
    Tensor output_gradient{};
    /// Written, like `output`, by peaks with `PeakOptions::points`.
    Tensor points{};
    /// Read by a pool with `PoolOptions::boxes`: `f32` `[K,4]` as x1, y1, x2, y2 for a batch of
    /// one, or `[K,5]` with the image's number first. Several axes may make up K.
    Tensor boxes{};
    /// Read under `Weighting::mask` and `weights`: any dtype, with the input's sizes, and its
    /// channel count or 1.
    Tensor mask{};
    /// A program's inputs, of any shapes and dtypes, and those of its outputs that the app
    /// supplies.
    std::map<std::string, Tensor> named{};
};

/// An operator prepared once and run every frame: `reshape`, then `setup`, then `run`. One from
/// a `Recorder` is ready to run, takes no `reshape`, and keeps the tensors that a `setup` leaves
/// out.
///
/// `reshape` and `setup` may be repeated; one that fails leaves the operator as it was, with the
/// one exception that `reshape` names. A call out of order, or after the backend is gone, gives
/// `invalid_state`. Calls follow the backend's threading rule; destruction is safe anywhere.
class FRAGPOOL_API Operator {
public:
    Operator(Operator&&) noexcept;
    Operator& operator=(Operator&&) noexcept;
    ~Operator();

    /// Fixes the input's shape and dtype: plans, compiles and reserves textures. It drops the
    /// bindings, so `setup` must follow. For a program, they are those of its outputs instead.
    ///
    /// Where the memory limit cannot hold both, it releases the old textures just before it takes
    /// the new. If the driver then has no memory, the operator needs another `reshape`.
    Result<void> reshape(const Shape& shape, DType dtype);

    /// Binds tensors of the sizes and dtypes that `reshape` fixed; their layouts may differ.
    /// Compiles only for a kind of storage that it has not met. An output that the driver cannot
    /// render to is `unsupported`.
    Result<void> setup(const Bindings& bindings);

    /// Changes a uniform, or a real-valued option that the operator was made with, for all later
    /// runs. It makes no GL call, and for a uniform allocates nothing. An option takes an `int`, a
    /// `float` or an array of them; one that is refused stays as it was.
    Result<void> set(std::string_view name, const UniformValue& value);

    /// The same for an option with any count of numbers: all the weights of `taps`, end to end.
    Result<void> set_list(std::string_view name, std::span<const float> numbers);

    /// Times a few plans on this device, with the bound inputs, and keeps the fastest. No tensor
    /// changes. It compiles and waits, and starts no further plan once the budget is spent.
    ///
    /// The choice holds for every operator like this one, also in later launches that have the
    /// `ProgramStore`. Where it is known, this takes no time.
    Result<void> tune(std::chrono::milliseconds budget);

    /// Whether `run` would not have to wait for the compiler. It does not wait itself. Without
    /// `BackendOptions::compile_in_background`, it is true from `reshape` on.
    Result<bool> ready();

    /// Queues the draws and returns. It overwrites the last result, and once it is `ready` neither
    /// allocates, compiles nor waits.
    Result<void> run();
    /// `setup` with these as `Bindings::named`, and then `run`: what an app does with each frame.
    Result<void> run_on(const std::vector<NamedTensor>& tensors);

    /// Known after `reshape`. The reference is good until the next one.
    const Shape& output_shape() const;
    DType output_dtype() const;

    /// Known after `setup`, and empty before. One that the operator supplies is zeros until the
    /// first run. The other two are empty for an operator that has none.
    Tensor output() const;
    Tensor indices() const;
    Tensor points() const;
    /// One of a program's or a pipeline's tensors. `output` is its first output. For a name that it
    /// lacks, the tensor keeps an error that lists its names.
    Tensor named(std::string_view name) const;

    /// A table of the passes, and then their textures and the totals, after `reshape`. It is for
    /// people, and the format may change.
    std::string explain() const;
    /// The same, with the GLSL of each pass.
    std::string explain_glsl() const;

private:
    friend struct detail::Access;
    Operator();
    std::unique_ptr<detail::OperatorState> state_;
};

} // namespace fragpool
