// Which outputs, and which of their lanes, each draw of a pass writes.

#include "shader/draw.hpp"

#include <tuple>

namespace fragpool::shader {
namespace {

/// The outputs from `first` on that one draw can write: each cell has the same texel in them all.
Targets targets_from(std::size_t first, const Draw& draw, const Quirks& quirks) {
    const auto place = [&](std::size_t index) {
        const auto& [structure, geometry] = draw.output(index);
        auto stored = geometry.stored;
        stored[axis::c] = geometry.groups();
        // A colour mask holds for a whole draw, so a channel range is drawn alone.
        return std::tuple(structure.is_moved, structure.medium, stored, geometry.origin,
                          structure.lanes ? index + 1 : 0);
    };
    constexpr std::size_t narrow_pixel_bytes = 32;
    std::size_t bytes = 0;
    for (auto end = first; end < draw.pass.outputs.size(); ++end) {
        // A tile's memory gives even a narrower texel four bytes.
        bytes += std::max<std::size_t>(draw.output(end).structure.format.bytes(), 4);
        if (place(end) != place(first) || end - first == max_outputs ||
            (quirks.narrow_targets && bytes > narrow_pixel_bytes)) {
            return {first, end};
        }
    }
    return {first, std::max(draw.pass.outputs.size(), max_outputs)};
}

/// Where the lanes of a channel range that one draw can write end. They lie in one texel of the
/// texture, and all groups or all but the last have them.
int end_of_lanes(int first, const Structure& output) {
    const int end =
        first + 4 - static_cast<int>(output.lanes->channels[static_cast<std::size_t>(first)] % 4);
    return std::min(end, first < output.last_lanes ? output.last_lanes : 4);
}

} // namespace

TextureArea Draw::area(std::size_t index) const {
    if (!pass.strip) {
        return output(index).area();
    }
    const auto& [a, cells, is_cut] = *pass.strip;
    Cropped strip{};
    auto extent = output(index).geometry.extent;
    strip.origin[a] = cells.begin;
    extent[a] = cells.end - cells.begin;
    return view_of({&output(index), 1}, strip, extent)->area();
}

unsigned Draw::colour_mask() const {
    const auto& lanes = target().structure.lanes;
    const auto first = targets.first_lane;
    const auto shift = lanes ? lanes->channels[static_cast<std::size_t>(first)] % 4 : 0;
    return ((1U << static_cast<unsigned>(targets.end_lane - first)) - 1)
           << static_cast<unsigned>(shift);
}

void for_each_draw(Draw draw, const Quirks& quirks, const std::function<void(const Draw&)>& take) {
    auto& targets = draw.targets;
    for (std::size_t first = 0; first < draw.pass.outputs.size(); first = targets.end) {
        targets = targets_from(first, draw, quirks);
        const auto& output = draw.target().structure;
        do {
            targets.end_lane = output.lanes ? end_of_lanes(targets.first_lane, output) : 4;
            take(draw);
            targets.first_lane = targets.end_lane;
        } while (targets.first_lane < (output.one_group ? output.last_lanes : 4));
    }
}

} // namespace fragpool::shader
