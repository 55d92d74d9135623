#include "core/text.hpp"
#include "ops/draws.hpp"
#include "ops/pipeline.hpp"
#include "shader/compose.hpp"
#include "shader/pass_kernel.hpp"

namespace fragpool::ops {

std::string Pipeline::explain(const gl::Device& device) const {
    const auto describe_slot = [&](std::string_view verb, plan::SlotId id) {
        const auto& slot = plan_->slots[id];
        const auto& storage = storages_[id];
        return cat("  ", verb, " ", name_of(slot.role), " ", storage.dtype, " ", slot.shape, " as ",
                   storage.is_folded() ? "folded " : "", storage.texture.describe(), "\n");
    };
    if (is_idle()) {
        return cat("plan: ", name_of(plan_->kind), ", no draw\n",
                   describe_slot("gives", plan_->passes.back().outputs.front()));
    }

    const auto count = plan_->passes.size();
    auto summary =
        cat("plan: ", name_of(plan_->kind), ", ", count, count == 1 ? " pass\n" : " passes\n");
    std::string listings;
    for (std::size_t i = 0; i < count; ++i) {
        const auto& pass = plan_->passes[i];
        auto description = shader::describe_pass(pass, storages_);
        const auto stage = stage_for(device, description, textures_of(pass.outputs));
        summary += cat("pass ", i + 1, ", ", stage == Dispatch::compute ? "compute" : "fragment",
                       stage != device.dispatch() ? " (compute cannot store to its output)" : "",
                       ": ", describe(pass), "\n");
        for (const auto id : pass.inputs) {
            summary += describe_slot("reads ", id);
        }
        for (const auto id : pass.outputs) {
            summary += describe_slot("writes", id);
        }
        listings += cat("\nGLSL of pass ", i + 1, ":\n",
                        numbered(shader::compose(std::move(description), stage).text));
    }
    return summary + listings;
}

} // namespace fragpool::ops
