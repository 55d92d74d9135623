#include "pairwise/factors.hpp"

namespace test {

using namespace fragpool;

namespace {

// The `second` port is a mask, weights, a gradient, indices, scores, or the other input of a map or
// a concat. The `list` is of boxes, rects or matrices, which are always f32.
const std::vector<Factor> factors{
    {"operator", "pool gradient unpool peaks warp summary histogram locate detect map program "
                 "convert gather concat"},
    {"reduction", "none avg max min sum rms lp count var std median percentile custom"},
    {"region", "window long disk whole adaptive axes boxes area bilinear rects matrices"},
    {"missing", "none skip mask both weights alpha"},
    {"border", "none edge reflect symmetric wrap constant"},
    {"weight", "none taps sigma linear cubic"},
    {"fit", "none stretch contain cover letterbox"},
    {"suppression", "none best blend every_class"},
    {"extras", "none f32 f16 u8"},
    {"indices", "no yes"},
    {"input", "f32 f16 u8 i8 u16 i16 i32"},
    {"second", "none f32 f16 u8 i8 u16 i16 i32"},
    {"output", "default f32 f16 u8 i8 u16 i16 i32"},
    {"channels", "one several many"},
    {"input_view", "plain crop turn channels yuv"},
    {"second_view", "none plain crop turn channels"},
    {"list_view", "none plain crop turn"},
    {"output_view", "plain crop channels"},
    {"input_holder", "own texture array volume buffer dense bytes"},
    {"output_holder", "own texture array volume buffer dense bytes"},
    {"buffers", "bound copied"},
    {"conversion", "none scale clamp"},
    {"model", "software phone desktop cheap_passes few_taps"},
    {"blends", "none close exact"},
    {"bias", "0 1 2 3"},
    {"dispatch", "fragment compute automatic"},
    {"storage", "picture folded"},
    {"draws", "whole strips"},
};

const std::vector<Rule> rules{
    {"operator=pool", "reduction!=none region!=rects|matrices"},
    {"operator!=pool", "weight!=taps|sigma indices=no missing!=weights"},
    {"operator!=warp", "weight!=linear|cubic fit=none"},
    {"operator=warp", "fit!=none"},
    {"operator!=detect", "suppression=none extras=none"},
    {"operator=detect", "suppression!=none"},
    {"operator!=pool|gradient", "reduction=none"},
    {"operator!=pool|warp|convert", "conversion=none"},
    {"operator!=pool|warp|summary", "border=none"},
    {"operator!=pool|warp|summary|histogram", "missing=none"},
    {"operator!=pool|warp|gradient|map|program|convert", "output=default"},
    {"operator=gradient", "reduction=avg|max|min region=window|long|whole|adaptive|axes "
                          "second!=none|i32 output=default|f32|f16"},
    {"operator=unpool", "region=window|long second=i32"},
    {"operator=peaks", "region=window second=none input!=i32 output_view!=channels"},
    {"operator=warp",
     "region=whole|boxes|rects|matrices border=none|edge missing=none|alpha second=none"},
    {"operator=summary", "region=window|long|whole|adaptive|boxes missing!=alpha input!=i32"},
    {"operator=histogram", "region=whole|adaptive|boxes missing!=alpha"},
    {"operator=locate", "region=whole second=none"},
    {"operator=locate input=i32", "channels=one"},
    {"operator=detect", "region=whole input!=i32 second!=none|i32 input_view!=turn|yuv "
                        "second_view!=turn"},
    {"operator=map|program", "region=whole second!=none output!=default"},

    {"operator=convert", "region=whole second=none"},
    {"operator=gather", "region=whole second=u8|i8|u16|i16|i32"},
    {"operator=concat", "region=whole second=f32"}, // It stands for the input's dtype.
    {"region=matrices", "fit=stretch"},
    {"fit=letterbox", "region=whole"},
    {"weight=linear|cubic", "region=whole input!=i32"},
    {"region=disk", "reduction=max|min indices=no"},
    {"region=area", "reduction=avg|sum"},
    {"region=bilinear", "reduction=avg missing=none"},
    {"region=boxes|rects|matrices", "list_view!=none"},
    {"region!=boxes|rects|matrices|area|bilinear", "list_view=none"},
    {"operator!=warp border!=none", "region=window|long indices=no"},
    {"border=constant", "missing=none"},
    {"weight=taps|sigma", "reduction=avg|sum region=window|long"},
    {"indices=yes", "reduction=max|min"},

    {"missing=mask|both|weights", "second!=none"},
    {"operator=pool|summary|histogram missing=none|skip|alpha", "second=none"},
    {"missing=weights", "reduction=avg|rms|var|std"},
    {"missing=alpha", "reduction=none|avg channels=several input!=i32"},
    {"second=none", "second_view=none"},
    {"second!=none", "second_view!=none"},

    {"input=i32", "reduction=none|max|min"},
    {"operator=pool|warp|convert output=i32", "input=i32"},
    {"input=i32 output=default|i32", "conversion!=scale"},
    {"input_view=yuv", "input=u8 channels!=many"},
    {"storage=folded", "input_holder=own|buffer|dense output_holder=own|buffer|dense"},
};

Dispatch dispatch_of(const Mix& mix, const Capabilities& driver) {
    const auto& name = mix.at("dispatch");
    return name == "fragment" || !driver.compute ? Dispatch::fragment
           : name == "compute"                   ? Dispatch::compute
                                                 : Dispatch::automatic;
}

} // namespace

const Covering& calls_and_plans() {
    static const Covering covering(factors, rules);
    return covering;
}

plan::CostModel model_of(const Mix& mix, const Capabilities& driver) {
    const auto& name = mix.at("model");
    const auto device = name == "phone"     ? DeviceClass::mobile
                        : name == "desktop" ? DeviceClass::desktop
                                            : DeviceClass::software;
    auto model =
        biased(plan::cost_model_for(device, dispatch_of(mix, driver)), std::stoul(mix.at("bias")));
    // A frame has some thousand times the texels of these tensors.
    model.pass /= 1e4;
    model.fetches_in_a_start /= 1e4;
    model.parallel_texels /= 1e3;
    model.inner_windows = std::min<std::int64_t>(model.inner_windows, 1);
    model.short_axis = 16;
    model.least_room = 0;
    model.longest_draw = mix.at("draws") == "strips" ? 2000 : model.longest_draw;
    model.has_teams = model.has_teams && driver.f32_targets && driver.max_texture_size >= 16384;
    model.write = name == "cheap_passes" ? 0 : model.write;
    model.max_taps = name == "few_taps" ? 16 : model.max_taps;
    model.loop_batch = 2; // Quicker to compile.
    return model;
}

} // namespace test
