#include "core/arithmetic.hpp"
#include "plan/planner.hpp"
#include "plan/scratch.hpp"
#include "shader/compose.hpp"
#include "shader/pass_kernel.hpp"

#include <fuzzer/FuzzedDataProvider.h>

#include <cstdlib>

namespace {

using namespace fragpool;

/// Mostly values that pass the checks, so that the fuzzer gets as far as the planner.
class Arguments {
public:
    Arguments(const std::uint8_t* data, std::size_t size) : bytes_(data, size) {}

    int up_to(int most) { return bytes_.ConsumeIntegralInRange(0, most); }

    /// One past `last` too.
    template <class Enum>
    Enum choice(Enum last) {
        return static_cast<Enum>(up_to(static_cast<int>(last) + 1));
    }

    Sizes sizes(std::size_t count, std::int64_t least) {
        std::vector<std::int64_t> values(count);
        for (auto& value : values) {
            const int bits = up_to(32);
            value = bits == 32 ? bytes_.ConsumeIntegral<std::int64_t>()
                               : bytes_.ConsumeIntegralInRange<std::int64_t>(least, std::int64_t{1}
                                                                                        << bits);
        }
        return values;
    }

    Sizes list(std::int64_t least) { return sizes(static_cast<std::size_t>(up_to(3)), least); }

    plan::Request request() {
        const auto reduction = choice(Reduction::lp);
        const auto options = pool_options();
        switch (up_to(3)) {
        case 0: return plan::PoolRequest{reduction, options};
        case 1: return plan::GradientRequest{reduction, options};
        case 2: return PeakOptions{options.window, up_to(257), options.clamp.lo};
        default:
            return UnpoolOptions{
                options.window, options.stride, options.dilation,         options.pad,
                options.round,  options.size,   choice(IndexKind::window)};
        }
    }

private:
    PoolOptions pool_options() {
        PoolOptions options{list(1), list(1), list(1)};
        options.pad.mode = choice(Padding::Mode::same_lower);
        options.pad.before = list(0);
        options.pad.after = list(0);
        options.round = choice(Rounding::round);
        options.count_pad = up_to(1) == 1;
        options.global = up_to(1) == 1;
        options.size = list(1);
        options.axes = list(0);
        if (up_to(1) == 1) {
            options.indices = choice(IndexKind::window);
        }
        if (up_to(1) == 1) {
            options.clamp = {bytes_.ConsumeFloatingPoint<float>(),
                             bytes_.ConsumeFloatingPoint<float>()};
        }
        return options;
    }

    FuzzedDataProvider bytes_;
};

void require(bool condition) {
    if (!condition) {
        std::abort();
    }
}

void check_fold(const plan::Fold& fold, const plan::CostModel& model) {
    std::int64_t taps = 0;
    for (const auto& source : fold.sources) {
        taps += taps_of(source.sweeps);
        for (const auto& sweep : source.sweeps) {
            const auto window = sweep.value_or(plan::Sweep{}).window;
            for (const auto size :
                 {window.inputs, window.outputs, window.taps, window.stride, window.dilation}) {
                require(size >= 1 && size <= count_limit);
            }
            require(std::abs(window.before) <= count_limit);
        }
    }
    require(taps >= 1 && taps <= model.max_taps);
}

} // namespace

// Any request is either refused, or planned within what a shader can count and loop over.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    Arguments arguments(data, size);
    const auto layout = arguments.choice(Layout::ncdhw);
    const Shape shape{layout, arguments.sizes(name_of(layout).size(), 0)};
    const auto dtype = arguments.choice(DType::i32);
    const auto model =
        plan::cost_model_for(static_cast<DeviceClass>(arguments.up_to(2)), Dispatch::fragment);
    const auto request = arguments.request();
    const auto checked = plan::check(request);
    const auto plan = checked ? plan::make_plan(request, shape, dtype, model) : checked.error();
    if (!plan) {
        return 0;
    }

    Capabilities driver;
    driver.max_texture_size = 4096;
    driver.max_layers = 256;
    std::vector<Storage> storages;
    for (const auto& slot : plan->slots) {
        storages.push_back(choose_storage(extent_of(slot.shape), slot.dtype, driver).value());
    }
    plan::share_scratch(*plan, storages);
    for (const auto& pass : plan->passes) {
        require(pass.inputs.size() <= max_inputs && pass.outputs.size() <= max_outputs);
        if (const auto* fold = std::get_if<plan::Fold>(&pass.kernel)) {
            check_fold(*fold, model);
            shader::compose(shader::describe_pass(pass, storages), Dispatch::fragment);
        }
    }
    return 0;
}
