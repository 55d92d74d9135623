// Automatic dispatch is compute, but for stretches of passes so short that starting them is all
// their cost.

#include "plan/rewrite/rewrites.hpp"

#include <algorithm>

namespace fragpool::plan {
namespace {

/// Where compute wins, it still takes several times as long to start as a fragment pass.
bool is_short(const Plan& plan, const Pass& pass) {
    constexpr double few_fetches = 1.5e5;
    const auto model = cost_model_for(DeviceClass::desktop, Dispatch::fragment);
    const auto* script = std::get_if<Script>(&pass.kernel);
    const auto* reduce = std::get_if<Reduce>(&pass.kernel);
    const bool needs_team = pass.team && (reduce == nullptr || !reduce->finish ||
                                          reduce->taps() >= pass.team->invocations);
    const bool has_known_cost =
        !needs_team &&
        (script != nullptr ? !script->loops : !std::holds_alternative<UserProgram>(pass.kernel));
    return pass.dispatch == Dispatch::automatic && has_known_cost &&
           cost_of(pass, plan.cells_of(pass), model) < model.pass + few_fetches;
}

} // namespace

void choose_dispatches(Plan& plan) {
    // A change of dispatch and back, with the raster state to save, costs about what so many short
    // passes gain.
    constexpr std::ptrdiff_t worth_a_change = 10;
    auto& passes = plan.passes;
    for (auto pass = passes.begin(); pass != passes.end();) {
        const auto end = std::find_if_not(pass, passes.end(),
                                          [&](const Pass& it) { return is_short(plan, it); });
        const bool takes_fragment = end - pass >= std::min(worth_a_change, std::ssize(passes));
        for (; pass != end; ++pass) {
            pass->dispatch = takes_fragment ? Dispatch::fragment : Dispatch::compute;
        }
        if (pass != passes.end()) {
            pass->dispatch =
                pass->dispatch == Dispatch::automatic ? Dispatch::compute : pass->dispatch;
            ++pass;
        }
    }
}

} // namespace fragpool::plan
