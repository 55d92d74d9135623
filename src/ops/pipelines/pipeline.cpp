// What a pipeline does at each `setup`, `set` and `run`.

#include "ops/pipelines/pipeline.hpp"

#include "core/error.hpp"
#include "ops/jobs/tuning.hpp"
#include "ops/tensors/overlap.hpp"
#include "plan/operators/host_order.hpp"
#include "plan/rewrite/rewrites.hpp"

#include <cmath>

namespace fragpool::ops {

Result<void> Pipeline::reshape(const BackendPtr& /*backend*/, const TensorType& /*input*/) {
    return fail(ErrorCode::invalid_state,
                "a pipeline keeps the shapes that it was recorded with: record it again");
}

Result<std::vector<NamedTensor>> Pipeline::rebound(const Bindings& bindings) const {
    for (const auto& [name, tensor] : bindings.named) {
        if (!tensor && find(frame.inputs, name)) {
            return invalid("{} is an empty handle: leave it out to keep the tensor that is bound",
                           name);
        }
    }
    auto next = bound;
    for (const auto& given : by_port(bindings)) {
        auto* place = first_of(next, [&](const NamedTensor& it) { return it.name == given.port; });
        if (place == nullptr) {
            return invalid("{} is bound, but the pipeline has no such input or output", given.port);
        }
        for (const auto& carry : carries) {
            if (Access::state(carry.into) == Access::state(place->tensor)) {
                return invalid("{} is carried, so it cannot be bound: refill it", given.port);
            }
            if (find(frame.outputs, given.port) &&
                overlap_of(given.tensor, carry.into) != Overlap::none) {
                return invalid(
                    "{} and a carry's {} are the same texture, which the carry would overwrite",
                    given.port, spell("into"));
            }
        }
        place->tensor = given.tensor;
    }
    return next;
}

Result<Job> Pipeline::job_for(BackendState& backend, std::span<const Binding> all) {
    bool has_grown = false;
    for (const auto& [name, slot] : frame.inputs) {
        const auto planes = Access::state(*bound_to(all, name))->planes().size();
        has_grown = has_grown || planes > job->plan().slots[slot].textures;
        frame.slots[slot].textures = std::max(frame.slots[slot].textures, planes);
    }
    return has_grown ? best_known_job(backend, planning()) : *job;
}

Result<void> Pipeline::setup(const BackendPtr& backend, const Bindings& bindings) {
    auto next_bound = TRY(rebound(bindings));
    std::vector<Binding> all;
    all.reserve(next_bound.size());
    for (const auto& [name, tensor] : next_bound) {
        all.push_back({name, tensor});
    }
    TRY(check_bindings(backend, job->plan(), all));
    auto next_carries = carries;
    for (auto& [name, spare, into, copy] : next_carries) {
        auto& shown =
            first_of(all, [&port = name](const Binding& it) { return it.port == port; })->tensor;
        if (Access::state(shown) != Access::state(spare)) {
            const auto type = state_of(into).type();
            copy = TRY(copy ? *copy
                            : Job::create(*backend,
                                          plan::plan_repack(type, type.shape, backend->cost_model),
                                          Job::Life::repeated));
            TRY(copy->bind(backend,
                           by_port({.input = into, .output = std::exchange(shown, spare)})));
        }
    }
    auto next = TRY(job_for(*backend, all));
    TRY(next.bind(backend, all));
    job = std::move(next);
    carries = std::move(next_carries);
    bound = std::move(next_bound);
    return {};
}

Result<bool> Pipeline::set_uniform(std::string_view name, const UniformValue& value) {
    // Uniforms of one name are of one type, so the first refuses for all.
    bool is_known = false;
    for (auto& request : with_uniforms) {
        is_known |= TRY(request.set_uniform(name, value));
    }
    return is_known;
}

Result<void> Pipeline::set_numbers(std::string_view name, const std::vector<double>& numbers) {
    const auto found = values.find(name);
    if (found == values.end()) {
        return invalid("'{}' is no uniform or named value of this pipeline", name);
    }
    if (const auto* crop = std::get_if<plan::SlotId>(&found->second)) {
        return move(*crop, name, numbers);
    }
    auto& option = std::get<Setting>(found->second);
    return option.request.set_option(option.name, numbers, option.ends);
}

Result<void> Pipeline::move(plan::SlotId slot, std::string_view name,
                            const std::vector<double>& numbers) {
    const auto& crop = job->plan().slots[slot];
    const auto& whole = job->plan().slots[crop.part->of.front()].shape;
    const auto axes = spatial_axes_of(crop.shape.layout());
    if (numbers.size() != axes.size()) {
        return invalid("'{}' has {} numbers, but the crop has {} spatial axes", name,
                       numbers.size(), axes.size());
    }
    Extent start{};
    for (std::size_t i = 0; i < axes.size(); ++i) {
        const auto most = extent_of(whole)[axes[i]] - extent_of(crop.shape)[axes[i]];
        if (numbers[i] != std::floor(numbers[i]) || numbers[i] < 0 ||
            numbers[i] > static_cast<double>(most)) {
            return invalid("'{}' is {} on axis {}: it must be a whole number from 0 to {}", name,
                           numbers[i], axis::letter(axes[i]), most);
        }
        start[axes[i]] = static_cast<std::int64_t>(numbers[i]);
    }
    frame.slots[slot].part->view = Cropped{start};
    job->move_crop(slot, start);
    return {};
}

Result<plan::Plan> Pipeline::joined(const plan::CostModel& model) const {
    auto whole = frame;
    for (const auto& call : calls) {
        if (call.planning && model != recorded_costs) {
            const auto plan = TRY(call.planning(model));
            whole.join(plan, call.feeds);
        } else {
            whole.join(call.plan, call.feeds);
        }
    }
    cull(whole);
    return whole;
}

plan::Planning Pipeline::planning() const {
    return [this](const plan::CostModel& model) -> Result<plan::Plan> {
        auto whole = TRY(joined(model));
        fuse(whole, model);
        return whole;
    };
}

Result<void> Pipeline::check_complete(std::string_view /*call*/) const {
    for (const auto& request : with_uniforms) {
        TRY(request.check_complete());
    }
    return {};
}

Result<void> Pipeline::run(const BackendPtr& backend) {
    const auto guard = TRY(enter(backend));
    for (const auto& transfer : transfers) {
        TRY(transfer.run(backend->device->context()));
    }
    TRY(job->run(backend));
    for (const auto& exported : exports) {
        TRY(exported.run(backend->device->context()));
    }
    for (auto& carry : carries) {
        state_of(carry.spare).contents().swap_elements(state_of(carry.into).contents());
        TRY(carry.copy ? carry.copy->run(backend) : Result<void>());
    }
    return {};
}

Tensor Pipeline::named(std::string_view name) const {
    const auto* carried = first_of(carries, [&](const Carry& carry) { return carry.port == name; });
    if (carried == nullptr) {
        return job->tensor(name);
    }
    return carried->copy ? carried->copy->output() : carried->into;
}

} // namespace fragpool::ops
