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

/// The tensors that an operator reads and writes. The operator keeps them alive until its next
/// `setup` or `reshape`. A tensor that is written must not share a texture level with another.
struct Bindings {
    /// The tensor that is pooled.
    Tensor input{};
    /// Where the result goes. If this is left empty, the operator supplies a tensor.
    Tensor output{};
    /// Unpooling reads these. Peaks, and a pool with indices, write them here, or else supply them.
    Tensor indices{};
    /// The gradient of a pool's output, which a gradient operator reads.
    Tensor output_gradient{};
    /// Where peaks with `PeakOptions::points` write their positions. It may be left empty.
    Tensor points{};
    /// The boxes of a pool with `PoolOptions::boxes`, as `f32`. They are `[K,4]` as x1, y1, x2, y2
    /// for a batch of one, or `[K,5]` with the image's number first. Several axes may make up K.
    Tensor boxes{};
    /// The mask or the weights for `Weighting::mask` or `weights`. It has any dtype, the input's
    /// sizes, and either the input's channels or one.
    Tensor mask{};
    /// The tensors of a program or a pipeline, by name. A program's inputs may have any shapes and
    /// dtypes. An output that is left out is supplied by the operator.
    std::map<std::string, Tensor> named{};
};

/// Work that is prepared once and run for every frame. Call `reshape`, then `setup`, and then
/// `run`. An operator from a `Recorder` is ready to run at once. It takes no `reshape`, and it
/// keeps the tensors that a `setup` leaves out.
///
/// `reshape` and `setup` may be repeated. If one fails, the operator stays as it was, but for the
/// one case that `reshape` describes. A call that is out of order, or that comes after the backend
/// is gone, gives `invalid_state`. Call an operator as you would its backend, from one thread at a
/// time. It may be destroyed anywhere.
class FRAGPOOL_API Operator {
public:
    Operator(Operator&&) noexcept;
    Operator& operator=(Operator&&) noexcept;
    ~Operator();

    /// Fixes the input's shape and dtype, or for a program those of its outputs. This plans the
    /// passes, compiles them and reserves textures. It drops the bindings, so `setup` must follow.
    ///
    /// If the memory limit cannot hold both the old textures and the new, the old ones are released
    /// first. Should the driver then have no memory, the operator needs another `reshape`.
    Result<void> reshape(const Shape& shape, DType dtype);

    /// Binds tensors of the sizes and dtypes that `reshape` fixed. Their layouts may differ. This
    /// compiles only for a kind of storage that the operator has not met before. An output that the
    /// driver cannot render to is `unsupported`.
    Result<void> setup(const Bindings& bindings);

    /// Changes a uniform, or a real-valued option that the operator was made with, for all later
    /// runs. It makes no GL call, and for a uniform allocates nothing. An option takes an `int`, a
    /// `float` or an array of them; one that is refused stays as it was.
    Result<void> set(std::string_view name, const UniformValue& value);

    /// Changes an option that has any count of numbers, as `set` does. For `taps`, give the weights
    /// of all the axes, one list after the other.
    Result<void> set_list(std::string_view name, std::span<const float> numbers);

    /// Times a few plans on this device, with the bound inputs, and keeps the fastest. No tensor
    /// changes. The call compiles and waits, and starts no further plan once the budget is spent.
    ///
    /// The choice holds for every operator like this one, and with a `ProgramStore` also in later
    /// launches. If it is known already, the call returns at once.
    Result<void> tune(std::chrono::milliseconds budget);

    /// Says whether `run` could start without waiting for the compiler. It does not wait itself.
    /// Without `BackendOptions::compile_in_background`, it is true from `reshape` on.
    Result<bool> ready();

    /// Queues the draws, which overwrite the last result. Once the operator is `ready`, this does
    /// not allocate, compile or wait.
    Result<void> run();
    /// Binds these tensors by name, as `setup` does, and then runs. An app calls it for each frame.
    Result<void> run_on(const std::vector<NamedTensor>& tensors);

    /// The result's shape, which is known after `reshape`. The reference is good until the next
    /// one.
    const Shape& output_shape() const;
    /// The result's dtype, which is known after `reshape`.
    DType output_dtype() const;

    /// The result, or the first of several. It is empty before `setup`. If the operator supplies
    /// it, it holds zeros until the first run.
    Tensor output() const;
    /// The indices, after `setup`. It is empty if the operator has none.
    Tensor indices() const;
    /// The peaks' positions, after `setup`. It is empty if the operator has none.
    Tensor points() const;
    /// Gives a tensor of a program or a pipeline. For a name that the operator lacks, the tensor is
    /// false, and keeps an error that lists the names.
    Tensor named(std::string_view name) const;

    /// Describes the passes, their textures and the totals, after `reshape`. The text is for
    /// people, and its format may change.
    std::string explain() const;
    /// Gives the text of `explain`, and after it the GLSL of each pass.
    std::string explain_glsl() const;

private:
    friend struct detail::Access;
    Operator();
    std::unique_ptr<detail::OperatorState> state_;
};

} // namespace fragpool
