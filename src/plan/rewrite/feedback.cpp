// A pass may read one part of a buffer and write another. It cannot do so in a texture, which a
// buffer's copy is, and which a pipeline may be given in a buffer's place.

#include "plan/rewrite/rewrites.hpp"

namespace fragpool::plan {

std::optional<Plan> without_feedback(const Plan& plan, const SharesTexture& shares_texture) {
    const auto feeds_back = [&](const Pass& pass, std::size_t input) {
        const auto is_written = [&](SlotId read) {
            return any_of(pass.outputs, [&](SlotId output) {
                return shares_texture(read, plan.holder_of(output));
            });
        };
        return pass.fusion.is_stored(input) &&
               any_of(plan.holders_of({pass.inputs[input]}), is_written);
    };
    std::optional<Plan> result;
    for (auto i = std::ssize(plan.passes); i-- > 0;) {
        const auto& pass = plan.passes[static_cast<std::size_t>(i)];
        auto place = i;
        for (std::size_t input = 0; input < pass.inputs.size(); ++input) {
            if (feeds_back(pass, input)) {
                auto& changed = result ? *result : result.emplace(plan);
                const auto copy = changed.add_slot(plan.slots[pass.inputs[input]]);
                changed.passes.begin()[place].inputs[input] = copy;
                changed.passes.insert(
                    changed.passes.begin() + place++,
                    {Copy{}, {pass.inputs[input]}, {copy}, pass.dispatch, pass.settings});
            }
        }
    }
    return result;
}

} // namespace fragpool::plan
