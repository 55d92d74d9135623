#pragma once

#include "ops/bindings.hpp"
#include "ops/scratch.hpp"
#include "ops/step.hpp"
#include "plan/planner.hpp"

namespace fragpool::ops {

/// A plan on its way to the GPU: first a storage for each slot, then textures, then draws.
///
/// It is a value. Copies share textures, so an operator changes a copy and keeps it on success.
class Job {
public:
    /// Makes no GL call.
    static Result<Job> create(const BackendState& backend, const plan::Request& request,
                              const Shape& input, DType dtype);

    /// Compiles and reserves textures for tensors that are stored the backend's own way. If only
    /// the textures of `replaced` keep it from fitting the memory limit, that is reset first.
    Result<void> warm_up(const BackendPtr& backend, std::optional<Job>& replaced);

    /// The bindings have passed `check_bindings`.
    Result<void> bind(const BackendPtr& backend, std::span<const Binding> bindings);

    /// In place of `bind` and `run`, for an identity whose input can share its texture.
    void share_input(const BackendPtr& backend, const Tensor& input);

    /// For a job that will run again, and write its outputs unseen.
    Result<void> expose_outputs(const BackendPtr& backend) const;

    /// Gives the draws the values of a program's uniforms, and refuses one that has none.
    Result<void> set_uniforms(const plan::Request& request);

    bool is_bound() const { return is_bound_; }
    Result<void> run(const BackendPtr& backend);

    const plan::Plan& plan() const { return *plan_; }
    const plan::Slot& output_slot() const { return plan_->slots[plan_->outputs.front().slot]; }

    /// Empty before `bind`, or if the plan has no such port.
    Tensor tensor(std::string_view port) const;

    /// The first of its outputs.
    Tensor output() const { return tensor(plan_->outputs.front().name); }

    /// The passes, their textures and their GLSL. `asked` is the dispatch that the app asked for.
    std::string explain(Dispatch asked) const;

private:
    struct Place {
        gl::Texture* scratch = nullptr;
        Tensor tensor{};       ///< Empty for scratch.
        bool supplied = false; ///< An output that the caller did not bind.
    };

    void assign(plan::SlotId id, const Tensor& tensor);
    Result<void> supply(const BackendPtr& backend, const plan::Port& output,
                        std::span<const Binding> bindings);
    Result<void> reserve_scratch(BackendState& backend);
    std::size_t bytes_wanted(BackendState& backend);
    std::size_t bytes_held_alone() const;
    /// Whether a run need only point the output at the input's texture.
    bool only_shares() const;
    void find_textures(Step& step, shader::Targets targets) const;
    Result<void> prepare_steps(const BackendPtr& backend, std::span<const Binding> bindings);

    std::shared_ptr<const plan::Plan> plan_;
    // By slot.
    std::vector<Storage> storages_;
    std::vector<Place> places_;

    bool is_prepared_ = false; ///< Its outputs can be seen before it runs, and it runs again.
    bool is_bound_ = false;
    Scratch scratch_;
    /// One for each pass or more, or none if a run has nothing to do.
    std::vector<Step> steps_;
};

} // namespace fragpool::ops
