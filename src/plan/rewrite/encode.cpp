// A kernel computes one cell for each fragment, but a texel of chroma or of packed bytes holds
// parts of several. So scripts write those, from a tensor in our own storage. If that tensor is
// only maps, such as a warp, the scripts read the maps, and nothing is stored.

#include "core/ranges.hpp"
#include "plan/rewrite/rewrites.hpp"

namespace fragpool::plan {
namespace {

/// A script that reads `x`, and the slots that it writes.
struct Encoding {
    Script script;
    std::vector<SlotId> outputs;
};

SlotId add_part(Plan& plan, SlotId whole, const View& view, const Extent& extent) {
    plan.slots.push_back({{shape_of(extent, Layout::ndhwc), DType::u8}, Slot::Part{{whole}, view}});
    return plan.slots.size() - 1;
}

std::vector<Encoding> as_yuv(const Decoded& view, const std::vector<SlotId>& planes) {
    Script luma{.name = "write_yuv",
                .entry = "write_luma",
                .inputs = {"x"},
                .outputs = {"y"},
                .constants = {{"SHARES", std::string(luma_shares(view.options.matrix))},
                              Script::flag("IS_FULL_RANGE", view.options.range == YuvRange::full),
                              Script::flag("IS_V_FIRST", view.is_v_first())}};
    auto chroma = luma;
    chroma.entry = planes.size() == 2 ? "write_chroma" : "write_chroma_planes";
    chroma.outputs.resize(planes.size() - 1, "y2");
    chroma.reads = 4;
    return {{luma, {planes.front()}}, {chroma, {planes.begin() + 1, planes.end()}}};
}

/// Writes so many elements of each texel of the plane, from the `first` on.
Script writing_bytes(const Storage& bound, std::int64_t first, std::int64_t count) {
    using namespace axis;
    const auto& [structure, geometry] = bound;
    const auto dtype = structure.dtype;
    const auto& stored = geometry.stored;
    const auto in_texel = static_cast<std::int64_t>(structure.format.bytes() / size_of(dtype));
    const auto room = geometry.planes.front().texels() * in_texel;
    const bool is_interleaved = structure.unpacked->is_interleaved();
    const bool is_partial = geometry.extent != stored;
    const auto reads = is_interleaved && stored[c] % count == 0            ? 1
                       : is_interleaved && stored[c] > 1 && stored[c] <= 4 ? 2
                                                                           : count;
    const auto in_cell = [](const Extent& extent) {
        return glm::ivec4(extent[w], extent[h], extent[d], extent[n]);
    };
    const auto first_channel =
        4 * geometry.first_group + (structure.lanes ? structure.lanes->channels[0] : 0);
    return {
        .name = "write_bytes",
        .inputs = {"x"},
        .outputs = {"y"},
        .constants = {Script::to_bits(dtype),
                      {"ELEMENT_BYTES", std::to_string(size_of(dtype))},
                      {"IN_TEXEL", std::to_string(in_texel)},
                      {"FIRST", std::to_string(first)},
                      {"COUNT", std::to_string(count)},
                      {"READS", std::to_string(reads)},
                      {"CHANNELS", std::to_string(stored[c])},
                      Script::flag("IS_INTERLEAVED", is_interleaved),
                      Script::flag("IN_A_ROW",
                                   stored[w] * (is_interleaved ? stored[c] : 1) % count == 0),
                      Script::flag("IS_ONE_PLANE", structure.one_plane),
                      Script::flag("IS_LONG", room > most_for_quotient),
                      Script::flag("IS_PARTIAL", is_partial),
                      Script::flag("SWAPS_RED_AND_BLUE", structure.unpacked->swaps_red_and_blue)},
        .parameters = {{"whole", in_cell(stored)},
                       {"per_whole", 1.0F / glm::vec4(in_cell(stored))},
                       {"origin", in_cell(geometry.origin)},
                       {"first_channel", static_cast<int>(first_channel)},
                       {"elements", static_cast<int>(elements_of(stored))}},
        .reads = static_cast<double>(reads),
        .skips = is_partial || room > elements_of(stored)};
}

/// A view may have only some of a texel's elements, so it takes a masked draw for each.
std::vector<Encoding> as_bytes(Plan& plan, const Storage& bound, SlotId plane) {
    const auto size = static_cast<std::int64_t>(size_of(bound.structure.dtype));
    const auto in_texel = bound.structure.format.lanes / size;
    if (bound.geometry.extent == bound.geometry.stored || in_texel == 1) {
        return {{writing_bytes(bound, 0, in_texel), {plane}}};
    }
    auto extent = bound.geometry.planes.front().extent;
    extent[axis::c] = size;
    std::vector<Encoding> encodings;
    for (std::int64_t i = 0; i < in_texel; ++i) {
        const auto last = (i + 1) * size - 1;
        encodings.push_back(
            {writing_bytes(bound, i, 1),
             {add_part(plan, plane, Picked{{i * size, last, last, last}}, extent)}});
    }
    return encodings;
}

/// Whether the encodings had better read what the pass reads than what it writes.
bool takes_its_place(const Plan& plan, const Pass& writer, const std::vector<Encoding>& encodings) {
    double reads = 0;
    for (const auto& [script, outputs] : encodings) {
        reads += script.reads *
                 static_cast<double>(texels_of(extent_of(plan.slots[outputs.front()].shape)));
    }
    // Odd sides add a little to two reads of each texel.
    const bool reads_seldom = reads < 2.5 * static_cast<double>(texels_of(plan.cells_of(writer)));
    return std::holds_alternative<Copy>(writer.kernel) && !writer.fusion.tail &&
           (reads_seldom || cost_of_maps(writer) <= 2);
}

} // namespace

void encode_output(Plan& plan, std::size_t output, const Storage& bound) {
    const auto inner = plan.outputs[output].slot;
    const auto port = plan.outputs[output].slot = plan.add_slot(plan.slots[inner]);
    std::vector<SlotId> planes;
    for (const auto& plane : bound.geometry.planes) {
        planes.push_back(add_part(plan, port, Plane{planes.size()}, plane.extent));
    }
    const auto encodings = bound.structure.yuv ? as_yuv(*bound.structure.yuv, planes)
                                               : as_bytes(plan, bound, planes.front());

    auto& passes = plan.passes;
    const auto writes_it = [&](const Pass& pass) {
        return contains(plan.holders_of(pass.outputs), inner);
    };
    if (none_of(passes, writes_it)) {
        plan.outputs[output].slot = inner;
        return;
    }
    const auto last_writer = *std::find_if(passes.rbegin(), passes.rend(), writes_it);
    Pass model{Copy{}, {inner}, {}, last_writer.dispatch, last_writer.settings};
    if (!plan.overwrites(inner)) {
        passes.insert(passes.begin(), {Copy{}, {port}, {inner}, model.dispatch, model.settings});
    }
    auto place = std::find_if(passes.rbegin(), passes.rend(), writes_it).base();
    if (plan.ends_of_reads()[inner] == 0 &&
        std::count_if(passes.begin(), passes.end(), writes_it) == 1 &&
        takes_its_place(plan, last_writer, encodings)) {
        model = last_writer;
        place = passes.erase(place - 1);
        plan.slots[inner].is_stored = false;
    }
    for (const auto& [script, outputs] : encodings) {
        model.kernel = script;
        model.outputs = outputs;
        place = passes.insert(place, model) + 1;
    }
}

} // namespace fragpool::plan
