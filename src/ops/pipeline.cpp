#include "ops/pipeline.hpp"

#include "core/error.hpp"
#include "plan/cull.hpp"
#include "plan/fusion.hpp"

#include <cmath>

namespace fragpool::ops {

Result<void> Pipeline::reshape(const BackendPtr& /*backend*/, const TensorType& /*input*/) {
    return fail(ErrorCode::invalid_state,
                "a pipeline keeps the shapes that it was recorded with: record it again");
}

Result<void> Pipeline::setup(const BackendPtr& backend, const Bindings& bindings) {
    auto next_bound = bound;
    for (const auto& given : by_port(bindings)) {
        const auto place =
            std::find_if(next_bound.begin(), next_bound.end(),
                         [&](const NamedTensor& it) { return it.name == given.port; });
        if (place == next_bound.end()) {
            return invalid("{} is bound, but the pipeline has no such input or output", given.port);
        }
        for (const auto& carry : carries) {
            if (carry.port == given.port ||
                Access::state(carry.into) == Access::state(place->tensor)) {
                return invalid("{} is carried, so it cannot be bound: refill it", given.port);
            }
        }
        place->tensor = given.tensor;
    }
    std::vector<Binding> all;
    all.reserve(next_bound.size());
    for (const auto& [name, tensor] : next_bound) {
        all.push_back({name, tensor});
    }
    auto next = *job;
    TRY(check_bindings(backend, next.plan(), all));
    TRY(next.bind(backend, all));
    job = std::move(next);
    bound = std::move(next_bound);
    return {};
}

Result<bool> Pipeline::set_uniform(std::string_view name, const UniformValue& value) {
    // Uniforms of one name are of one type, so the first refuses for all.
    bool is_known = false;
    for (auto& settings : with_uniforms) {
        is_known |= TRY(settings.set_uniform(name, value));
    }
    return is_known;
}

Result<void> Pipeline::set_numbers(std::string_view name, const std::vector<double>& numbers) {
    const auto found = values.find(name);
    if (found == values.end()) {
        return invalid("'{}' is no uniform or named value of this pipeline", name);
    }
    if (const auto* origin = std::get_if<Origin>(&found->second)) {
        return move(*origin, name, numbers);
    }
    auto& option = std::get<Option>(found->second);
    return option.settings.set_option(option.name, numbers, &option.output);
}

Result<void> Pipeline::move(Origin origin, std::string_view name,
                            const std::vector<double>& numbers) {
    const auto& crop = job->plan().slots[origin.crop];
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
    frame.slots[origin.crop].part->view = Cropped{start};
    job->move_crop(origin.crop, start);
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
    for (const auto& settings : with_uniforms) {
        TRY(settings.check_complete());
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
    for (const auto& carry : carries) {
        std::swap(Access::state(carry.spare)->contents->texture,
                  Access::state(carry.into)->contents->texture);
    }
    return {};
}

Tensor Pipeline::named(std::string_view name) const {
    const auto carried = std::find_if(carries.begin(), carries.end(),
                                      [&](const Carry& carry) { return carry.port == name; });
    return carried != carries.end() ? carried->into : job->tensor(name);
}

} // namespace fragpool::ops
