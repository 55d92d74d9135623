#include "core/error.hpp"
#include "ops/jobs/job.hpp"
#include "plan/rewrite/strips.hpp"

#include <algorithm>

// Which of a plan's forms a job runs: the one with the fewest strips that fits the memory limit.

namespace fragpool::ops {

Result<void> Job::run_in_strips(const BackendState& backend, Axis a, std::int64_t count) {
    auto plan = plan::in_strips(*whole_plan_, a, count);
    plan::cut_long_draws(plan, backend.cost_model);
    auto storages = TRY(plan::choose_storages(plan, backend.device->capabilities()));
    places_.resize(plan.slots.size());
    for (plan::SlotId id = 0; id < places_.size(); ++id) {
        if (places_[id].tensor) {
            storages[id] = storages_[id];
        }
    }
    storages_ = std::move(storages);
    plan_ = std::make_shared<plan::Plan>(std::move(plan));
    steps_.clear();
    return {};
}

std::size_t Job::bytes_wanted(BackendState& backend) {
    const auto wanted = plan::share_scratch(*plan_, storages_);
    scratch_.emplace().adopt(backend, wanted);
    std::size_t bytes = 0;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        bytes += (*scratch_)[i] == nullptr ? wanted[i].spec.bytes() : 0;
    }
    for (const auto& output : plan_->outputs) {
        bytes += places_[output.slot].tensor ? 0 : storages_[output.slot].texture().bytes();
    }
    return bytes;
}

Result<void> Job::fit(BackendState& backend, const std::function<std::size_t()>& bytes_to_free) {
    const auto& textures = backend.device->textures();
    auto least = std::numeric_limits<std::size_t>::max();
    std::size_t freed = 0;
    const auto fits = [&] {
        const auto bytes = bytes_wanted(backend);
        least = std::min(least, bytes);
        freed = bytes_to_free();
        return textures.check_room(bytes, freed, "").has_value();
    };
    if (fits()) {
        return {};
    }
    Extent longest{};
    for (const auto& slot : whole_plan_->slots) {
        const auto extent = extent_of(slot.shape);
        std::transform(extent.begin(), extent.end(), longest.begin(), longest.begin(),
                       [](auto a, auto b) { return std::max(a, b); });
    }
    // Strips of a batch share no rows, so they come first. Boxes have no other kind.
    const auto end_of_axes = whole_plan_->batches > 1 ? axis::d : axis::c;
    const auto most =
        plan::most_passes / std::max<std::int64_t>(std::ssize(whole_plan_->passes), 1);
    const auto a_third_more = [](std::int64_t count) { return count + 1 + count / 3; };
    for (auto before = whole_plan_->batches; before < most; before = a_third_more(before)) {
        for (Axis a = axis::n; a < end_of_axes; ++a) {
            const auto count = std::min(a_third_more(before), longest[a]);
            if (count > before && run_in_strips(backend, a, count) && fits()) {
                return {};
            }
        }
    }
    return textures.check_room(least, freed, "the operator's leanest plan");
}

} // namespace fragpool::ops
