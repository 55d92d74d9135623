// How the planner compares plans without running them.

#pragma once

#include <fragpool/backend_options.hpp>
#include <fragpool/diagnostics.hpp>

#include <cstdint>
#include <limits>

namespace fragpool::plan {

/// What work costs on a class of device. The unit is the time of one texel fetch.
struct CostModel {
    /// Shading one texel and storing it.
    double write = 0;
    /// Starting a pass and waiting for the one before.
    double pass = 0;
    /// A pass with fewer texels than this takes no less time.
    double parallel_texels = 1;
    /// A pass then takes the longer of its fetches and its stores, not their sum.
    bool stores_in_parallel = false;
    /// How much slower a pass is if compute dispatch cannot store to its output.
    double fragment_penalty = 1;
    /// What the fetch of a texel of over 32 bits costs.
    double wide_fetch = 1;
    bool has_few_registers = false;
    /// The taps that an innermost loop asks for at once, so that their latencies overlap.
    std::int64_t loop_batch = 4;

    /// The bound on one fragment's taps. It keeps draws short enough for a phone's watchdog and
    /// llvmpipe's loop limit, keeps `f32` sums accurate, and keeps a sum of 16-bit codes exact.
    std::int64_t max_taps = 256;
    /// Longer unrolled runs cost compile time and gain little.
    std::int64_t max_unrolled = 32;
    /// A window that covers an axis of up to this length is one loop, since more programs for small
    /// inputs would cost more than the taps that they save.
    std::int64_t short_axis = 64;

    /// In a tensor that is so many windows long, inner cells are spared the tests. 0 is never.
    std::int64_t inner_windows = 0;
    /// A pass of so many fetches of 8 bytes is over before a second could start, so its window is
    /// not taken apart. With 0, a tensor's size has no say in that, and fewer programs are
    /// compiled.
    double fetches_in_a_start = 0;
    /// Whether work groups share the taps of a cell, through shared memory.
    bool has_teams = false;
    /// The driver's grades of blend, which `BlendGrade` describes.
    bool blends_closely = false;
    bool blends_exactly = false;
    /// Boxes may have so many bytes of scratch, however small their tensors.
    std::int64_t least_room = 16 << 20;
    /// A pass that costs more is cut into strips.
    double longest_draw = std::numeric_limits<double>::infinity();

    /// That these are the costs of. Under `automatic` they are compute's, but for the shortest
    /// passes.
    Dispatch dispatch = Dispatch::fragment;

    /// Of one texel of that many bytes, in a pass that fills the device.
    double texel_cost(double taps, std::size_t bytes, std::size_t bytes_fetched = 4) const;
    /// Of a whole pass.
    double pass_cost(double texels, double taps, std::size_t bytes) const;

    bool operator==(const CostModel&) const = default;
};

CostModel cost_model_for(DeviceClass device, Dispatch dispatch);

inline constexpr std::size_t biases = 4;
/// The model itself for 0, and otherwise one of the ways in which it may well be wrong.
CostModel biased(CostModel model, std::size_t bias);

} // namespace fragpool::plan
