#include "requests.hpp"

#include "core/problem/problem.hpp"

namespace fuzz {
namespace {

template <class Kind>
using As = std::type_identity<Kind>;

/// Has a `make` for each kind of request, or this file does not compile.
class Maker {
public:
    Maker(Arguments& arguments, Signature& signature)
        : any_(arguments), signature_(signature), shape_(signature.leading.shape) {}

    template <std::size_t... Index>
    Request any_of(std::index_sequence<Index...> /*kinds*/) {
        // Pools have by far the most choices.
        const auto wanted =
            any_.one_in(3) ? 0 : static_cast<std::size_t>(any_.up_to(sizeof...(Index) - 1));
        Request request;
        ((Index == wanted
              ? void(request.emplace<Index>(make(As<std::variant_alternative_t<Index, Request>>())))
              : void()),
         ...);
        return request;
    }

private:
    PoolRequest make(As<PoolRequest> /*kind*/) {
        PoolRequest request{any_.choice(Reduction::custom), pool_options()};
        if (request.reduction == Reduction::custom) {
            request.options.glsl =
                "vec4 neutral() { return vec4(0); } vec4 load(vec4 x) { return x; }"
                "vec4 combine(vec4 a, vec4 b) { return a + b; } vec4 finish(vec4 s, vec4 n) { "
                "return s; }";
        }
        return request;
    }

    GradientRequest make(As<GradientRequest> /*kind*/) { return {make(As<PoolRequest>())}; }

    UnpoolOptions make(As<UnpoolOptions> /*kind*/) {
        PoolOptions undone;
        add_window(undone);
        undone.count_pad = false;
        std::vector<std::int64_t> size;
        for (const Axis a : spatial_axes_of(shape_.layout())) {
            size.push_back(extent_of(shape_)[a]);
        }
        UnpoolOptions unpool{undone.window,
                             undone.stride,
                             undone.dilation,
                             undone.pad,
                             undone.round,
                             size,
                             any_.choice(IndexKind::window)};
        if (check(unpool)) {
            const auto pool = resolve({Reduction::max, undone}, {{shape_, DType::f32}});
            shape_ = pool ? pool->output.shape : shape_;
        }
        return unpool;
    }

    PeakOptions make(As<PeakOptions> /*kind*/) {
        return {spatial_sizes(1),
                any_.up_to(4097),
                any_.any_float(),
                any_.one_in(2),
                any_.choice(Plateau::first),
                any_.one_in(2)};
    }

    ProgramOptions make(As<ProgramOptions> /*kind*/) {
        ProgramOptions program{
            {"x"}, {{"a", any_.dtype_or_none()}}, {}, "void kernel() { write_a(vec4(1)); }"};
        if (any_.one_in(2)) {
            program.outputs.push_back({"b", any_.dtype_or_none()});
        }
        signature_.others.emplace("x", signature_.leading);
        return program;
    }

    MapRequest make(As<MapRequest> /*kind*/) {
        constexpr std::array expressions{"x * gain", "x.wzyx + y", "x_texel(out_at - 1, out_group)",
                                         "x_sample(vec2(out_at.xy), 0, out_group) * y"};
        const std::string_view expression = expressions.at(static_cast<std::size_t>(any_.up_to(3)));
        MapRequest map{{"x"},
                       std::string(expression),
                       {{{"gain", UniformType::float1, 2.0F}},
                        any_.dtype_or_none(),
                        any_.one_in(4) ? any_.up_to(5) : 0}};
        signature_.others.emplace("x", signature_.leading);
        if (expression.ends_with('y')) {
            map.inputs.emplace_back("y");
            add_like_input("y");
        }
        return map;
    }

    WarpOptions make(As<WarpOptions> /*kind*/) {
        WarpOptions options{.size = any_.sizes(any_.one_in(2) ? 1 : 2, 1),
                            .fit = any_.choice(Fit::letterbox),
                            .nearest = any_.one_in(3)};
        options.samples = any_.one_in(3) ? any_.up_to(9) : 1;
        options.border = any_.one_in(4) ? Border::edge : Border::none;
        options.fill = reals_or_none();
        options.alpha = any_.one_in(6);
        options.scale = reals_or_none();
        options.out_dtype = any_.dtype_or_none();
        options.antialias = any_.one_in(3) ? any_.choice(Antialias::cubic) : Antialias::none;
        const auto count = any_.size(0);
        // The checks would have refused a list beside these.
        const bool is_whole = options.antialias != Antialias::none || options.fit == Fit::letterbox;
        switch (is_whole ? 0 : any_.up_to(4)) {
        case 1: add_floats(port::rects, {Layout::nc, {count, 5}}); break;
        case 2: add_floats(port::boxes, {Layout::nc, {count, 4}}); break;
        case 3: add_floats(port::matrices, {Layout::nwc, {count, 2 + any_.up_to(1), 3}}); break;
        default: break;
        }
        return options;
    }

    SummaryOptions make(As<SummaryOptions> /*kind*/) {
        PoolOptions region;
        add_region(region);
        SummaryOptions options{{},         region.window, region.stride, region.dilation,
                               region.pad, region.round};
        for (const auto statistic :
             {Reduction::count, Reduction::min, Reduction::max, Reduction::sum, Reduction::avg,
              Reduction::rms, Reduction::var, Reduction::std}) {
            if (any_.one_in(3)) {
                options.of.push_back(statistic);
            }
        }
        options.border = any_.one_in(6) ? any_.choice(Border::constant) : Border::none;
        return over_zones(options, region);
    }

    HistogramOptions make(As<HistogramOptions> /*kind*/) {
        PoolOptions region{.global = any_.one_in(2)};
        region.size = region.global ? Sizes() : spatial_sizes(1);
        const HistogramOptions options{
            any_.up_to(1025), any_.one_in(3) ? Reals() : Reals{any_.any_float(), any_.any_float()}};
        return over_zones(options, region);
    }

    LocateOptions make(As<LocateOptions> /*kind*/) {
        LocateOptions options;
        switch (any_.up_to(2)) {
        case 0: options.weigh = any_.choice(Weigh::value); break;
        case 1: options.softmax = any_.any_float(); break;
        default: options.labels = any_.up_to(257);
        }
        options.threshold = any_.one_in(3) ? std::optional(any_.any_float()) : std::nullopt;
        return options;
    }

    DetectOptions make(As<DetectOptions> /*kind*/) {
        const auto extent = extent_of(shape_);
        shape_ = {Layout::nwc, {extent[axis::n], extent[axis::w], 4}};
        const TensorType scores{{Layout::nwc, {extent[axis::n], extent[axis::w], any_.size(1)}},
                                any_.choice(DType::i32)};
        signature_.others.emplace(port::scores, scores);
        if (any_.one_in(2)) {
            add_floats(port::extras,
                       {Layout::nwc, {extent[axis::n], extent[axis::w], 1 + any_.up_to(257)}});
        }
        DetectOptions options{
            any_.up_to(1025), any_.any_float(),
            any_.any_float(), any_.one_in(2) ? std::optional(any_.up_to(4097)) : std::nullopt,
            any_.one_in(2),   any_.one_in(2)};
        options.blend = any_.one_in(3);
        options.every_class = any_.one_in(3);
        return options;
    }

    ConvertOptions make(As<ConvertOptions> /*kind*/) {
        return {reals_or_none(), reals_or_none(),
                any_.one_in(3) ? Clamp{any_.any_float(), any_.any_float()} : Clamp{},
                any_.dtype_or_none()};
    }

    GatherOptions make(As<GatherOptions> /*kind*/) {
        const auto layout = static_cast<Layout>(any_.up_to(static_cast<int>(Layout::nhw)));
        add_sound(port::table,
                  {{layout, any_.sizes(name_of(layout).size(), 1)}, any_.choice(DType::i32)});
        return {any_.any_float()};
    }

    ConcatOptions make(As<ConcatOptions> /*kind*/) {
        const ConcatOptions options{any_.one_in(2) ? std::optional(any_.up_to(5)) : std::nullopt};
        const auto axes = axes_of(shape_.layout());
        const Axis along = options.axis && *options.axis < std::ssize(axes)
                               ? axes[static_cast<std::size_t>(*options.axis)]
                               : axis::c;
        auto part = signature_.leading;
        for (int number = 1, count = 2 + any_.up_to(6); number <= count; ++number) {
            add_sound(fmt::format("tensor {}", number), part);
            auto extent = extent_of(part.shape);
            extent[along] = any_.size(1);
            part.shape = shape_of(extent, shape_.layout());
        }
        return options;
    }

    /// A tensor that exists has passed its check, so a like of the input stands in for any other.
    void add_sound(const std::string& port, const TensorType& type) {
        signature_.others.emplace(
            port, check_tensor(type.shape, type.dtype, "") ? type : signature_.leading);
    }

    template <class Options>
    Options over_zones(Options options, const PoolOptions& region) {
        options.global = region.global;
        options.size = region.size;
        options.skip = any_.one_in(4) ? std::optional<double>(any_.any_float()) : std::nullopt;

        if (!region.size.empty() && any_.one_in(2)) {
            add_floats(port::boxes, {Layout::nc, {any_.size(0), 5}});
        }
        if (any_.one_in(3)) {
            add_like_input(port::mask);
        }
        return options;
    }

    void add_floats(const char* port, const Shape& shape) {
        signature_.others.emplace(port, TensorType{shape, DType::f32});
    }

    void add_like_input(const char* port) {
        auto extent = extent_of(shape_);
        extent[axis::c] = any_.one_in(2) ? 1 : extent[axis::c];
        signature_.others.emplace(
            port, TensorType{shape_of(extent, shape_.layout()), any_.choice(DType::i32)});
    }

    Reals reals_or_none() { return any_.one_in(6) ? Reals(any_.any_float()) : Reals(); }

    Sizes spatial_sizes(std::int64_t least) {
        return any_.sizes(any_.one_in(2) ? spatial_axes_of(shape_.layout()).size()
                                         : static_cast<std::size_t>(1 + any_.one_in(32)),
                          least);
    }

    PoolOptions pool_options() {
        PoolOptions options;
        do {
            add_region(options);
        } while (any_.one_in(32));
        if (any_.one_in(6)) {
            options.indices = any_.choice(IndexKind::window);
            options.ties = any_.choice(Ties::last);
        }
        if (any_.one_in(8)) {
            options.clamp = {any_.any_float(), any_.any_float()};
        }
        if (any_.one_in(16)) {
            options.p = any_.any_float();
        }
        options.out_dtype = any_.dtype_or_none();
        if (any_.one_in(3)) {
            add_extras(options);
        }
        return options;
    }

    void add_extras(PoolOptions& options) {
        options.border = any_.one_in(3) ? any_.choice(Border::constant) : Border::none;
        options.disk = any_.one_in(8);
        if (!options.size.empty()) {
            options.boxes = any_.one_in(2) ? std::optional(any_.size(0)) : std::nullopt;
            options.sampling = any_.choice(Sampling::bilinear_legacy);
            options.samples = any_.one_in(4) ? any_.up_to(17) : 0;
        }
        options.scale = reals_or_none();
        options.sigma = reals_or_none();
        options.skip = any_.one_in(4) ? std::optional<double>(any_.any_float()) : std::nullopt;
        options.weighting = any_.one_in(3) ? any_.choice(Weighting::alpha) : Weighting::none;
        if (options.weighting == Weighting::mask || options.weighting == Weighting::weights) {
            add_like_input(port::mask);
        }
        options.percent = any_.one_in(6) ? std::optional(any_.up_to(101'000) / 1e3) : std::nullopt;
    }

    void add_region(PoolOptions& options) {
        switch (any_.up_to(7)) {
        case 1: options.global = true; break;
        case 2: options.size = spatial_sizes(1); break;
        case 3:
            options.axes =
                any_.one_in(2) ? Sizes{any_.up_to(5), any_.up_to(5) - 1} : Sizes(any_.up_to(5));
            break;
        default: add_window(options);
        }
    }

    void add_window(PoolOptions& options) {
        options.window = spatial_sizes(1);
        options.stride = any_.one_in(2) ? spatial_sizes(1) : Sizes(1);
        options.dilation = any_.one_in(3) ? spatial_sizes(1) : Sizes();
        options.count_pad = any_.one_in(8);
        options.pad.mode = any_.choice(Padding::Mode::same_lower);
        if (options.pad.mode == Padding::Mode::given || any_.one_in(32)) {
            options.pad.before = spatial_sizes(0);
            options.pad.after = spatial_sizes(0);
            options.round = any_.choice(Rounding::round);
        }
    }

    Arguments& any_;
    Signature& signature_;
    Shape& shape_;
};

} // namespace

Request any_request(Arguments& arguments, Signature& signature) {
    return Maker(arguments, signature)
        .any_of(std::make_index_sequence<std::variant_size_v<Request>>());
}

} // namespace fuzz
