// The two copies between host order and a tensor, whether a call, a pipeline or a mirror makes
// them.

#pragma once

#include "gl/textures/transfer.hpp"
#include "ops/tensors/overlap.hpp"
#include "plan/plan.hpp"

namespace fragpool::ops {

/// Data in host order, in rows of `length` elements that are `padding` elements apart.
struct HostData {
    gl::Pixels pixels;
    std::int64_t length = 1;
    std::int64_t padding = 0;
    std::int64_t elements = 0; ///< From the first to the last, padding included.
};

/// Host order, from memory or a buffer, straight into a tensor's texels.
struct Transfer {
    Tensor into;
    gl::Pixels pixels;
    std::int64_t texels;
    GLint row_length = 0;
    std::size_t bytes = 0; ///< That a buffer must have.

    /// Needs a guard.
    Result<void> run(const gl::Context& context) const;
};

/// Host order, which a pass has packed into a tensor, on to the app's buffer.
struct Export {
    Tensor packed;
    BufferSpan into;

    /// Makes the GL objects that a run would. Both need a guard.
    Result<void> prepare(const gl::Context& context) const;
    Result<void> run(const gl::Context& context) const;
};

struct Filling {
    Transfer transfer;
    std::optional<plan::Plan> repack{}; ///< From the transfer's tensor, if that is only a stage.
};

/// For a tensor that is not empty.
Result<Filling> prepare_filling(const BackendPtr& backend, const Tensor& tensor,
                                const HostData& source, bool must_stage);

struct Emptying {
    plan::Plan pack;
    Tensor words; ///< Its output.
};

Result<Emptying> prepare_emptying(const BackendPtr& backend, const Tensor& tensor);

} // namespace fragpool::ops
