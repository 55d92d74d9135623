#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "plan/operators.hpp"
#include "plan/top_k.hpp"

#include <cmath>

// A pool finds each anchor's best class, and a top-k the candidates. Each candidate then notes, a
// bit for each, those that it would drop. Only the last step is serial, and it only clears bits.

namespace fragpool::plan {
namespace {

constexpr std::int64_t bits_in_texel = 128;

Result<void> check_lists(const TensorType& boxes, const TensorType& scores) {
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
        pass.request = std::make_shared<const Request>(best);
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
            .parameters = {{"threshold", 0.0F,
                            [](const Request& request) -> Uniform {
                                return std::get<DetectOptions>(request).threshold;
                            }},
                           {"iou", 0.0F, [](const Request& request) -> Uniform {
                                return std::get<DetectOptions>(request).iou;
                            }}}};
}

} // namespace

Result<Plan> plan_detect(const DetectOptions& options, const Signature& signature,
                         const CostModel& model) {
    const auto scores = signature.type_of(port::scores, signature.leading);
    TRY(check_lists(signature.leading, scores));
    const auto images = extent_of(scores.shape)[axis::n];
    const auto anchors = extent_of(scores.shape)[axis::w];
    const auto count = std::min<std::int64_t>(options.candidates, anchors);
    Plan plan{"detect", Kind::tree};
    const auto boxes = plan.add_input(port::input, signature.leading);
    const auto best = TRY(add_best_classes(plan, scores, model));

    TopK top(plan, model, {images, 1, anchors, 0.6, 3}, count);
    top.list(detecting("list_anchors", {"boxes", "scores", "classes"}, {}, options),
             {boxes, best[0], best[1]});
    const auto corners = plan.add_scratch({images, 1, 1, count, 4}, DType::f32);
    const auto candidates = plan.add_scratch({images, 1, 1, count, 4}, DType::i32);
    top.finish(detecting("gather_candidates", {"boxes", "classes"}, {"y", "y2"}, options),
               {boxes, best[1]}, {corners, candidates});

    const auto texels = ceil_div(count, bits_in_texel);
    const auto overlaps = plan.add_scratch({images, 1, count, texels, 4}, DType::i32);
    auto compare = detecting("find_overlaps", {"corners", "candidates"}, {"y"}, options);
    compare.loops = true;
    plan.passes.push_back({std::move(compare), {corners, candidates}, {overlaps}});

    const auto chosen = plan.add_scratch({images, 1, 1, options.top, 1}, DType::i32);
    const auto indices = plan.add_slot({{Layout::nw, {images, options.top}}, DType::i32});
    auto keep = detecting("keep_best", {"overlaps", "candidates"}, {"y", "y2"}, options);
    keep.loops = true;
    keep.constants.push_back({"BIT_TEXELS", std::to_string(texels)});
    keep.constants.push_back(
        {"NO_BITS", fmt::format("{}", fmt::join(std::vector<std::string>(
                                                    static_cast<std::size_t>(texels), "ivec4(0)"),
                                                ", "))});
    plan.passes.push_back({std::move(keep), {overlaps, candidates}, {chosen, indices}});

    const auto y = plan.add_slot({{Layout::nwc, {images, options.top, 6}}, DType::f32});
    plan.passes.push_back(
        {detecting("give_detections", {"chosen", "corners", "candidates"}, {"y"}, options),
         {chosen, corners, candidates},
         {y}});
    plan.outputs = {{port::output, y}, {port::indices, indices}};
    return plan;
}

} // namespace fragpool::plan
