// A warp with `antialias` resizes the widths and then the heights, as Pillow does. Where a pixel
// has more taps than one fragment may read, they are dealt out to chunks, which a second pass adds
// up.

#include "core/arithmetic.hpp"
#include "plan/operators/operators.hpp"

#include <cmath>

namespace fragpool::plan {
namespace {

class Resampler {
public:
    Resampler(const Warp& warp, const CostModel& model) : warp_(warp), model_(model) {}

    Plan plan() && {
        auto between = extent_of(warp_.input.shape);
        between[axis::w] = result_[axis::w];
        const auto x = plan_.add_input(port::input, warp_.input);
        const auto narrowed = plan_.add_scratch(between, saturates_ ? DType::u8 : DType::f32);
        plan_.outputs = {{port::output, plan_.add_slot(warp_.output)}};
        resize(axis::w, x, narrowed);
        resize(axis::h, narrowed, plan_.outputs.front().slot);
        return std::move(plan_);
    }

private:
    void resize(Axis a, SlotId x, SlotId y) {
        const auto step = steps_[a == axis::w ? 0 : 1];
        const auto reach = (warp_.antialias == Antialias::cubic ? 2 : 1) * std::max(step, 1.0);
        const auto taps = std::min<std::int64_t>(std::llround(std::ceil(2 * reach)) + 1,
                                                 extent_of(plan_.slots[x].shape)[a]);
        if (taps <= model_.max_taps) {
            plan_.passes.push_back({script_for("resample", a, 1, taps), {x}, {y}});
            return;
        }
        const std::int64_t chunks = std::llround(std::sqrt(taps));
        auto cells = extent_of(plan_.slots[y].shape);
        cells[a] *= chunks;
        const std::vector parts{plan_.add_scratch(cells, DType::f32),
                                plan_.add_scratch(cells, DType::f32)};
        auto spread = script_for("resample_chunk", a, chunks, ceil_div(taps, chunks));
        spread.outputs.emplace_back("y2");
        plan_.passes.push_back({std::move(spread), {x}, parts});
        auto collect = script_for("add_chunks", a, chunks, chunks);
        collect.inputs.emplace_back("masses");
        plan_.passes.push_back({std::move(collect), parts, {y}});
        plan_.uses(Kind::tree);
    }

    Script script_for(const char* entry, Axis a, std::int64_t chunks, std::int64_t reads) const {
        const bool is_first = a == axis::w;
        const auto& sampler = warp_.sampler;
        const bool has_bars = sampler.fit == Fit::contain || sampler.fit == Fit::letterbox;
        const auto image = sides_of(extent_of(warp_.input.shape));
        Script script{.name = "resample",
                      .entry = entry,
                      .inputs = {"x"},
                      .outputs = {"y"},
                      .constants = {{"AXIS", is_first ? "0" : "1"},
                                    Script::flag("IS_CUBIC", warp_.antialias == Antialias::cubic),
                                    Script::flag("ARE_FLOATS", is_float(warp_.input.dtype)),
                                    Script::flag("HAS_ALPHA", sampler.premultiplies),
                                    Script::flag("SATURATES", saturates_),
                                    Script::flag("FILLS", !is_first && has_bars && sampler.fills)},
                      .parameters = {{"image", glm::vec2(image)},
                                     {"corner", glm::vec2(inset_.corner)},
                                     {"steps", glm::vec2(steps_)},
                                     {"chunks", static_cast<int>(chunks)}},
                      .conversion = is_first ? Conversion{} : warp_.stations.conversion,
                      .reads = static_cast<double>(reads)};
        script.reads_in_line.fill(true);
        script.reads_in_line[a] = false;
        return script;
    }

    const Warp& warp_;
    const CostModel& model_;
    Extent result_ = extent_of(warp_.output.shape);
    Inset inset_ =
        inset_of(sides_of(extent_of(warp_.input.shape)), sides_of(result_), warp_.sampler.fit);
    glm::dvec2 steps_ = sides_of(extent_of(warp_.input.shape)) / inset_.sides;
    bool saturates_ = warp_.input.dtype == DType::u8 && !warp_.sampler.premultiplies;
    Plan plan_{"warp", Kind::separable};
};

} // namespace

Plan plan_resample(const Warp& warp, const CostModel& model) {
    return Resampler(warp, model).plan();
}

} // namespace fragpool::plan
