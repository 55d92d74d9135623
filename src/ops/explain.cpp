#include "ops/explain.hpp"

#include "core/text.hpp"
#include "plan/describe.hpp"
#include "shader/compose.hpp"
#include "shader/pass_kernel.hpp"

namespace fragpool::ops {

std::string explain(const Pipeline& pipeline, Dispatch asked) {
    const auto& plan = pipeline.plan();
    const auto describe_slot = [&](std::string_view verb, plan::SlotId id) {
        const auto& slot = plan.slots[id];
        const auto& storage = pipeline.storages()[id];
        return cat("  ", verb, " ", name_of(slot.role), " ", storage.dtype, " ", slot.shape, " as ",
                   storage.is_folded() ? "folded " : "", storage.texture.describe(), "\n");
    };
    if (pipeline.draws().empty()) {
        return cat("plan: ", name_of(plan.kind), ", no draw\n",
                   describe_slot("gives", plan.results().front()));
    }

    const auto count = plan.passes.size();
    auto summary =
        cat("plan: ", name_of(plan.kind), ", ", count, count == 1 ? " pass\n" : " passes\n");
    std::string listings;
    for (std::size_t i = 0; i < count; ++i) {
        const auto& pass = plan.passes[i];
        const auto stage = pipeline.draws()[i].program->stage();
        summary += cat("pass ", i + 1, ", ", stage == Dispatch::compute ? "compute" : "fragment",
                       stage != asked ? " (compute cannot store to its output)" : "", ": ",
                       describe(pass), "\n");
        for (const auto id : pass.inputs) {
            summary += describe_slot("reads ", id);
        }
        for (const auto id : pass.outputs) {
            summary += describe_slot("writes", id);
        }
        const auto source =
            shader::compose(shader::describe_pass(pass, pipeline.storages()), stage);
        listings += cat("\nGLSL of pass ", i + 1, ":\n", numbered(source.text));
    }
    return summary + listings;
}

} // namespace fragpool::ops
