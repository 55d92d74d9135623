// A pool finds each anchor's best class, and a top-k the candidates. Each candidate then notes, a
// bit for each, those that it would drop. Only the last step is serial, and it only clears bits.

#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "core/request/option_table.hpp"
#include "plan/operators/operators.hpp"
#include "plan/reduce/top_k.hpp"

#include <cmath>

namespace fragpool::plan {
namespace {

constexpr std::int64_t bits_in_texel = 128;
/// Of the candidates that one round chooses among.
constexpr std::int64_t texels_in_block = 4;

Result<void> check_lists(const TensorType& boxes, const TensorType& scores,
                         const DetectOptions& options) {
    auto sizes = extent_of(scores.shape);
    sizes[axis::c] = 4;
    if (spatial_axes_of(boxes.shape.layout()).size() != 1 || extent_of(boxes.shape) != sizes) {
        return invalid("detect needs boxes [N,A,4] and scores [N,A,classes] in layout nwc or ncw, "
                       "not {} and {}",
                       boxes.shape, scores.shape);
    }
    if (boxes.dtype == DType::i32 || scores.dtype == DType::i32) {
        return invalid("input dtype i32 conflicts with detect, whose results are f32");
    }
    if (options.centred && size_of(boxes.dtype) == 1) {
        return invalid("{} conflicts with boxes of {}, whose zero point would make their sides "
                       "wrong: convert them to floats first",
                       spell("centred"), boxes.dtype);
    }
    return {};
}

/// The scores, and their classes.
Result<std::vector<SlotId>> add_best_classes(Plan& plan, const TensorType& scores,
                                             const CostModel& model) {
    const PoolRequest best{
        Reduction::max,
        {.axes = 2, .out_dtype = DType::f32, .indices = IndexKind::plane, .skip = NAN}};
    const auto problem =
        TRY(resolve(best, {{shape_of(extent_of(scores.shape), Layout::nwc), scores.dtype}}));
    auto pool = plan_pool(problem, model);
    for (auto& pass : pool.passes) {
        pass.settings = std::make_shared<Settings>(settings_of(best));
    }
    const auto found = plan.join(pool, {{port::input, plan.add_input(port::scores, scores)}});
    return std::vector{found[0].slot, found[1].slot};
}

Script detecting(const char* entry, std::vector<std::string> inputs,
                 std::vector<std::string> outputs, const DetectOptions& options) {
    return {.name = "detect",
            .entry = entry,
            .inputs = std::move(inputs),
            .outputs = std::move(outputs),
            .constants = {Script::flag("CENTRED", options.centred),
                          Script::flag("AGNOSTIC", options.agnostic)},
            .parameters = {
                {"threshold", 0.0F,
                 [](const Settings& settings) -> Uniform { return *settings.threshold; }},
                {"iou", 0.0F, [](const Settings& settings) -> Uniform { return *settings.iou; }}}};
}

/// From the overlaps and the candidates, a round for each block of them. Gives the slot of each
/// place's candidate, and writes their anchors.
SlotId add_choices(Plan& plan, const DetectOptions& options, const std::vector<SlotId>& lists,
                   SlotId anchors) {
    const auto sets = extent_of(plan.slots[lists.front()].shape);
    const auto texels = sets[axis::w];
    std::optional<SlotId> chosen;
    for (std::int64_t first = 0; first < texels; first += texels_in_block) {
        const bool is_last = first + texels_in_block >= texels;
        auto keep = detecting(is_last ? "keep_last" : "keep_best", {"overlaps", "candidates"},
                              {"y"}, options);
        keep.loops = true;
        keep.constants.push_back({"BIT_TEXELS", std::to_string(std::min(texels, texels_in_block))});
        keep.constants.push_back({"CHOSEN_EARLIER", chosen ? "from_last_round" : "none_yet"});
        keep.parameters.push_back({"first_texel", static_cast<int>(first)});
        auto inputs = lists;
        if (chosen) {
            keep.inputs.emplace_back("earlier");
            inputs.push_back(*chosen);
        }
        chosen = plan.add_scratch({sets[axis::n], 1, 1, options.top, 1}, DType::i32);
        std::vector outputs{*chosen};
        if (is_last) {
            keep.outputs.emplace_back("y2");
            outputs.push_back(anchors);
        }
        plan.passes.push_back({std::move(keep), std::move(inputs), std::move(outputs)});
    }
    return *chosen;
}

} // namespace

Result<Plan> plan_detect(const DetectOptions& options, const Signature& signature,
                         const CostModel& model) {
    const auto scores = signature.type_of(port::scores, signature.leading);
    TRY(check_lists(signature.leading, scores, options));
    const auto images = extent_of(scores.shape)[axis::n];
    const auto anchors = extent_of(scores.shape)[axis::w];
    const auto compared =
        std::min<std::int64_t>(options.candidates.value_or(most_candidates), anchors);
    // Unless a cut was asked for, one more tells whether the list is whole.
    const auto count = options.candidates ? compared : std::min(compared + 1, anchors);
    Plan plan{"detect", Kind::tree};
    const auto boxes = plan.add_input(port::input, signature.leading);
    const auto best = TRY(add_best_classes(plan, scores, model));

    // The passes are short and each waits for the one before, so three merges at most.
    TopK top(plan, model, {images, 1, anchors, 0.6, 3}, count);
    top.list(detecting("list_anchors", {"boxes", "scores", "classes"}, {}, options),
             {boxes, best[0], best[1]});
    const auto corners = plan.add_scratch({images, 1, 1, count, 4}, DType::f32);
    const auto candidates = plan.add_scratch({images, 1, 1, count, 4}, DType::i32);
    top.finish(detecting("gather_candidates", {"boxes", "classes"}, {"y", "y2"}, options),
               {boxes, best[1]}, {corners, candidates});

    const auto overlaps =
        plan.add_scratch({images, 1, compared, ceil_div(compared, bits_in_texel), 4}, DType::i32);
    auto compare = detecting("find_overlaps", {"corners", "candidates"}, {"y"}, options);
    compare.loops = true;
    plan.passes.push_back({std::move(compare), {corners, candidates}, {overlaps}});

    const auto indices = plan.add_slot({{Layout::nw, {images, options.top}}, DType::i32});
    const auto chosen = add_choices(plan, options, {overlaps, candidates}, indices);

    const auto y = plan.add_slot({{Layout::nwc, {images, options.top, 6}}, DType::f32});
    plan.passes.push_back(
        {detecting("give_detections", {"chosen", "corners", "candidates"}, {"y"}, options),
         {chosen, corners, candidates},
         {y}});
    plan.outputs = {{port::output, y}, {port::indices, indices}};
    return plan;
}

} // namespace fragpool::plan
