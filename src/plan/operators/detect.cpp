// A pool finds each anchor's best class, and a top-k the candidates. Each candidate then notes, a
// bit for each, those that it would drop. Only the next step is serial, and it only clears bits.
// The last pass fetches what the kept ones carry, and blends it.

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

Result<void> check_extras(const TensorType& extras, const TensorType& boxes) {
    constexpr std::int64_t most = 256;
    auto sizes = extent_of(boxes.shape);
    sizes[axis::c] = std::min(extent_of(extras.shape)[axis::c], most);
    if (extent_of(extras.shape) != sizes || extras.dtype == DType::i32) {
        return invalid(
            "{} is {} of shape {}, but needs to be [{},{},E] with E up to {}, and not i32",
            spell("extras"), extras.dtype, extras.shape, sizes[axis::n], sizes[axis::w], most);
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

/// The corners of the best `count` candidates, and the candidates themselves.
Result<std::array<SlotId, 2>> add_candidates(Plan& plan, const DetectOptions& options, SlotId boxes,
                                             const TensorType& scores, std::int64_t count,
                                             const CostModel& model) {
    const auto extent = extent_of(scores.shape);
    const bool lists_all = options.every_class || extent[axis::c] == 1;
    const auto best = lists_all ? std::vector{plan.add_input(port::scores, scores)}
                                : TRY(add_best_classes(plan, scores, model));
    const auto in_anchor = lists_all ? extent[axis::c] : 1;
    const auto script_for = [&](const char* entry, std::vector<std::string> inputs,
                                std::vector<std::string> outputs) {
        auto script = detecting(entry, std::move(inputs), std::move(outputs), options);
        script.inputs.resize(script.inputs.size() + best.size() - 1, "classes");
        script.constants.push_back({"CLASS_OF", lists_all ? "own_class" : "best_class"});
        script.parameters.push_back({"in_anchor", static_cast<int>(in_anchor)});
        return script;
    };

    // The passes are short and each waits for the one before, so three merges at most.
    TopK top(
        plan, model,
        {extent[axis::n], 1, extent[axis::w] * in_anchor, 0.6 / static_cast<double>(in_anchor), 3},
        count);
    std::vector inputs{boxes};
    inputs.insert(inputs.end(), best.begin(), best.end());
    auto list = script_for("list_anchors", {"boxes", "scores"}, {});
    list.moves = true;
    top.list(std::move(list), inputs);
    const std::array results{plan.add_scratch({extent[axis::n], 1, 1, count, 4}, DType::f32),
                             plan.add_scratch({extent[axis::n], 1, 1, count, 4}, DType::i32)};
    inputs.erase(inputs.begin() + 1);
    top.finish(script_for("gather_candidates", {"boxes"}, {"y", "y2"}), inputs,
               {results[0], results[1]});
    return results;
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
    const auto listed = anchors * (options.every_class ? extent_of(scores.shape)[axis::c] : 1);
    if (options.blend && !options.candidates && anchors > most_candidates) {
        return invalid("{} of {} anchors needs {}: only the best {} can be blended", spell("blend"),
                       anchors, spell("candidates"), most_candidates);
    }
    const auto compared =
        std::min<std::int64_t>(options.candidates.value_or(most_candidates), listed);
    // Unless a cut was asked for, one more tells whether the list is whole.
    const auto count = options.candidates ? compared : std::min(compared + 1, listed);

    Plan plan{"detect", Kind::tree};
    const auto boxes = plan.add_input(port::input, signature.leading);
    const auto [corners, candidates] =
        TRY(add_candidates(plan, options, boxes, scores, count, model));

    const auto set_texels = ceil_div(compared, bits_in_texel);
    const auto overlaps = plan.add_scratch({images, 1, compared, set_texels, 4}, DType::i32);
    auto compare = detecting("find_overlaps", {"corners", "candidates"}, {"y"}, options);
    compare.loops = true;
    plan.passes.push_back({std::move(compare), {corners, candidates}, {overlaps}});

    const auto indices = plan.add_slot({{Layout::nw, {images, options.top}}, DType::i32});
    const auto chosen = add_choices(plan, options, {overlaps, candidates}, indices);

    auto give = detecting("give_detections", {"chosen", "corners", "candidates"}, {"y"}, options);
    std::vector inputs{chosen, corners, candidates};
    give.reads = 2;
    give.moves = !options.blend;
    std::int64_t numbers = 6;
    const auto extras = signature.others.find(port::extras);
    if (extras != signature.others.end()) {
        TRY(check_extras(extras->second, signature.leading));
        numbers += extent_of(extras->second.shape)[axis::c];
        give.inputs.emplace_back("extras");
        inputs.push_back(plan.add_input(port::extras, extras->second));
    }
    if (options.blend) {
        auto claim = detecting("claim_members", {"chosen", "overlaps"}, {"y"}, options);
        claim.loops = give.loops = true;
        give.inputs.emplace_back("members");
        inputs.push_back(plan.add_scratch({images, 1, options.top, set_texels, 4}, DType::i32));
        plan.passes.push_back({std::move(claim), {chosen, overlaps}, {inputs.back()}});
    }
    give.constants.push_back({"EXTRAS_OF", numbers > 6 ? "given_extras" : "no_extras"});
    give.constants.push_back({"KEPT_ROW", options.blend ? "blended_row" : "row_of"});
    const auto y = plan.add_slot({{Layout::nwc, {images, options.top, numbers}}, DType::f32});
    plan.passes.push_back({std::move(give), std::move(inputs), {y}});
    plan.outputs = {{port::output, y}, {port::indices, indices}};
    return plan;
}

} // namespace fragpool::plan
