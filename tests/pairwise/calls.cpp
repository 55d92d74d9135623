#include "pairwise/calls.hpp"

#include "core/enumerations.hpp"
#include "core/text.hpp"
#include "reference/answers.hpp"
#include "reference/moves.hpp"
#include "reference/views.hpp"
#include "support/catch.hpp"
#include "support/embedded.hpp"
#include "support/forcing.hpp"
#include "support/trials.hpp"
#include "support/warps.hpp"

#include <cmath>
#include <numeric>

namespace test {

using namespace fragpool;

namespace {

using Results = std::vector<Values>;

template <class Enum>
Enum enumerator(const std::string& name) {
    const auto& names = enumeration<Enum>.names;
    return static_cast<Enum>(std::find(names.begin(), names.end(), name) - names.begin());
}

constexpr const char* rms_in_glsl = R"(
    vec4 neutral() { return vec4(0.0); }
    vec4 load(vec4 x) { return x * x; }
    vec4 combine(vec4 a, vec4 b) { return a + b; }
    vec4 finish(vec4 combined, vec4 count) { return sqrt(combined / count); })";

class Caller {
public:
    Caller(Backend& backend, Random& random, const Mix& mix)
        : backend_(backend), random_(random), mix_(mix) {}

    Call pool() {
        auto trial = any_pool();
        auto& options = trial.options;
        options.empty = random_.among<std::optional<double>>({{}, 9.5, -1e9});
        if (is("indices", "yes")) {
            options.indices = options.boxes ? IndexKind::plane : any_index_kind(random_, options);
            options.ties = random_.among({Ties::first, Ties::last});
        }
        if (trial.reduction == Reduction::percentile) {
            options.percent = static_cast<double>(random_.between(0, 100'000)) / 1000;
        } else if (trial.reduction == Reduction::lp) {
            options.p = random_.among({1.5F, 3.0F});
        }
        add_conversion(options);
        const auto reduction = trial.reduction;
        trial.reduction = reduction == Reduction::custom ? Reduction::rms : reduction;
        const auto ports = ports_for(trial);
        const auto expected = reference::pool(trial.reduction, ports.x, options, ports.extras);
        options.glsl = reduction == Reduction::custom ? rms_in_glsl : "";
        return {[=, &gpu = backend_] {
                    const auto y = must(gpu.pool_with(reduction, ports.bindings, options));
                    return y.indices ? std::vector{y.values, y.indices} : std::vector{y.values};
                },
                [=](const Results& got) {
                    check_equal(got[0], expected.values,
                                tolerance_of(trial, ports.x, expected.values.dtype));
                    if (options.indices) {
                        check_equal(got.at(1), expected.indices);
                    }
                }};
    }

    Call gradient() {
        auto trial = any_pool();
        trial.options.out_dtype = output_dtype();
        const auto ports = ports_for(trial);
        auto dy = random_.values(reference::geometry(trial.shape, trial.options)->output,
                                 dtype_of("second"));
        const auto given = upload(dy, "second_view");
        return {[=, &gpu = backend_] {
                    return std::vector{must(
                        gpu.gradient(trial.reduction, ports.bindings.input, given, trial.options))};
                },
                [=](const Results& got) {
                    auto tolerance = tolerance_for(Reduction::sum, dy, got[0].dtype);
                    tolerance.absolute = 2.5e-5 * largest_of(dy.dtype);
                    check_equal(got[0],
                                reference::gradient(trial.reduction, ports.x, dy, trial.options),
                                tolerance);
                }};
    }

    Call unpool() {
        auto trial = any_pool();
        auto& pool = trial.options;
        pool.indices = any_index_kind(random_, pool);
        auto pooled =
            reference::pool(Reduction::max, random_.values(trial.shape, trial.dtype), pool);
        const auto values = upload(pooled.values, "input_view");
        const auto indices = upload(pooled.indices, "second_view");
        std::vector<std::int64_t> size;
        for (const Axis a : spatial_axes_of(trial.shape.layout())) {
            size.push_back(extent_of(trial.shape)[a]);
        }
        const UnpoolOptions options{pool.window, pool.stride, pool.dilation, pool.pad,
                                    pool.round,  size,        *pool.indices};
        return giving(reference::unpool(pooled, trial.shape, pool), {},
                      [=, &gpu = backend_] { return gpu.unpool(values, indices, options); });
    }

    Call peaks() {
        auto x = any_values(any_shape(), dtype_of("input"));
        const auto input = upload(x, "input_view");
        const PeakOptions options{.window = random_.between(1, 4),
                                  .top = random_.among({1, 2, 20, 300}),
                                  .per_channel = random_.one_in(2),
                                  .plateau = random_.among({Plateau::all, Plateau::first})};
        return giving(reference::peaks(x, options),
                      [=, &gpu = backend_] { return gpu.peaks(input, options); });
    }

    Call warp() {
        auto x = random_.values(any_shape(), dtype_of("input"));
        WarpOptions options{.size = {random_.between(1, 12), random_.between(1, 12)}};
        options.fit = enumerator<Fit>(mix_.at("fit"));
        options.antialias = enumerator<Antialias>(mix_.at("weight"));
        const bool is_filtered = options.antialias != Antialias::none;
        options.alpha = is("missing", "alpha");
        options.nearest =
            x.dtype == DType::i32 || (!options.alpha && !is_filtered && random_.one_in(4));
        options.samples = options.nearest || is_filtered ? 1 : random_.among({1, 1, 2, 3});
        options.border = enumerator<Border>(mix_.at("border"));
        options.fill = options.border == Border::none ? Reals{114} : Reals{};
        add_conversion(options);
        // An alpha near 0 would magnify the rounding of a position.
        for (auto& value : x.data) {
            value = options.alpha ? nearest(1 + std::abs(value) / 2, x.dtype) : value;
        }
        const auto input = upload(x, "input_view");
        auto placements = is("region", "whole") ? reference::Placements{}
                                                : any_placements(random_, mix_.at("region"));
        options.rects = upload(placements.rects, "list_view");
        options.boxes = upload(placements.boxes, "list_view");
        options.matrices = upload(placements.matrices, "list_view");
        return {[=, &gpu = backend_] { return std::vector{must(gpu.warp(input, options))}; },
                [=](const Results& got) { check_warp(got[0], x, options, placements); }};
    }

    Call summary() {
        const auto trial = any_pool();
        const auto& pool = trial.options;
        const auto ports = ports_for(trial);
        const auto options =
            over_zones(SummaryOptions{any_statistics(random_), pool.window, pool.stride,
                                      pool.dilation, pool.pad, pool.round, pool.border, pool.fill},
                       pool, ports.bindings);
        return giving(reference::summary(ports.x, options.of, pool, ports.extras),
                      {1e-5, is_float(trial.dtype) ? 1e-4 : 2e-5},
                      [=, &gpu = backend_] { return gpu.summary(ports.bindings.input, options); });
    }

    Call histogram() {
        const auto trial = any_pool();
        const auto ports = ports_for(trial);
        const auto range = is_float(trial.dtype)       ? Reals{-1, 1.5F}
                           : size_of(trial.dtype) == 1 ? Reals{-49, 98}
                           : size_of(trial.dtype) == 2 ? Reals{-16'000'001, 30'001}
                                                       : Reals{-0x1p31F, 2e9F};
        const auto options = over_zones(HistogramOptions{random_.among({1, 7, 64, 300}), range},
                                        trial.options, ports.bindings);
        return giving(
            reference::histogram(ports.x, options.bins, range[0], range[1], trial.options,
                                 ports.extras),
            {}, [=, &gpu = backend_] { return gpu.histogram(ports.bindings.input, options); });
    }

    Call locate() {
        auto x = any_values(any_shape(), dtype_of("input"));
        const auto input = upload(x, "input_view");
        const bool may_label = is("channels", "one") && !is_float(x.dtype);
        const auto options =
            x.dtype == DType::i32 || (may_label && random_.one_in(2))
                ? LocateOptions{.labels = 5}
                : random_.among<LocateOptions>(
                      {{.threshold = 1}, {.weigh = Weigh::value}, {.softmax = 0.01F}});
        return giving(reference::locate(x, options), {1e-5, 1e-4},
                      [=, &gpu = backend_] { return gpu.locate(input, options); });
    }

    Call detect() {
        const Extent extent{random_.between(1, 2), 1, 1, random_.among({9, 200, 700}),
                            4 + any_channels()};
        auto x = any_predictions(random_, shape_of(extent, Layout::nwc), false);
        std::vector<std::int64_t> classes(static_cast<std::size_t>(extent[axis::c] - 4));
        std::iota(classes.begin(), classes.end(), 4);
        auto box_values = reference::with_channels(x, {0, 1, 2, 3});
        box_values.dtype = dtype_of("input");
        auto score_values =
            random_.values(reference::with_channels(x, classes).shape, dtype_of("second"));
        const reference::Elements box_at(box_values);
        const reference::Elements score_at(score_values);
        x = reference::tabulated(x.shape, x.dtype, [&](Extent at) {
            return (at[axis::c] -= 4) >= 0 ? score_at[at] : (at[axis::c] += 4, box_at[at]);
        });
        const auto boxes = upload(box_values, "input_view");
        const auto scores = upload(score_values, "second_view");
        DetectOptions options{.top = random_.among({1, 10, 300}),
                              .iou = random_.among({0.25F, 0.5F}),
                              .centred = size_of(box_values.dtype) > 1 && random_.one_in(2),
                              .agnostic = random_.one_in(2)};
        if (random_.one_in(2)) {
            options.candidates = random_.among({1, 100});
        }
        options.every_class = is("suppression", "every_class");
        options.agnostic = options.agnostic && !options.every_class;
        options.blend = is("suppression", "blend");
        options.threshold = options.blend ? 0 : options.threshold;
        Values extras;
        if (!is("extras", "none")) {
            extras = random_.values(
                {Layout::nwc, {extent[axis::n], extent[axis::w], random_.among({1, 2, 3, 13})}},
                dtype_of("extras"));
            options.extras = upload(extras, "second_view");
        }
        return giving(
            reference::detect(x, options, extras),
            [=, &gpu = backend_] { return gpu.detect(boxes, scores, options); },
            options.blend ? Tolerance{1e-5, 1e-4} : Tolerance{});
    }

    Call convert() {
        auto x = random_.values(any_shape(), dtype_of("input"));
        const auto input = upload(x, "input_view");
        ConvertOptions options;
        add_conversion(options);
        const auto expected = reference::convert(x, options);
        const bool rounds = !options.scale.empty();
        return giving(expected,
                      rounds ? Tolerance{expected.dtype == DType::f16 ? 1e-3 : 2e-7,
                                         is_float(expected.dtype) ? 1e-5 : 1}
                             : Tolerance{},
                      [=, &gpu = backend_] { return gpu.convert(input, options); });
    }

    Call gather() {
        auto shape = any_shape();
        const bool is_listed = is("input_view", "plain crop") && random_.one_in(2);
        const auto rows = random_.between(1, 40);
        shape = !is_listed ? shape
                : is("channels", "one")
                    ? Shape{rows}
                    : Shape(random_.among({Layout::hw, Layout::nw}), {rows, any_channels()});
        auto table = any_values(shape, dtype_of("input"));
        const auto input = upload(table, "input_view");
        const auto sizes = extent_of(table.shape);
        const auto positions = is_listed ? rows : sizes[axis::d] * sizes[axis::h] * sizes[axis::w];
        const Shape places{!is_listed && sizes[axis::n] > 1 ? sizes[axis::n]
                                                            : random_.between(1, 2),
                           random_.between(1, 6), random_.between(1, 9),
                           shape.rank() == 1 ? random_.between(1, 6) : 1};
        auto indices = reference::tabulated(places, dtype_of("second"), [&](const Extent&) {
            return reference::converted(static_cast<double>(random_.between(-2, positions + 1)),
                                        dtype_of("second"), {}, 0);
        });
        const auto at = upload(indices, "second_view");
        const auto fill = random_.among({0.0, 123'456'789.0, -7.5});
        return giving(reference::gather(table, indices, fill), {},
                      [=, &gpu = backend_] { return gpu.gather(input, at, {fill}); });
    }

    Call concat() {
        std::vector parts{any_values(any_shape(), dtype_of("input"))};
        std::vector tensors{upload(parts[0], "input_view")};
        const auto shape = parts[0].shape;
        const auto place = random_.between(1, std::ssize(shape.sizes()) - 1);
        const ConcatOptions options{random_.one_in(2) ? std::optional(static_cast<int>(place))
                                                      : std::nullopt};
        const Axis along =
            options.axis ? axes_of(shape.layout())[static_cast<std::size_t>(place)] : axis::c;
        for (auto more = random_.among({1, 1, 2, 7}); more > 0; --more) {
            auto extent = extent_of(shape);
            extent[along] = random_.among({1, 3, 4, 8});
            parts.push_back(any_values(shape_of(extent, shape.layout()), parts[0].dtype));
            tensors.push_back(upload(parts.back(), "second_view"));
        }
        return giving(reference::concat(parts, options), {},
                      [=, &gpu = backend_] { return gpu.concat(tensors, options); });
    }

    /// Of two inputs, by a map or by a program.
    Call sum() {
        auto first = random_.values(any_shape(), dtype_of("input"));
        auto second = random_.values(first.shape, dtype_of("second"));
        const auto a = upload(first, "input_view");
        const auto b = upload(second, "second_view");
        Values expected{first.shape, *output_dtype(), {}};
        for (std::size_t i = 0; i < first.data.size(); ++i) {
            expected.data.push_back(reference::converted(static_cast<float>(first.data[i]) +
                                                             static_cast<float>(second.data[i]),
                                                         expected.dtype, {}, 0));
        }
        const ProgramOptions program{
            .inputs = {"a", "b"},
            .outputs = {{"y", expected.dtype}},
            .body = "void kernel() { y_write(a_texel(out_at, out_group) + b_texel(out_at, "
                    "out_group)); }"};
        return giving(expected, {}, [=, &gpu = backend_, is_map = is("operator", "map")] {
            return is_map
                       ? gpu.map({{"a", a}, {"b", b}}, "vec4(a) + vec4(b)",
                                 {.out_dtype = expected.dtype})
                       : gpu.run_program(program, expected.shape, {.named = {{"a", a}, {"b", b}}})
                             .transform([](const auto& outputs) { return outputs[0]; });
        });
    }

private:
    struct Ports {
        Values x;
        reference::Extras extras{};
        Bindings bindings{};
    };

    static Call giving(const Values& expected, Tolerance tolerance,
                       const std::function<Result<Tensor>()>& make) {
        return {[=] { return std::vector{must(make())}; },
                [=](const Results& got) { check_equal(got[0], expected, tolerance); }};
    }

    static Call giving(const reference::Pooled& expected,
                       const std::function<Result<Indexed>()>& make, Tolerance tolerance = {}) {
        return {[=] {
                    const auto found = must(make());
                    return std::vector{found.values, found.indices};
                },
                [=](const Results& got) {
                    check_equal(got[1], expected.indices);
                    check_equal(got[0], expected.values, tolerance);
                }};
    }

    template <class Options>
    static Options over_zones(Options options, const PoolOptions& pool, const Bindings& bindings) {
        options.global = pool.global;
        options.size = pool.size;
        options.boxes = bindings.boxes;
        options.sampling = pool.sampling;
        options.skip = pool.skip;
        options.mask = bindings.mask;
        return options;
    }

    bool is(const char* factor, std::string_view levels) const {
        return has_word(levels, mix_.at(factor));
    }

    DType dtype_of(const char* port) const { return enumerator<DType>(mix_.at(port)); }

    std::optional<DType> output_dtype() const {
        return is("output", "default") ? std::nullopt : std::optional(dtype_of("output"));
    }

    /// A YUV view has elements of its own, which replace the given ones.
    Tensor upload(Values& values, const char* view) {
        if (values.data.empty()) {
            return {};
        }
        return is(view, "yuv") ? upload_as_yuv(backend_, random_, values)
                               : Embedded(backend_, random_, values, mix_.at(view),
                                          Embedded::Use::read, mix_.at("input_holder"))
                                     .tensor;
    }

    std::int64_t any_channels() {
        return is("channels", "one")    ? 1
               : is("channels", "many") ? random_.among({5, 8, 9})
               : is("missing", "alpha") ? random_.among({2, 4})
                                        : random_.between(2, 4);
    }

    Shape any_shape() {
        const bool is_plane = is("input_view", "turn yuv") || is("second_view", "turn") ||
                              !is("list_view", "none") || is("region", "disk bilinear") ||
                              is("operator", "warp locate");
        const std::size_t spatial = is_plane ? 2 : random_.among<std::size_t>({1, 2, 2, 3});
        // Regions of some thousand elements have teams, and boxes of a few hundred have no tree.
        const bool is_large =
            is("region", "whole adaptive boxes") && !is("operator", "warp") && random_.one_in(2);
        const auto like = random_.shape(spatial, std::array{150, 20, 7}.at(spatial - 1));
        auto extent = extent_of(like);
        extent[axis::c] = any_channels();
        const auto more = is_large ? 45 : is("region", "long") && spatial < 3 ? 16 : 0;
        extent[axis::w] += more;
        extent[axis::h] += spatial == 2 ? more : 0;
        if (is("input_view", "yuv") || (is("operator", "warp") && !is("region", "whole"))) {
            extent[axis::n] = 1;
        }
        return shape_of(extent, is("input_view", "yuv") ? Layout::nhwc : like.layout());
    }

    Values any_values(const Shape& shape, DType dtype) {
        return random_.one_in(3) ? random_.awkward_values(shape, dtype)
                                 : random_.values(shape, dtype);
    }

    PoolOptions any_window(const Shape& shape) {
        const auto spatial = shape.rank() - 2;
        const auto border = enumerator<Border>(mix_.at("border"));
        for (;;) {
            auto options = random_.window(spatial, spatial == 3 ? 3 : 6);
            if (is("region", "long")) {
                auto window = std::vector(options.window.begin(), options.window.end());
                window.at(random_.one_in(3) ? spatial - 1 : std::max<std::size_t>(spatial, 2) - 2) =
                    random_.between(16, 21);
                options = {.window = window, .stride = 1, .pad = Padding::same()};
            } else if (random_.one_in(4)) {
                options = {.window = 2 * random_.between(1, 2)};
            }
            options.border = border;
            options.round = border == Border::none || border == Border::constant ? options.round
                                                                                 : Rounding::floor;
            options.fill = border == Border::constant ? Reals{1.25F} : Reals{};
            if (reference::fits(shape, options)) {
                return options;
            }
            if (random_.one_in(20)) {
                return {.window = 3, .pad = 1, .border = border};
            }
        }
    }

    PoolOptions any_region(const Shape& shape) {
        PoolOptions options{.size = random_.window(shape.rank() - 2, 4).window};
        if (is("region", "window long")) {
            options = any_window(shape);
        } else if (is("region", "disk")) {
            options = PoolOptions::filter(2 * random_.between(1, 6) + 1);
            options.disk = true;
        } else if (is("region", "whole")) {
            options = {.global = true};
        } else if (is("region", "axes")) {
            while (options.axes.empty()) {
                options = random_.region(shape, 1);
            }
        } else if (is("region", "area")) {
            options.sampling = Sampling::area;
        } else if (is("region", "bilinear")) {
            options.sampling = random_.among({Sampling::bilinear, Sampling::bilinear_legacy});
            options.samples = random_.among({0, 2});
        } else if (is("region", "boxes")) {
            options.sampling = random_.among({Sampling::cells, Sampling::rounded});
        }
        if (!is("list_view", "none")) {
            options.boxes = random_.between(3, 9);
        }
        return options;
    }

    Trial any_pool() {
        const auto shape = any_shape();
        Trial trial{enumerator<Reduction>(is("reduction", "none") ? "max" : mix_.at("reduction")),
                    any_region(shape), shape, dtype_of("input")};
        auto& options = trial.options;
        if (is("missing", "skip both")) {
            options.skip = is_float(trial.dtype) ? random_.among({0.0, std::nan("")}) : 0;
        }
        options.weighting = is("missing", "none skip") ? Weighting::none
                            : is("missing", "both")    ? Weighting::mask
                                                       : enumerator<Weighting>(mix_.at("missing"));
        if (is("weight", "sigma")) {
            options.sigma = random_.among({1.5F, 4.0F});
        } else if (is("weight", "taps")) {
            add_taps(random_, trial);
        }
        return trial;
    }

    void add_conversion(auto& options) {
        options.out_dtype = output_dtype();
        if (is("conversion", "scale")) {
            options.scale = -0.37F;
            options.offset = 97.25F;
        } else if (is("conversion", "clamp")) {
            options.clamp = {1, 90};
        }
    }

    Ports ports_for(const Trial& trial) {
        Ports ports{any_input(random_, trial)};
        auto& [x, extras, bindings] = ports;
        if (trial.options.boxes) {
            extras.boxes = any_boxes(random_, trial);
        }
        if (is("missing", "mask both weights")) {
            extras.mask = any_mask(random_, trial, dtype_of("second"));
        }
        bindings = {.input = upload(x, "input_view"),
                    .boxes = upload(extras.boxes, "list_view"),
                    .mask = upload(extras.mask, "second_view")};
        return ports;
    }

    Backend& backend_;
    Random& random_;
    const Mix& mix_;
};

} // namespace

Call any_call(Backend& backend, Random& random, const Mix& mix) {
    static const std::map<std::string, Call (Caller::*)()> operators{
        {"pool", &Caller::pool},           {"gradient", &Caller::gradient},
        {"unpool", &Caller::unpool},       {"peaks", &Caller::peaks},
        {"warp", &Caller::warp},           {"summary", &Caller::summary},
        {"histogram", &Caller::histogram}, {"locate", &Caller::locate},
        {"detect", &Caller::detect},       {"map", &Caller::sum},
        {"program", &Caller::sum},         {"convert", &Caller::convert},
        {"gather", &Caller::gather},       {"concat", &Caller::concat}};
    return (Caller(backend, random, mix).*operators.at(mix.at("operator")))();
}

} // namespace test
