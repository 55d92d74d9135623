#include "plan/operators/host_order.hpp"
#include "plan/operators/planner.hpp"
#include "support/forcing.hpp"
#include "support/trials.hpp"

using namespace fragpool;
using namespace test;

namespace {

/// A plan of any kind that takes a tensor of this type, and nothing else.
plan::Plan any_plan_after(Random& random, const TensorType& input, const plan::CostModel& model) {
    for (;;) {
        if (random.one_in(5)) {
            return plan::plan_repack(input, {Layout::nwc, {1, input.shape.elements(), 1}}, model);
        }
        const auto reduction = random.among(
            {Reduction::avg, Reduction::max, Reduction::var, Reduction::median, Reduction::count});
        const auto request = random.one_in(5)
                                 ? Request(PeakOptions{.window = 3, .top = 3})
                                 : PoolRequest{reduction, random.region(input.shape, 5)};
        if (auto plan =
                check(request).and_then([&] { return plan::make_plan(request, {input}, model); })) {
            return std::move(plan).value();
        }
    }
}

} // namespace

TEST_CASE("two random plans joined give the bits that they give in turn") {
    auto both = backends();
    auto random = seeded(80);
    for (std::size_t number = 0; number < 21; ++number) {
        auto& backend = both.at(number % 4 == 3 ? 1 : 0);
        const auto& model = forcings.at(1 + number % 4).model;
        const auto trial = any_trial(random, static_cast<Feature>(number % 7), model);
        const auto& options = trial.options;
        Bindings bindings{upload(backend, random.values(trial.shape, trial.dtype))};
        Signature signature{{trial.shape, trial.dtype}};
        if (options.boxes) {
            bindings.boxes = upload(backend, any_boxes(random, trial));
            signature.others[port::boxes] = {bindings.boxes.shape(), DType::f32};
        }
        if (options.weighting == Weighting::mask || options.weighting == Weighting::weights) {
            bindings.mask = upload(backend, any_mask(random, trial));
            signature.others[port::mask] = {bindings.mask.shape(), bindings.mask.dtype()};
        }
        const auto first =
            must(plan::make_plan(PoolRequest{trial.reduction, options}, signature, model));
        const auto between = first.outputs.front().slot;
        const auto second = any_plan_after(random, first.slots[between], model);
        CAPTURE(number, first.name, second.name);

        plan::Plan joined{"joined"};
        const auto results = joined.join(first, {});
        joined.outputs = joined.join(second, {{port::input, results.front().slot}});
        const auto in_turn = run_plan(backend, second, {run_plan(backend, first, bindings)});
        check_equal(download(backend, run_plan(backend, joined, bindings)),
                    download(backend, in_turn));
    }
}
