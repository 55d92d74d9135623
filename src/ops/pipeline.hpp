#pragma once

#include "core/storage.hpp"
#include "ops/backend_state.hpp"
#include "plan/planner.hpp"

namespace fragpool::ops {

/// A plan on its way to the GPU: first a storage for each slot, then textures, then draws.
///
/// It is a value. Copies share textures, so an operator changes a copy and keeps it on success.
class Pipeline {
public:
    /// Makes no GL call.
    static Result<Pipeline> create(const BackendPtr& backend, const plan::Request& request,
                                   const Shape& input, DType dtype);

    /// Reserves textures and compiles for tensors that are stored the backend's own way.
    Result<void> warm_up(const BackendPtr& backend);

    /// The bindings have passed `check_bindings`.
    Result<void> bind(const BackendPtr& backend, const Bindings& bindings);

    bool is_bound() const;
    Result<void> run(const BackendPtr& backend) const;

    const plan::Plan& plan() const { return *plan_; }
    const plan::Slot& output_slot() const;

    /// By slot.
    std::span<const Storage> storages() const { return storages_; }

    /// One for each pass, or none if a run has nothing to do.
    std::span<const gl::Draw> draws() const { return draws_; }

    /// Empty before `bind`, or if the plan has no such slot.
    Tensor tensor(plan::Slot::Role role) const;

private:
    struct Place {
        gl::TexturePtr texture;
        Tensor tensor;         ///< Empty for scratch.
        bool supplied = false; ///< An output that the caller did not bind.
    };

    void assign(plan::SlotId id, const Tensor& tensor);
    Result<void> supply(const BackendPtr& backend, plan::SlotId id, const Bindings& bindings);
    Result<void> reserve_scratch(gl::Device& device);
    std::vector<gl::TexturePtr> textures_of(std::span<const plan::SlotId> slots) const;
    bool is_stored_as_before(const plan::Pass& pass) const;
    Result<void> prepare_draws(const BackendPtr& backend, const Bindings& bindings);

    std::shared_ptr<const plan::Plan> plan_;
    // By slot.
    std::vector<Storage> storages_;
    std::vector<Place> places_;

    std::vector<gl::Draw> draws_;
    std::vector<Storage> storages_of_draws_; ///< What `draws_` were generated for.
};

} // namespace fragpool::ops
