#pragma once

#include "ops/state.hpp"
#include "plan/planner.hpp"

namespace fragpool::ops {

/// A plan on its way to the GPU: first a storage for each slot, then textures, then draws.
///
/// It is a value. Copies share textures, so an operator changes a copy and keeps it on success.
class Pipeline {
public:
    /// Makes no GL call.
    static Result<Pipeline> plan(const BackendPtr& backend, const plan::Request& request,
                                 const Shape& input, DType dtype);

    /// Reserves textures and compiles for tensors that are stored the backend's own way.
    Result<void> warm_up(const BackendPtr& backend);

    /// Makes no GL call.
    Result<void> check(const BackendPtr& backend, const Bindings& bindings) const;

    /// The bindings have passed `check`.
    Result<void> bind(const BackendPtr& backend, const Bindings& bindings);

    bool is_bound() const { return bound_; }
    Result<void> run(const BackendPtr& backend) const;

    const plan::Slot& slot(plan::Slot::Role role) const;

    /// Empty before `bind`, or if the plan has no such slot.
    Tensor tensor(plan::Slot::Role role) const;

    std::string explain(const gl::Device& device) const;

private:
    Result<void> reserve_scratch(gl::Device& device);
    Result<void> reserve_output(const BackendPtr& backend, plan::SlotId id);
    Result<void> prepare_draws(gl::Device& device);
    void assign(plan::SlotId id, const Tensor& tensor);
    std::vector<gl::TexturePtr> textures_of(const std::vector<plan::SlotId>& slots) const;

    /// Whether a run has nothing to do.
    bool is_idle() const;

    std::shared_ptr<const plan::Plan> plan_;
    // By slot.
    std::vector<Storage> storages_;
    std::vector<gl::TexturePtr> textures_;
    std::vector<Tensor> tensors_;
    std::vector<Tensor> reserved_; ///< Outputs for when the caller binds none.

    std::vector<gl::Draw> draws_;
    bool bound_ = false;
    bool output_given_ = false;
};

} // namespace fragpool::ops
