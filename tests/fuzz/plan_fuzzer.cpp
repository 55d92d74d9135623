#include "core/arithmetic.hpp"
#include "plan/placement.hpp"
#include "plan/planner.hpp"
#include "shader/generator.hpp"

#include <fuzzer/FuzzedDataProvider.h>

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace {

using namespace fragpool;

constexpr std::size_t guaranteed_uniform_vectors = 224;

/// Mostly values that pass the checks, so that the fuzzer gets as far as the planner.
class Arguments {
public:
    Arguments(const std::uint8_t* data, std::size_t size) : bytes_(data, size) {}

    int up_to(int most) { return bytes_.ConsumeIntegralInRange(0, most); }
    bool one_in(int odds) { return up_to(odds - 1) == odds - 1; }

    /// Now and then, one past `last`.
    template <class Enum>
    Enum choice(Enum last) {
        return static_cast<Enum>(one_in(64) ? static_cast<int>(last) + 1
                                            : up_to(static_cast<int>(last)));
    }

    /// Of every magnitude, and often at the top of one.
    std::int64_t size(std::int64_t least) {
        if (one_in(64)) {
            return bytes_.ConsumeIntegral<std::int64_t>();
        }
        const auto most = std::int64_t{1} << up_to(one_in(3) ? 31 : 7);
        return one_in(4) ? std::max(least, most - up_to(3))
                         : bytes_.ConsumeIntegralInRange(least, most);
    }

    Sizes sizes(std::size_t count, std::int64_t least) {
        std::vector<std::int64_t> values(count);
        std::generate(values.begin(), values.end(), [&] { return size(least); });
        return values;
    }

    PoolOptions pool_options(const Shape& shape) {
        PoolOptions options;
        do {
            add_region(options, shape);
        } while (one_in(32));
        if (one_in(4)) {
            options.indices = choice(IndexKind::window);
            options.ties = choice(Ties::last);
        }
        if (one_in(8)) {
            options.clamp = {any_float(), any_float()};
        }
        if (one_in(8)) {
            options.out_dtype = choice(DType::i32);
        }
        if (one_in(16)) {
            options.p = any_float();
        }
        if (one_in(3)) {
            add_extras(options);
        }
        return options;
    }

private:
    float any_float() { return std::bit_cast<float>(bytes_.ConsumeIntegral<std::uint32_t>()); }

    void add_extras(PoolOptions& options) {
        options.border = one_in(4) ? choice(Border::wrap) : Border::none;
        options.disk = one_in(6);
        if (!options.size.empty()) {
            options.boxes = one_in(2) ? std::optional(size(0)) : std::nullopt;
            options.sampling = choice(Sampling::bilinear_legacy);
            options.samples = one_in(4) ? up_to(17) : 0;
        }
        options.scale = one_in(6) ? Reals(any_float()) : Reals();
        options.skip = one_in(4) ? std::optional<double>(any_float()) : std::nullopt;
        options.weighting = one_in(3) ? choice(Weighting::alpha) : Weighting::none;
        options.percent = one_in(6) ? std::optional(up_to(101'000) / 1e3) : std::nullopt;
    }

    void add_region(PoolOptions& options, const Shape& shape) {
        const auto list = [&](std::int64_t least) {
            return sizes(one_in(2) ? spatial_axes_of(shape.layout()).size()
                                   : static_cast<std::size_t>(1 + one_in(32)),
                         least);
        };
        switch (up_to(7)) {
        case 0: options.global = true; return;
        case 1: options.size = list(1); return;
        case 2: options.axes = one_in(2) ? Sizes{up_to(5), up_to(5) - 1} : Sizes(up_to(5)); return;
        default: break;
        }
        options.window = list(1);
        options.stride = one_in(2) ? list(1) : Sizes(1);
        options.dilation = one_in(3) ? list(1) : Sizes();
        options.count_pad = one_in(8);
        options.pad.mode = choice(Padding::Mode::same_lower);
        if (options.pad.mode == Padding::Mode::given || one_in(32)) {
            options.pad.before = list(0);
            options.pad.after = list(0);
            options.round = choice(Rounding::round);
        }
    }

    FuzzedDataProvider bytes_;
};

/// For unpooling, it turns `shape` into that of the values which fit.
Request any_request(Arguments& arguments, Shape& shape) {
    const auto reduction = arguments.choice(Reduction::custom);
    const auto options = arguments.pool_options(shape);
    switch (arguments.up_to(5)) {
    case 0: return GradientRequest{reduction, options};
    case 1:
        return PeakOptions{options.window,
                           arguments.up_to(4097),
                           options.clamp.lo,
                           arguments.one_in(2),
                           arguments.choice(Plateau::first),
                           arguments.one_in(2)};
    case 2: break;
    default: return PoolRequest{reduction, options};
    }
    std::vector<std::int64_t> size;
    for (const Axis a : spatial_axes_of(shape.layout())) {
        size.push_back(extent_of(shape)[a]);
    }
    const UnpoolOptions unpool{options.window,
                               options.stride,
                               options.dilation,
                               options.pad,
                               options.round,
                               size,
                               arguments.choice(IndexKind::window)};
    if (check(unpool)) {
        const PoolOptions undone{unpool.window, unpool.stride, unpool.dilation, unpool.pad,
                                 unpool.round};
        const auto pool = resolve({Reduction::max, undone}, {{shape, DType::f32}});
        shape = pool ? pool->output.shape : shape;
    }
    return unpool;
}

void require(bool condition) {
    if (!condition) {
        std::abort();
    }
}

void check_reduce(const plan::Reduce& reduce, const plan::CostModel& model) {
    for (const auto& source : reduce.sources) {
        for (const auto& sweep : source.sweeps) {
            const auto window = sweep.value_or(plan::Sweep{}).window;
            for (const auto size :
                 {window.inputs, window.outputs, window.taps, window.stride, window.dilation}) {
                require(size >= 1 && size <= count_limit);
            }
            require(std::abs(window.before) <= count_limit);
        }
    }
    require(reduce.taps() >= 1 && reduce.taps() <= model.max_taps * (reduce.has_teams ? team_size
                                                                     : reduce.has_bin_table() ? 16
                                                                                              : 1));
}

int count_in(std::string_view text, std::string_view word) {
    int count = 0;
    for (auto at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
        ++count;
    }
    return count;
}

/// From the first sorting network of a program to the end of its last.
std::string_view networks_in(std::string_view program) {
    constexpr std::string_view head = "void merge_row";
    const auto begin = program.find(head);
    if (begin == std::string_view::npos) {
        return {};
    }
    return program.substr(begin, program.find('}', program.rfind(head)) - begin);
}

/// Whatever the sizes. Compilers are slowest on loops, which they also copy to each call.
void check_length(std::string_view program) {
    constexpr std::size_t most_bytes = 24'000;
    constexpr int most_loops = 12;
    // A sort has a line for each comparison, and may not make more than one of all pairs would.
    constexpr int most_sorted = 49;
    const auto networks = networks_in(program);
    require(count_in(networks, "min(") <= most_sorted * (most_sorted - 1) / 2);
    require(program.size() - networks.size() <= most_bytes);
    require(count_in(program, "for (") + count_in(program, "while (") <= most_loops);
}

/// WebGL draws only to targets of one size.
void check_targets(const plan::Plan& plan, std::span<const Storage> storages) {
    std::vector<TextureSize> sizes;
    for (const auto& storage : storages) {
        sizes.push_back(storage.texture().size);
    }
    for (const auto& texture : plan::share_scratch(plan, storages)) {
        for (const auto slot : texture.slots) {
            sizes[slot] = texture.spec.size;
        }
    }
    for (const auto& pass : plan.passes) {
        for (const auto slot : pass.outputs) {
            require(sizes[slot] == sizes[pass.outputs.front()]);
        }
    }
}

} // namespace

// Any request is either refused, or planned within what a shader can count and loop over.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    Arguments arguments(data, size);
    const auto layout = arguments.choice(Layout::nhw);
    Shape shape{layout, arguments.sizes(name_of(layout).size(), arguments.one_in(16) ? 0 : 1)};
    const auto dtype = arguments.choice(DType::i32);
    const auto dispatch = arguments.one_in(2) ? Dispatch::compute : Dispatch::fragment;
    const auto model = plan::cost_model_for(static_cast<DeviceClass>(arguments.up_to(2)), dispatch);
    const auto request = any_request(arguments, shape);
    const auto plan = check(request).and_then([&] {
        return plan::make_plan(request, {{shape, dtype}}, model);
    });
    if (!plan) {
        return 0;
    }

    Capabilities driver;
    driver.max_texture_size = 4096;
    driver.max_layers = 256;
    const auto storages = plan::choose_storages(*plan, driver).value();
    check_targets(*plan, storages);
    for (const auto& pass :
         std::span(plan->passes).first(std::min<std::size_t>(plan->passes.size(), 40))) {
        require(pass.inputs.size() <= max_inputs && pass.outputs.size() <= max_outputs);
        if (const auto* reduce = std::get_if<plan::Reduce>(&pass.kernel)) {
            check_reduce(*reduce, model);
        }
        const shader::Call call{pass, storages};
        const auto program = shader::generate(shader::key_of(call, pass.dispatch, {}, true));
        check_length(program.source.text);
        const auto& parameters = program.parameters;
        require(parameters.size() < guaranteed_uniform_vectors);
        for (const auto& parameter : parameters) {
            parameter(call);
        }
    }
    return 0;
}
