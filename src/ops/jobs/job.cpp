// The life of a job: its outputs are supplied, its places fitted, its draws prepared, and then it
// runs.

#include "ops/jobs/job.hpp"

#include "core/error.hpp"
#include "gl/textures/framebuffer.hpp"
#include "ops/jobs/copy_on_write.hpp"
#include "ops/jobs/fitting.hpp"
#include "ops/tensors/overlap.hpp"
#include "plan/rewrite/rewrites.hpp"

namespace fragpool::ops {

Result<Job> Job::create(const BackendState& backend, plan::Plan plan, Life life) {
    Job job;
    job.life_ = life;
    choose_dispatches(plan);
    TRY(job.places_.lay_out(backend, plan, axis::n, plan.batches));
    job.given_plan_ = job.whole_plan_ = std::make_shared<plan::Plan>(std::move(plan));
    return job;
}

Result<void> Job::warm_up(const BackendPtr& backend, std::optional<Job>& replaced) {
    const auto guard = TRY(enter(backend));
    TRY(fit(*backend, *whole_plan_, places_, replaced ? &replaced->places_ : nullptr));
    // A program that does not compile must fail the call while the old job is still whole.
    TRY(draws_.compile(*backend, places_));
    TRY(link(*backend));
    if (!backend->device->textures().check_room(places_.bytes_wanted(*backend), 0, "")) {
        replaced.reset();
    }
    for (const auto& output : plan().outputs) {
        TRY(supply(backend, output, {}));
    }
    TRY(places_.reserve_scratch(*backend));
    return prepare_draws(*backend);
}

void Job::keep_outputs_of(const Job& earlier) {
    for (const auto& [name, slot] : plan().outputs) {
        if (const auto theirs = *earlier.plan().slot_of(name);
            earlier.places_.is_supplied(theirs)) {
            places_.assign(slot, earlier.places_.tensor(theirs), true);
        }
    }
}

Result<void> Job::bind(const BackendPtr& backend, std::span<const Binding> bindings) {
    const auto guard = TRY(enter(backend));
    is_bound_ = true;
    TRY(encode_outputs(*backend, bindings));
    for (const auto& [port, tensor] : bindings) {
        places_.assign(*plan().slot_of(port), tensor, false);
    }
    for (const auto& output : plan().outputs) {
        const auto* tensor = bound_to(bindings, output.name);
        TRY(tensor != nullptr ? unshare(backend, state_of(*tensor))
                              : supply(backend, output, bindings));
    }
    if (life_ == Life::once && only_shares()) {
        return {};
    }
    TRY(reach_buffers(backend));
    if (!places_.has_scratch()) {
        draws_ = {};
        TRY(fit(*backend, *whole_plan_, places_));
        TRY(places_.reserve_scratch(*backend));
    }
    TRY(prepare_draws(*backend));
    return expose_outputs(backend);
}

/// Gives an unbound output a tensor: the one it had, unless that has been fed back.
Result<void> Job::supply(const BackendPtr& backend, const plan::Port& output,
                         std::span<const Binding> bindings) {
    const auto feeds_back = [&](const Binding& binding) {
        return overlap_of(binding.tensor, places_.tensor(output.slot)) != Overlap::none;
    };
    if (places_.is_supplied(output.slot) && none_of(bindings, feeds_back)) {
        return {};
    }
    const auto& slot = plan().slots[output.slot];
    const auto* input = plan().kind == plan::Kind::identity && life_ == Life::once
                            ? &state_of(tensor(port::input))
                            : nullptr;
    const auto made =
        TRY(input != nullptr && input->can_share()
                ? Result<Tensor>(make_tensor(backend, slot.shape, input->storage, input->texture()))
                : allocate_tensor(backend, slot.shape, slot.dtype,
                                  life_ == Life::once ? Filled::anything : Filled::zeros));
    places_.assign(output.slot, made, true);
    return {};
}

/// The ports keep their tensors, and crops their places.
Result<void> Job::replan(const BackendState& backend, plan::Plan changed) {
    for (plan::SlotId slot = 0; slot < given_plan_->slots.size(); ++slot) {
        changed.slots[slot].part = plan().slots[slot].part;
    }
    Places places;
    TRY(places.lay_out(backend, changed, axis::n, changed.batches));
    for (const auto* ports : {&changed.inputs, &changed.outputs}) {
        for (const auto& [name, slot] : *ports) {
            if (const auto before = *plan().slot_of(name); places_.tensor(before)) {
                places.assign(slot, places_.tensor(before), places_.is_supplied(before));
            }
        }
    }
    places_ = std::move(places);
    whole_plan_ = std::make_shared<plan::Plan>(std::move(changed));
    draws_ = {};
    return {};
}

/// Follows the outputs that are bound to views with planes. The next buffer of a ring changes
/// nothing.
Result<void> Job::encode_outputs(const BackendState& backend, std::span<const Binding> bindings) {
    std::map<std::size_t, Storage> encoded;
    for (std::size_t i = 0; i < plan().outputs.size(); ++i) {
        const auto* tensor = bound_to(bindings, plan().outputs[i].name);
        if (tensor != nullptr && state_of(*tensor).storage.structure.has_planes() &&
            tensor->bytes() > 0) {
            encoded[i] = state_of(*tensor).storage;
        }
    }
    if (encoded == encoded_) {
        return {};
    }
    auto changed = *given_plan_;
    for (const auto& [output, storage] : encoded) {
        encode_output(changed, output, storage);
    }
    encoded_ = std::move(encoded);
    return replan(backend, std::move(changed));
}

/// Mirrors those that need it. Two parts of a buffer may then lie in one texture.
Result<void> Job::reach_buffers(const BackendPtr& backend) {
    TRY(mirrors_.cover(backend, places_));
    if (mirrors_.empty() && plan().kind != plan::Kind::pipeline) {
        return {};
    }
    auto detoured = without_feedback(*whole_plan_, [&](plan::SlotId read, plan::SlotId written) {
        const auto& target = places_.shown(written);
        return places_.shown(read) && target && !state_of(target).storage.structure.is_buffer() &&
               overlap_of(places_.shown(read), target) == Overlap::same_level;
    });
    if (!detoured) {
        return {};
    }
    TRY(replan(*backend, std::move(*detoured)));
    return reach_buffers(backend);
}

Result<void> Job::prepare_draws(BackendState& backend) {
    if (!places_.place_parts()) {
        return fail(ErrorCode::unsupported,
                    "a tensor that was reshaped in place is now stored in another way, such as a "
                    "crop: record the calls again with it");
    }
    TRY(draws_.prepare(backend, places_, life_ == Life::repeated));
    return link(backend);
}

Result<void> Job::link(BackendState& backend) {
    return draws_.link(*backend.device, !backend.compiles_in_background || life_ == Life::once);
}

Result<bool> Job::ready(const BackendPtr& backend) {
    if (!draws_.is_linked()) {
        const auto guard = TRY(enter(backend));
        TRY(link(*backend));
    }
    return draws_.is_linked();
}

Result<void> Job::expose_outputs(const BackendPtr& backend) const {
    for (const auto& output : plan().outputs) {
        if (life_ == Life::repeated && !only_shares()) {
            TRY(expose(backend, state_of(places_.tensor(output.slot))));
        }
    }
    return {};
}

bool Job::only_shares() const {
    const auto output = plan().outputs.front().slot;
    return plan().kind == plan::Kind::identity && places_.is_supplied(output) &&
           state_of(places_.tensor(output)).can_share() &&
           state_of(tensor(port::input)).can_share();
}

Result<void> Job::run(const BackendPtr& backend) {
    const auto guard = TRY(enter(backend));
    auto doubts = doubts_of_inputs();
    if (only_shares()) {
        state_of(output()).contents().hold(state_of(tensor(port::input)).texture());
    } else {
        if (plan().kind == plan::Kind::identity &&
            places_.is_supplied(plan().outputs.front().slot)) {
            // It may have shared until now.
            TRY(expose_outputs(backend));
            TRY(gl::make_renderable(backend->device->context(), *state_of(output()).texture()));
        }
        TRY(mirrors_.copy_in(backend));
        TRY(draws_.run(*backend->device, places_, doubts));
        TRY(mirrors_.copy_out(backend));
    }
    for (const auto& output : plan().outputs) {
        state_of(places_.tensor(output.slot)).note_write(doubts);
    }
    return {};
}

gl::Doubts Job::doubts_of_inputs() const {
    gl::Doubts doubts;
    for (const auto& input : plan().inputs) {
        const auto& state = state_of(places_.tensor(input.slot));
        doubts.add(state.contents().doubts);
        for (const auto& plane : state.planes()) {
            doubts.add(state_of(plane).contents().doubts);
        }
    }
    return doubts;
}

Tensor Job::tensor(std::string_view port) const {
    const auto slot = plan().slot_of(port);
    return slot && is_bound() ? places_.tensor(*slot) : Tensor{};
}

std::vector<Binding> Job::bindings_of(const plan::Ports& ports) const {
    std::vector<Binding> bindings;
    for (const auto& [name, slot] : ports) {
        if (!places_.is_supplied(slot)) {
            bindings.push_back({name, places_.tensor(slot)});
        }
    }
    return bindings;
}

std::string Job::explain(Listing listing) const {
    const bool shares = is_bound_ ? only_shares() : plan().kind == plan::Kind::identity;
    return ops::explain(places_, shares ? std::span<const Draws::Item>() : draws_.items(), mirrors_,
                        listing);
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
