#include "core/enumerations.hpp"
#include "core/text.hpp"
#include "ops/jobs/job.hpp"
#include "plan/rewrite/fuse.hpp"
#include "shader/kernels/generator.hpp"

#include <cmath>
#include <set>

namespace fragpool::ops {

namespace {

double bytes_in(const Structure& structure, const Geometry& geometry) {

    double bytes = structure.yuv ? 0
                                 : static_cast<double>(texels_of(geometry.extent)) *
                                       static_cast<double>(structure.format.bytes());
    for (std::size_t i = 0; i < structure.planes.size(); ++i) {
        bytes += bytes_in(structure.planes[i], geometry.planes[i]);
    }
    return bytes;
}

/// If caches let each texel be read once. A strip has its share of all.
double bytes_moved_by(const shader::Draw& draw) {
    double bytes = 0;
    for (std::size_t i = 0; i < draw.pass.inputs.size(); ++i) {
        bytes += draw.pass.fusion.is_stored(i)
                     ? bytes_in(draw.input(i).structure, draw.input(i).geometry)
                     : 0;
    }
    for (std::size_t i = 0; i < draw.pass.outputs.size(); ++i) {
        bytes +=
            draw.targets.has(i) ? bytes_in(draw.output(i).structure, draw.output(i).geometry) : 0;
    }
    const auto& strip = draw.pass.strip;
    return strip ? bytes * static_cast<double>(strip->cells.end - strip->cells.begin) /
                       static_cast<double>(draw.target().geometry.extent[strip->axis])
                 : bytes;
}

std::string describe_memory(const plan::Plan& plan, std::span<const Storage> storages) {
    const auto scratch = plan::share_scratch(plan, storages);

    std::size_t output_bytes = 0;
    for (const auto& output : plan.outputs) {
        output_bytes += storages[output.slot].texture().bytes();
    }
    return fmt::format("{} bytes of scratch in {} textures, {} bytes of outputs",
                       plan::bytes_of(scratch), scratch.size(), output_bytes);
}

} // namespace

std::string Job::outline() const {
    std::string text;
    for (const auto& pass : whole_plan_->passes) {
        const auto* reduce = std::get_if<plan::Reduce>(&pass.kernel);
        const auto* program = std::get_if<plan::UserProgram>(&pass.kernel);
        text += fmt::format("\n{}: {} {}", enumeration<Dispatch>[pass.dispatch], describe(pass),
                            reduce != nullptr    ? reduce->method.code.glsl
                            : program != nullptr ? program->code.glsl
                                                 : "");
        for (const auto* slots : {&pass.inputs, &pass.outputs}) {
            for (const auto id : *slots) {
                text += fmt::format(", {} {}", whole_plan_->slots[id].dtype,
                                    whole_plan_->slots[id].shape);
            }
        }
    }
    return text;
}

std::string Job::explain() const {
    const auto describe_slot = [&](std::string_view verb, plan::SlotId id) {
        const auto* port = plan_->port_of(id);
        const auto& storage = storages_[id];
        return fmt::format("  {} {} {} {} as {}{}\n", verb,
                           port != nullptr ? port->name : "scratch", storage.structure.dtype,
                           plan_->slots[id].shape, storage.structure.is_folded() ? "folded " : "",
                           storage.texture().describe());
    };
    auto summary = fmt::format("plan: {}, ", name_of(plan_->kind));
    if (steps_.empty() || (is_bound_ ? only_shares() : plan_->kind == plan::Kind::identity)) {
        return fmt::format("{}no draw\n{}totals: 0 passes, 0 bytes of scratch, 0 bytes moved\n",
                           summary, describe_slot("gives", plan_->outputs.front().slot));
    }

    summary += fmt::format("{}{}", steps_.size(), steps_.size() == 1 ? " pass\n" : " passes\n");
    std::string listings;
    double moved = 0;
    std::set<const shader::Key*> listed; // A program that runs again is not shown again.
    for (std::size_t i = 0; i < steps_.size(); ++i) {
        const auto& pass = plan_->passes[steps_[i].pass];
        const auto& key = steps_[i].program->key();
        summary += fmt::format("pass {}, {}{}: {}\n", i + 1,
                               key.dispatch == Dispatch::compute ? "compute" : "fragment",
                               key.dispatch != pass.dispatch && shader::watched_loops(key).empty()
                                   ? " (compute cannot store to its output)"
                                   : "",
                               describe(pass));
        for (std::size_t input = 0; input < pass.inputs.size(); ++input) {
            summary +=
                pass.fusion.is_stored(input) ? describe_slot("reads ", pass.inputs[input]) : "";
        }
        for (const auto id : pass.outputs) {
            summary += describe_slot("writes", id);
        }
        moved += bytes_moved_by(call_of(steps_[i]));
        if (listed.insert(&key).second) {
            listings += fmt::format("\nGLSL of pass {}:\n{}", i + 1,
                                    numbered(shader::generate(key).source.text));
        }
    }
    return fmt::format("{}{}\ntotals: {} pass{}, {}, {} bytes moved\n", summary, listings,
                       steps_.size(), steps_.size() == 1 ? "" : "es",
                       describe_memory(*plan_, storages_), std::llround(moved));
}

} // namespace fragpool::ops
