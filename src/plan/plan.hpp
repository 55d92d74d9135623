#pragma once

#include "plan/kernel.hpp"

#include <span>
#include <string_view>

namespace fragpool::plan {

using SlotId = std::size_t;

/// A tensor that passes read or write. One that is no port, nor part of one, is scratch.
struct Slot {
    /// Some images of an output.
    struct Part {
        SlotId whole;
        std::int64_t first;
    };

    Shape shape;
    DType dtype;
    std::optional<Part> part{};
};

/// A slot that the plan's user binds, or that a larger plan connects to.
struct Port {
    /// What a tensor must be, to be bound there.
    enum class Takes {
        its_slot,
        any_number, ///< Its slot's sizes, in any dtype but `i32`.
        boxes,      ///< As many as its slot has images.
        mask,       ///< Its slot's sizes, or one channel, in any dtype.
        anything,
    };

    std::string name;
    SlotId slot;
    Takes takes = Takes::its_slot;
};

using Ports = std::vector<Port>;

std::optional<SlotId> find(const Ports& ports, std::string_view name);

/// The ports of the library's operators are named after the fields of `Bindings`.
namespace port {
inline constexpr const char* input = "input";
inline constexpr const char* output = "output";
inline constexpr const char* indices = "indices";
inline constexpr const char* output_gradient = "output_gradient";
inline constexpr const char* points = "points";
inline constexpr const char* boxes = "boxes";
inline constexpr const char* mask = "mask";
} // namespace port

struct Pass {
    Kernel kernel;
    std::vector<SlotId> inputs;
    std::vector<SlotId> outputs; ///< Of one extent, but for channels that share a texel.
};

/// From the simplest to the most involved. A plan that mixes them is named for the latter.
enum class Kind { empty, identity, subsample, direct, separable, factored, tree };

std::string_view name_of(Kind kind);

/// Passes, in the order in which they run, and the slots that link them. Each slot is written once.
struct Plan {
    std::string name; ///< For people, and for a frame capture.
    Kind kind = Kind::direct;
    std::vector<Slot> slots{};
    /// An identity keeps its copying pass, for when an output is bound.
    std::vector<Pass> passes{};
    Ports inputs{};
    Ports outputs{};

    SlotId add_slot(const Shape& shape, DType dtype);
    SlotId add_scratch(const Extent& extent, DType dtype);
    SlotId add_input(std::string port, const Shape& shape, DType dtype,
                     Port::Takes takes = Port::Takes::its_slot);

    /// Appends `part`, which reads the slots that `feeds` gives for its inputs. Returns its
    /// outputs, which are scratch here unless they are made ports.
    Ports join(const Plan& part, const Ports& feeds);

    /// Notes that the plan uses this technique.
    void uses(Kind technique) { kind = std::max(kind, technique); }

    std::optional<SlotId> slot_of(std::string_view port) const;

    /// Null for scratch.
    const Port* port_of(SlotId slot) const;
};

} // namespace fragpool::plan
