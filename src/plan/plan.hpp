// Whatever draws is a plan: a list of passes, and the slots that they read and write.

#pragma once

#include "core/tensor/view.hpp"
#include "plan/pass.hpp"

#include <functional>
#include <string_view>

namespace fragpool::plan {

/// A tensor that passes read or write. One that is no port, nor part of one, is scratch.
struct Slot : TensorType {
    /// A view of earlier slots. Only YUV has more than one.
    struct Part {
        std::vector<SlotId> of;
        View view;
    };

    std::optional<Part> part{};
    bool is_stored = true;    ///< Not if a map makes it where it is read, or strips hold it.
    std::size_t textures = 1; ///< More, for a port that a YUV view is bound to.
};

/// A slot that the plan's user binds, or that a larger plan connects to.
struct Port {
    std::string name;
    SlotId slot;
};

using Ports = std::vector<Port>;

std::optional<SlotId> find(const Ports& ports, std::string_view name);

/// From the simplest to the most involved. A plan that mixes them is named for the latter.
enum class Kind { empty, identity, subsample, direct, separable, factored, tree, pipeline };

std::string_view name_of(Kind kind);

/// Strips stop short of this.
inline constexpr std::int64_t most_passes = 16384;

/// Passes, in the order in which they run, and the slots that link them.
struct Plan {
    std::string name; ///< For people, and for a frame capture.
    Kind kind = Kind::direct;
    std::vector<Slot> slots{};
    /// An identity keeps its copying pass, for when the texture cannot be shared.
    std::vector<Pass> passes{};
    Ports inputs{};
    Ports outputs{};
    std::int64_t batches = 1; ///< It runs in at least so many strips of the axis `n`.

    SlotId add_slot(TensorType type);
    SlotId add_scratch(const Extent& extent, DType dtype);
    SlotId add_unstored(TensorType type);
    SlotId add_input(std::string port, TensorType type);
    /// Adds a pass that makes a tensor of that type from the elements of `x`, and returns its slot.
    SlotId add_conversion(SlotId x, const Conversion& conversion, const TensorType& type);

    /// Appends `other`, whose ports are the slots that `feeds` gives for them; any other input
    /// becomes one here. Returns its outputs, which are scratch here unless they are made
    /// ports.
    Ports join(const Plan& other, const Ports& feeds);

    /// Drops the passes that were left with no output.
    void drop_idle_passes() {
        std::erase_if(passes, [](const Pass& pass) { return pass.outputs.empty(); });
    }
    /// Notes that the plan uses this technique.
    void uses(Kind technique) { kind = std::max(kind, technique); }

    std::optional<SlotId> slot_of(std::string_view port) const;

    /// Of the cells that a pass computes.
    Extent cells_of(const Pass& pass) const { return extent_of(slots[pass.outputs.front()].shape); }
    /// The slot itself, or the one that it is a part of.
    SlotId holder_of(SlotId slot) const {
        return slots[slot].part ? holder_of(slots[slot].part->of.front()) : slot;
    }
    /// The same for several, with each plane of a YUV view.
    std::vector<SlotId> holders_of(std::vector<SlotId> pending) const;
    std::vector<SlotId> holders_read_by(const Pass& pass) const { return holders_of(pass.inputs); }

    /// By slot: one more than the number of the last pass that reads it, or 0 if none does.
    std::vector<std::size_t> ends_of_reads() const;
    /// Whether all of a slot is written before any of it is read.
    bool overwrites(SlotId slot) const;
    /// That it reads, with each plane of a YUV view.
    std::size_t count_textures(const Pass& pass) const;
    /// Null for scratch.
    const Port* port_of(SlotId slot) const;
};

/// Asserts what every plan keeps to, and what each rewrite and the generator rely on.
void assert_sound(const Plan& plan);
/// Makes one operator's plan, for any costs.
using Planning = std::function<Result<Plan>(const CostModel&)>;

} // namespace fragpool::plan
