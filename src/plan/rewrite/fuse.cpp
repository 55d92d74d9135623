// Fusing a map into a read hands it, and its input that is not stored, to the pass that reads that
// input. Fusing it into a write puts the kernel before it in the place of its copy. Either way only
// the accessors change.

#include "plan/rewrite/rewrites.hpp"

#include "core/tensor/storage.hpp"

namespace fragpool::plan {
namespace {

/// A compiler copies a map to each unrolled tap.
constexpr double max_map_copies = 64;

/// Appends the inputs of `from` that `into` lacks, and returns its maps in terms of `into`.
std::vector<Map> adopt_maps(Pass& into, const Pass& from) {
    const auto place_of = [&](std::size_t input) {
        const auto found = std::find(into.inputs.begin(), into.inputs.end(), from.inputs[input]);
        const auto place = static_cast<std::size_t>(found - into.inputs.begin());
        if (found == into.inputs.end()) {
            into.inputs.push_back(from.inputs[input]);
        }
        return place;
    };
    auto maps = from.fusion.maps;
    for (auto& map : maps) {
        map.result = place_of(map.result);
        for (auto& argument : map.arguments) {
            argument.input = place_of(argument.input);
        }
    }
    return maps;
}

/// A bound on the uniform vectors of its maps and its tables of weights.
std::size_t count_vectors(const Pass& pass) {
    std::size_t count = 0;
    for (const auto& map : pass.fusion.maps) {
        const auto* code = std::get_if<UserCode>(&map.function);
        count += code != nullptr ? 2 : 6;
        for (std::size_t i = 0; code != nullptr && i < code->uniforms.size(); ++i) {
            const auto type = code->uniforms[i].second;
            count += type == UniformType::mat4 ? 4 : type == UniformType::mat3 ? 3 : 1;
        }
    }
    if (const auto* reduce = std::get_if<Reduce>(&pass.kernel);
        reduce != nullptr && reduce->method.weight == Weight::table) {
        for (const auto length : *reduce->method.lengths) {
            count += static_cast<std::size_t>(groups_of(length));
        }
    }
    return count;
}

/// Whether the maps see that input only at their own texel, as they would a kernel's result.
bool reads_in_place(const Pass& pass, SlotId slot) {
    for (const auto& map : pass.fusion.maps) {
        for (const auto& argument : map.arguments) {
            // A map that is read at other texels takes its own arguments there.
            const bool depends =
                pass.inputs[argument.input] == slot || !pass.fusion.is_stored(argument.input);
            if (depends && !is_in_place(map, argument)) {
                return false;
            }
        }
    }
    return true;
}

/// Whether a map reads the input at texels of its own choice. It may do so often, and blend them,
/// which a map there could change in the last bit.
bool is_sampled(const Pass& pass, std::size_t input) {
    for (const auto& map : pass.fusion.maps) {
        for (auto argument : map.arguments) {
            argument.broadcasts = false;
            if (pass.inputs[argument.input] == pass.inputs[input] && !is_in_place(map, argument)) {
                return true;
            }
        }
    }
    return false;
}

/// An app's own code has names that a map's might clash with.
bool takes_maps(const Pass& pass) {
    const auto* reduce = std::get_if<Reduce>(&pass.kernel);
    return reduce != nullptr ? !reduce->method.reduction.is_users
                             : !std::holds_alternative<UserProgram>(pass.kernel);
}

/// A warp's sample has fetches enough to overlap, and is too dear to repeat to fill a batch.
Pass fit_to_read(Pass pass, const Pass& maps) {
    const auto samples = [](const Map& map) {
        return std::holds_alternative<Sampler>(map.function);
    };
    auto* reduce = std::get_if<Reduce>(&pass.kernel);
    if (reduce != nullptr && any_of(maps.fusion.maps, samples)) {
        for (auto& sweep : reduce->sources.front().sweeps) {
            if (sweep) {
                sweep->batch = 1;
            }
        }
    }
    return pass;
}

/// Of all its loops, whose bodies are in the program only once.
double turns_of(const Pass& pass) {
    std::int64_t turns = 1;
    if (const auto* reduce = std::get_if<Reduce>(&pass.kernel)) {
        for (const auto& sweep : reduce->sources.front().sweeps) {
            turns *= sweep && !sweep->unrolled
                         ? std::max<std::int64_t>(sweep->taps() / sweep->batch, 1)
                         : 1;
        }
    }
    return static_cast<double>(turns);
}

class Fuser {
public:
    Fuser(Plan& plan, const CostModel& model)
        : plan_(plan), model_(model), uses_(plan.slots.size()) {
        for (std::size_t i = 0; i < plan.passes.size(); ++i) {
            for (const auto slot : plan.holders_read_by(plan.passes[i])) {
                ++uses_[slot].reads;
            }
            for (const auto slot : plan.passes[i].outputs) {
                ++uses_[plan.holder_of(slot)].writes;
                uses_[plan.holder_of(slot)].last_writer = i;
            }
        }
        for (const auto& output : plan.outputs) {
            uses_[output.slot].is_output = true;
        }
    }

    /// Each pass takes the maps that make its inputs.
    void fuse_reads() {
        for (auto& pass : plan_.passes) {
            const auto own_inputs = pass.inputs.size();
            for (std::size_t i = 0; i < own_inputs; ++i) {
                auto* maker = movable_maker_of(pass.inputs[i], 1);
                if (maker != nullptr && maker->has_only_maps() && !is_sampled(pass, i) &&
                    pays_to_read(fit_to_read(pass, *maker), *maker)) {
                    pass = fit_to_read(std::move(pass), *maker);
                    pass.inputs[i] = maker->inputs.front();
                    const auto maps = adopt_maps(pass, *maker);
                    pass.fusion.maps.insert(pass.fusion.maps.begin(), maps.begin(), maps.end());
                    maker->outputs.clear();
                }
            }
        }
    }

    /// Each pass of maps takes the kernel that makes one of its inputs.
    void fuse_writes() {
        for (auto& pass : plan_.passes) {
            for (std::size_t i = 0; i < pass.inputs.size() && pass.has_only_maps(); ++i) {
                const auto slot = pass.inputs[i];
                auto* maker = movable_maker_of(
                    slot, std::count(pass.inputs.begin(), pass.inputs.end(), slot));
                if (maker != nullptr && pays_to_write(*maker, pass)) {
                    auto joined = *maker;
                    const auto result = joined.inputs.size();
                    joined.inputs.push_back(slot);
                    const auto maps = adopt_maps(joined, pass);
                    joined.fusion.maps.insert(joined.fusion.maps.end(), maps.begin(), maps.end());
                    joined.fusion.tail = {result, maps.back().result};
                    joined.outputs = pass.outputs;
                    pass = std::move(joined);
                    maker->outputs.clear();
                }
            }
        }
    }

private:
    /// Of a slot and its parts.
    struct Uses {
        std::ptrdiff_t reads = 0;
        int writes = 0;
        std::size_t last_writer = 0;
        bool is_output = false;
    };

    /// The pass that makes the slot, if only these `reads` want it, and it may as well run later.
    Pass* movable_maker_of(SlotId slot, std::ptrdiff_t reads) {
        const auto& uses = uses_[slot];
        if (uses.reads != reads || uses.writes != 1 || uses.is_output) {
            return nullptr;
        }
        auto& maker = plan_.passes[uses.last_writer];
        // Run later, it would see what is written to its inputs meanwhile.
        const auto stays = [&](SlotId input) {
            const auto& read = uses_[input];
            return read.writes == 0 || read.last_writer < uses.last_writer;
        };
        const auto inputs = plan_.holders_read_by(maker);
        const bool is_movable =
            maker.outputs == std::vector{slot} && !maker.fusion.tail && all_of(inputs, stays);
        return is_movable ? &maker : nullptr;
    }

    double cost_to_write(SlotId written, double fetches) const {
        const auto& slot = plan_.slots[written];
        const auto extent = extent_of(slot.shape);
        const auto format = no_storage(extent, slot.dtype, {}).structure.format;
        return model_.pass_cost(static_cast<double>(texels_of(extent)), fetches, format.bytes()) *
               (format.is_narrow() ? model_.fragment_penalty : 1);
    }

    /// How often one cell reads an input. Nothing, if a map there could change the last bit.
    std::optional<double> reads_of(const Pass& pass) const {
        if (const auto* script = std::get_if<Script>(&pass.kernel)) {
            return script->moves ? std::optional(script->reads) : std::nullopt;
        }
        const auto* reduce = std::get_if<Reduce>(&pass.kernel);
        if (reduce == nullptr) {
            return pass.has_only_maps() ? std::optional(1.0) : std::nullopt;
        }
        // A compiler regroups a sum of floats as the code around it suggests.
        if (!reduce->precision.is_exact) {
            return std::nullopt;
        }
        const auto& remaps = reduce->sources.front().remaps;
        const bool has_bands = !remaps.empty() && std::holds_alternative<Banded>(remaps.back());
        return static_cast<double>(reduce->taps() * (has_bands ? 4 : 1));
    }

    bool pays_to_read(const Pass& pass, const Pass& maps) const {
        const auto reads = reads_of(pass);
        const auto count = static_cast<double>(pass.fusion.maps.size() + maps.fusion.maps.size());
        if (!reads || !fits(pass, maps) || *reads / turns_of(pass) * count > max_map_copies) {
            return false;
        }
        const auto output = pass.outputs.front();
        const auto own = *reads * cost_of_maps(pass);
        return cost_to_write(output, own + *reads * cost_of_maps(maps)) <
               cost_to_write(output, own) + cost_to_write(maps.outputs.front(), cost_of_maps(maps));
    }

    bool pays_to_write(const Pass& pass, const Pass& maps) const {
        const auto* reduce = std::get_if<Reduce>(&pass.kernel);
        const auto between = pass.outputs.front();
        const auto output = maps.outputs.front();
        if (!fits(pass, maps) || !reads_in_place(maps, between) ||
            extent_of(plan_.slots[between].shape) != extent_of(plan_.slots[output].shape)) {
            return false;
        }
        const auto taps = reduce != nullptr ? static_cast<double>(reduce->taps()) : 1;
        return cost_to_write(output, taps + cost_of_maps(maps)) <
               cost_to_write(between, taps) + cost_to_write(output, cost_of_maps(maps));
    }

    /// Whether the two as one pass stay within the textures and uniforms that ES 3.0 promises.
    bool fits(const Pass& pass, const Pass& maps) const {
        // Bounds on the vectors that a kernel needs, and that place a texture.
        constexpr std::size_t for_kernel = 32;
        constexpr std::size_t for_texture = 6;
        const auto textures = plan_.count_textures(pass) + plan_.count_textures(maps);
        const auto vectors =
            for_kernel + for_texture * textures + count_vectors(pass) + count_vectors(maps);
        return takes_maps(pass) && textures <= max_inputs && vectors <= max_uniform_vectors;
    }

    Plan& plan_;
    const CostModel& model_;
    std::vector<Uses> uses_;
};

} // namespace

void fuse(Plan& plan, const CostModel& model) {
    Fuser(plan, model).fuse_reads();
    plan.drop_idle_passes();
    Fuser(plan, model).fuse_writes();
    plan.drop_idle_passes();
}

} // namespace fragpool::plan
