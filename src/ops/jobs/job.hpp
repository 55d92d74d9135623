// Whatever draws is a job: an operator, a pipeline, a reshape or a transfer.

#pragma once

#include "ops/jobs/bindings.hpp"
#include "ops/jobs/draws.hpp"
#include "ops/jobs/explain.hpp"
#include "ops/jobs/mirrors.hpp"

#include <map>

namespace fragpool::ops {

/// A plan on its way to the GPU: first a storage for each slot, then textures, then draws.
///
/// It is a value. Copies share textures, so an operator changes a copy and keeps it on success.
class Job {
public:
    /// The outputs of one that is `repeated` can be seen before it runs, and change unseen.
    enum class Life { once, repeated };

    /// Makes no GL call.
    static Result<Job> create(const BackendState& backend, plan::Plan plan, Life life);

    /// Compiles and reserves textures for tensors that are stored the backend's own way. If only
    /// the textures of `replaced` keep it from fitting the memory limit, that is reset first.
    Result<void> warm_up(const BackendPtr& backend, std::optional<Job>& replaced);

    /// Keeps the outputs that a job of the same operator supplied.
    void keep_outputs_of(const Job& earlier);

    /// Of one that is not bound. `bind` reserves it again.
    void release_scratch() { places_.release_scratch(); }

    /// The bindings have passed `check_bindings`.
    Result<void> bind(const BackendPtr& backend, std::span<const Binding> bindings);

    /// After a setting has changed. It allocates nothing.
    void update_uniforms() { draws_.update_uniforms(places_); }
    /// Of a slot that is a crop, in its copies too. The uniforms must follow.
    void move_crop(plan::SlotId slot, const Extent& origin) { places_.move_crop(slot, origin); }

    bool is_bound() const { return is_bound_; }
    Result<bool> ready(const BackendPtr& backend);
    Result<void> run(const BackendPtr& backend);

    const plan::Plan& plan() const { return places_.plan(); }
    /// Before it followed its tensors, or was cut into strips.
    const plan::Plan& given_plan() const { return *given_plan_; }
    const plan::Slot& output_slot() const { return plan().slots[plan().outputs.front().slot]; }

    /// Empty before `bind`, or if the plan has no such port.
    Tensor tensor(std::string_view port) const;

    /// The first of its outputs.
    Tensor output() const { return tensor(plan().outputs.front().name); }

    /// What the caller has bound to some of its plan's ports.
    std::vector<Binding> bindings_of(const plan::Ports& ports) const;

    std::string explain(Listing listing) const;

private:
    Result<void> supply(const BackendPtr& backend, const plan::Port& output,
                        std::span<const Binding> bindings);
    Result<void> replan(const BackendState& backend, plan::Plan changed);
    Result<void> encode_outputs(const BackendState& backend, std::span<const Binding> bindings);
    Result<void> reach_buffers(const BackendPtr& backend);
    Result<void> prepare_draws(BackendState& backend);
    Result<void> link(BackendState& backend);
    Result<void> expose_outputs(const BackendPtr& backend) const;
    gl::Doubts doubts_of_inputs() const;
    /// Whether a run need only point the output at the input's texture.
    bool only_shares() const;

    std::shared_ptr<const plan::Plan> given_plan_;
    std::shared_ptr<const plan::Plan> whole_plan_; ///< With the passes that its tensors call for.
    std::map<std::size_t, Storage> encoded_;       ///< By output.
    Life life_ = Life::once;
    Places places_;
    Mirrors mirrors_;
    Draws draws_;
    bool is_bound_ = false;
};

/// A job's whole life. With the tensors at hand, it need not compile for any other storage.
Result<Job> run_once(const BackendPtr& backend, plan::Plan plan, const Bindings& bindings);

} // namespace fragpool::ops
