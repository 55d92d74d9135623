#pragma once

#include "ops/jobs/bindings.hpp"
#include "ops/jobs/scratch.hpp"
#include "ops/tensors/tensor.hpp"

#include <functional>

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
    void release_scratch() { scratch_.reset(); }

    /// The bindings have passed `check_bindings`.
    Result<void> bind(const BackendPtr& backend, std::span<const Binding> bindings);

    /// After a value of a pass's request has changed. It allocates nothing.
    void update_uniforms();
    /// Of a slot that is a crop, in its copies too. The uniforms must follow.
    void move_crop(plan::SlotId slot, const Extent& origin);

    bool is_bound() const { return is_bound_; }
    Result<bool> ready(const BackendPtr& backend);
    Result<void> run(const BackendPtr& backend);

    const plan::Plan& plan() const { return *plan_; }
    const plan::Slot& output_slot() const { return plan_->slots[plan_->outputs.front().slot]; }

    /// Empty before `bind`, or if the plan has no such port.
    Tensor tensor(std::string_view port) const;

    /// The first of its outputs.
    Tensor output() const { return tensor(plan_->outputs.front().name); }

    /// What the caller has bound to some of its plan's ports.
    std::vector<Binding> bindings_of(const plan::Ports& ports) const;
    /// Tells its plan from any other that would take another time.
    std::string outline() const;
    /// The passes, their textures, the GLSL and the totals.
    std::string explain() const;

private:
    struct Place {
        gl::Texture* scratch = nullptr;
        Tensor tensor{};       ///< Empty for scratch.
        bool supplied = false; ///< An output that the caller did not bind.
    };

    /// One draw of a pass.
    struct Step {
        std::size_t pass = 0;
        shader::Targets targets{};
        std::shared_ptr<CachedProgram> program{};
        gl::Draw draw{};
    };

    shader::Draw call_of(const Step& step) const {
        return {plan_->passes[step.pass], storages_, step.targets};
    }
    void assign(plan::SlotId id, const Tensor& tensor);
    Result<void> supply(const BackendPtr& backend, const plan::Port& output,
                        std::span<const Binding> bindings);
    Result<void> expose_outputs(const BackendPtr& backend) const;
    gl::Doubts doubts_of_inputs() const;
    /// To its outputs.
    void hand_on(const gl::Doubts& doubts) const;
    /// Whether a run need only point the output at the input's texture.
    bool only_shares() const;
    Result<void> reserve_scratch(BackendState& backend);
    std::size_t bytes_held_alone() const;

    // These are in fitting.cpp.
    Result<void> run_in_strips(const BackendState& backend, Axis a, std::int64_t count);
    /// For the outputs that it lacks, and the scratch that it cannot share. It adopts the rest.
    std::size_t bytes_wanted(BackendState& backend);
    Result<void> fit(BackendState& backend, const std::function<std::size_t()>& bytes_to_free);

    // These are in steps.cpp, and need a guard.
    void lay_out_steps(const Quirks& quirks);
    void add_textures(plan::SlotId id, std::vector<gl::Texture*>& textures) const;
    void find_textures(Step& step) const;
    Result<void> compile(BackendState& backend, Step& step) const;
    Result<void> prepare_steps(BackendState& backend);
    bool is_linking(const gl::Api& gl) const;
    Result<void> link(gl::Device& device);
    Result<void> link_unless_in_background(BackendState& backend);

    std::shared_ptr<const plan::Plan> whole_plan_;
    std::shared_ptr<plan::Plan> plan_; ///< That, or its strips.
    Life life_ = Life::once;
    // By slot.
    std::vector<Storage> storages_;
    std::vector<Place> places_;

    bool is_bound_ = false;
    bool is_linked_ = false;
    std::optional<Scratch> scratch_;
    std::vector<Step> steps_;
};

/// A job's whole life. With the tensors at hand, it need not compile for any other storage.
Result<Job> run_once(const BackendPtr& backend, plan::Plan plan, const Bindings& bindings);

} // namespace fragpool::ops
