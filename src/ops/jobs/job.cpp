#include "ops/jobs/job.hpp"

#include "core/error.hpp"
#include "gl/textures/framebuffer.hpp"
#include "plan/rewrite/dispatch.hpp"

namespace fragpool::ops {

Result<Job> Job::create(const BackendState& backend, plan::Plan plan, Life life) {
    Job job;
    job.life_ = life;
    choose_dispatches(plan);
    job.whole_plan_ = std::make_shared<plan::Plan>(std::move(plan));
    TRY(job.run_in_strips(backend, axis::n, job.whole_plan_->batches));
    return job;
}

Result<void> Job::warm_up(const BackendPtr& backend, std::optional<Job>& replaced) {
    const auto guard = TRY(enter(backend));
    TRY(fit(*backend, [&] { return replaced ? replaced->bytes_held_alone() : 0; }));
    lay_out_steps(backend->device->quirks());
    for (auto& step : steps_) {
        TRY(compile(*backend, step));
    }
    TRY(link_unless_in_background(*backend));
    if (!backend->device->textures().check_room(bytes_wanted(*backend), 0, "")) {
        replaced.reset();
    }
    for (const auto& output : plan_->outputs) {
        TRY(supply(backend, output, {}));
    }
    TRY(reserve_scratch(*backend));
    return prepare_steps(*backend);
}

std::size_t Job::bytes_held_alone() const {
    auto bytes = scratch_ ? scratch_->bytes_held_alone() : 0;
    for (const auto& place : places_) {
        const auto& state = Access::state(place.tensor);
        if (state.use_count() == 1 && state->contents.use_count() == 1 &&
            state->contents->texture.use_count() == 1 && state->texture()->owned) {
            bytes += state->texture()->spec.bytes();
        }
    }
    return bytes;
}

void Job::keep_outputs_of(const Job& earlier) {
    for (const auto& [name, slot] : plan_->outputs) {
        if (const auto& place = earlier.places_[*earlier.plan_->slot_of(name)]; place.supplied) {
            places_[slot] = place;
        }
    }
}

Result<void> Job::bind(const BackendPtr& backend, std::span<const Binding> bindings) {
    const auto guard = TRY(enter(backend));
    is_bound_ = true;
    for (const auto& [port, tensor] : bindings) {
        assign(*plan_->slot_of(port), tensor);
    }
    for (const auto& output : plan_->outputs) {
        if (const auto* tensor = bound_to(bindings, output.name)) {
            TRY(unshare(backend, *Access::state(*tensor)));
        } else {
            TRY(supply(backend, output, bindings));
        }
    }
    if (life_ == Life::once && only_shares()) {
        return {};
    }
    if (!scratch_) {
        TRY(fit(*backend, [] { return 0; }));
        TRY(reserve_scratch(*backend));
    }
    TRY(prepare_steps(*backend));
    return expose_outputs(backend);
}

void Job::assign(plan::SlotId id, const Tensor& tensor) {
    storages_[id] = Access::state(tensor)->storage;
    places_[id] = {.tensor = tensor};
}

/// Gives an unbound output a tensor: the one it had, unless that has been fed back.
Result<void> Job::supply(const BackendPtr& backend, const plan::Port& output,
                         std::span<const Binding> bindings) {
    auto& place = places_[output.slot];
    const auto feeds_back = [&](const Binding& binding) {
        return overlap_of(binding.tensor, place.tensor) != Overlap::none;
    };
    if (place.supplied && none_of(bindings, feeds_back)) {
        return {};
    }
    const auto& slot = plan_->slots[output.slot];
    const auto* input = plan_->kind == plan::Kind::identity && life_ == Life::once
                            ? Access::state(tensor(port::input)).get()
                            : nullptr;
    if (input != nullptr && can_share_texture(*input)) {
        assign(output.slot,
               make_tensor(backend, slot.shape, input->storage, {input->contents->texture}));
    } else {
        const auto made =
            TRY(allocate_tensor(backend, slot.shape, slot.dtype,
                                life_ == Life::once ? Filled::anything : Filled::zeros));
        assign(output.slot, made);
    }
    place.supplied = true;
    return {};
}

Result<void> Job::expose_outputs(const BackendPtr& backend) const {
    for (const auto& output : plan_->outputs) {
        if (life_ == Life::repeated && !only_shares()) {
            TRY(expose(backend, *Access::state(places_[output.slot].tensor)));
        }
    }
    return {};
}

bool Job::only_shares() const {
    const auto& output = places_[plan_->outputs.front().slot];
    return plan_->kind == plan::Kind::identity && output.supplied &&
           can_share_texture(*Access::state(output.tensor)) &&
           can_share_texture(*Access::state(tensor(port::input)));
}

Result<void> Job::reserve_scratch(BackendState& backend) {
    const auto wanted = plan::share_scratch(*plan_, storages_);
    auto& scratch = scratch_ ? *scratch_ : scratch_.emplace();
    TRY(scratch.complete(backend, wanted));
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        for (const auto id : wanted[i].slots) {
            places_[id].scratch = scratch[i];
        }
    }
    return {};
}

Result<void> Job::run(const BackendPtr& backend) {
    const auto guard = TRY(enter(backend));
    auto doubts = doubts_of_inputs();
    if (only_shares()) {
        Access::state(output())->contents->texture =
            Access::state(tensor(port::input))->contents->texture;
        hand_on(doubts);
        return {};
    }
    if (plan_->kind == plan::Kind::identity && places_[plan_->outputs.front().slot].supplied) {
        // It may have shared until now.
        TRY(expose_outputs(backend));
        TRY(gl::make_renderable(backend->device->context(), *Access::state(output())->texture()));
    }
    TRY(is_linked_ ? Result<void>() : link(*backend->device));
    const gl::DebugGroup group(backend->device->gl(), plan_->name);
    for (auto& step : steps_) {
        find_textures(step); // A tensor that shared its texture has another once it is written.
        TRY(backend->device->run(step.draw, doubts));
    }
    hand_on(doubts);
    return {};
}

gl::Doubts Job::doubts_of_inputs() const {
    gl::Doubts doubts;
    for (const auto& input : plan_->inputs) {
        const auto& state = *Access::state(places_[input.slot].tensor);
        doubts.add(state.contents->doubts);
        for (const auto& plane : state.planes()) {
            doubts.add(Access::state(plane)->contents->doubts);
        }
    }
    return doubts;
}

void Job::hand_on(const gl::Doubts& doubts) const {
    for (const auto& output : plan_->outputs) {
        Access::state(places_[output.slot].tensor)->note_write(doubts);
    }
}

Tensor Job::tensor(std::string_view port) const {
    const auto id = plan_->slot_of(port);
    return id && is_bound() ? places_[*id].tensor : Tensor{};
}

std::vector<Binding> Job::bindings_of(const plan::Ports& ports) const {
    std::vector<Binding> bindings;
    for (const auto& [name, slot] : ports) {
        if (!places_[slot].supplied) {
            bindings.push_back({name, places_[slot].tensor});
        }
    }
    return bindings;
}

Result<Job> run_once(const BackendPtr& backend, plan::Plan plan, const Bindings& bindings) {
    auto job = TRY(Job::create(*backend, std::move(plan), Job::Life::once));
    const auto named = by_port(bindings);
    TRY(check_bindings(backend, job.plan(), named));
    const auto guard = TRY(enter(backend));
    TRY(job.bind(backend, named));
    TRY(job.run(backend));
    return job;
}

} // namespace fragpool::ops
