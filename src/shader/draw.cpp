// Which outputs, and which of their lanes, each draw of a pass writes.

#include "shader/draw.hpp"

#include "core/arithmetic.hpp"

#include <tuple>

namespace fragpool::shader {
namespace {

/// The outputs from `first` on that one draw can write: each cell has the same texel in them all.
Targets targets_from(std::size_t first, const Draw& draw, const Quirks& quirks) {
    const auto place = [&](std::size_t index) {
        const auto& [structure, geometry] = draw.output(index);
        // A colour mask holds for a whole draw, so a channel range is drawn alone.
        return std::tuple(structure.is_moved, structure.medium, in_groups(geometry.stored),
                          geometry.origin, structure.lanes || structure.is_foreign ? index + 1 : 0);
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

unsigned Targets::colour_mask(const Structure& target) const {
    const auto shift =
        target.lanes ? target.lanes->channels[static_cast<std::size_t>(first_lane)] % 4 : 0;
    return ((1U << static_cast<unsigned>(end_lane - first_lane)) - 1)
           << static_cast<unsigned>(shift);
}

std::int64_t Targets::group_step(const Structure& target) const {
    return target.lanes->channels[static_cast<std::size_t>(first_lane)] / 4;
}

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

Extent Draw::cells() const {
    auto cells = target().geometry.extent;
    cells[axis::c] = groups_of(cells[axis::c] - targets.first_lane);
    if (const auto& strip = pass.strip) {
        cells[strip->axis] = strip->cells.end - strip->cells.begin;
    }
    return cells;
}

TextureArea Draw::grid() const {
    constexpr std::int64_t most_rows = 1 << 16;
    const auto rows = ceil_div(elements_of(cells()), group_width);
    const auto layers = ceil_div(rows, most_rows);
    // Whole work groups, so that none runs on into the cells of the next layer.
    const auto height = layers > 1 ? group_height * ceil_div(rows, group_height * layers) : rows;
    return {.size = {group_width, static_cast<int>(height), static_cast<int>(layers)}};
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
