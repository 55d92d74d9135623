// One walk from the last pass to the first, which notes the slots that something needs.

#include "plan/rewrite/rewrites.hpp"

namespace fragpool::plan {
namespace {

/// Of a pool with indices, where only its values or only those are needed.
void drop_unread_result(Pass& pass, const std::vector<bool>& is_needed, const Plan& plan) {
    auto* reduce = std::get_if<Reduce>(&pass.kernel);
    if (reduce != nullptr && reduce->finish && reduce->method.indexed) {
        const auto is_unread = [&](SlotId slot) { return !is_needed[plan.holder_of(slot)]; };
        reduce->finish->gives_only_indices |= is_unread(pass.outputs.front());
        std::erase_if(pass.outputs, is_unread);
    }
}

} // namespace

void cull(Plan& plan) {
    std::vector<bool> is_needed(plan.slots.size());
    for (const auto& output : plan.outputs) {
        is_needed[output.slot] = true;
    }
    for (auto pass = plan.passes.rbegin(); pass != plan.passes.rend(); ++pass) {
        if (none_of(pass->outputs, [&](SlotId slot) { return is_needed[plan.holder_of(slot)]; })) {
            pass->outputs.clear();
            continue;
        }
        drop_unread_result(*pass, is_needed, plan);
        for (const auto slot : plan.holders_read_by(*pass)) {
            is_needed[slot] = true;
        }
    }
    plan.drop_idle_passes();
}

} // namespace fragpool::plan
