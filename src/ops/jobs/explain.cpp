// The text of `Operator::explain`.

#include "ops/jobs/explain.hpp"

#include "core/enumerations.hpp"
#include "shader/kernels/generator.hpp"

#include <cmath>
#include <set>

namespace fragpool::ops {

namespace {

double bytes_in(const Structure& structure, const Geometry& geometry) {
    double bytes = structure.has_planes() ? 0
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

/// Within 80 columns, for all but the largest tensors.
std::string tabulate(const Places& places, std::span<const Draws::Item> draws) {
    constexpr auto row = "{:>4}  {:<8}  {:<29}  {:<22}  {:>9}\n";
    auto table = fmt::format(row, "pass", "dispatch", "does", "writes", "KB moved");
    for (const auto& item : draws) {
        const auto draw = item.in(places);
        const auto& written = places.plan().slots[draw.pass.outputs[draw.targets.first]];
        table += fmt::format(
            row, &item - draws.data() + 1, enumeration<Dispatch>[item.program->key().dispatch],
            summarise(draw.pass), fmt::format("{} [{}]", written.dtype, written.shape.sizes()),
            std::llround(std::ceil(bytes_moved_by(draw) / 1000)));
    }
    return table;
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

std::string explain(const Places& places, std::span<const Draws::Item> draws,
                    const Mirrors& mirrors, Listing listing) {
    const auto& plan = places.plan();
    const auto describe_slot = [&](std::string_view verb, plan::SlotId id) {
        const auto* port = plan.port_of(id);
        const auto& storage = places.storages()[id];
        return fmt::format(
            "  {} {} {} {} as {}{}{}\n", verb, port != nullptr ? port->name : "scratch",
            storage.structure.dtype, plan.slots[id].shape,
            storage.structure.is_folded() ? "folded " : "", storage.texture().describe(),
            storage.structure.is_foreign ? ", packed " + storage.structure.packing.letters() : "");
    };
    auto summary = fmt::format("plan: {}, ", name_of(plan.kind));
    if (draws.empty()) {
        return fmt::format("{}no draw\n{}totals: 0 passes, 0 bytes of scratch, 0 bytes moved\n",
                           summary, describe_slot("gives", plan.outputs.front().slot));
    }

    summary += fmt::format("{}{}", draws.size(), draws.size() == 1 ? " pass\n" : " passes\n");
    summary += fmt::format("{}\n{}", tabulate(places, draws), mirrors.explain());
    std::string listings;
    double moved = 0;
    std::set<const shader::Key*> listed; // A program that runs again is not shown again.
    for (std::size_t i = 0; i < draws.size(); ++i) {
        const auto& pass = plan.passes[draws[i].pass];
        const auto& key = draws[i].program->key();
        summary +=
            fmt::format("pass {}, {}{}: {}\n", i + 1,
                        key.dispatch == Dispatch::compute ? "compute" : "fragment",
                        key.dispatch == Dispatch::fragment && key.dispatch != pass.dispatch &&
                                shader::watched_loops(key).empty()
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
        moved += bytes_moved_by(draws[i].in(places));
        if (listing == Listing::glsl && listed.insert(&key).second) {
            listings += fmt::format("\nGLSL of pass {}:\n{}", i + 1,
                                    numbered(shader::generate(key).source.text));
        }
    }
    return fmt::format("{}totals: {} pass{}, {}, {} bytes moved\n{}", summary, draws.size(),
                       draws.size() == 1 ? "" : "es", describe_memory(plan, places.storages()),
                       std::llround(moved), listings);
}

} // namespace fragpool::ops
