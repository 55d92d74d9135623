// The plans of summaries, histograms and positions: a chain over a region, and a pass that lays its
// numbers out.

#include "core/problem/answers.hpp"
#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "plan/operators/host_order.hpp"
#include "plan/operators/operators.hpp"
#include "plan/reduce/pooling.hpp"
#include "plan/reduce/tree.hpp"

namespace fragpool::plan {
namespace {

Script interleaving(std::size_t count) {
    Script script{.name = "interleave", .outputs = {"y"}};
    std::string choice;
    for (std::size_t i = 0; i < count; ++i) {
        script.inputs.push_back(fmt::format("x{}", i + 1));
        choice += i + 1 < count ? fmt::format("number == {} ? ", i) : "";
        choice += fmt::format("read_x{}(cell, g){}", i + 1, i + 1 < count ? " : " : "");
    }
    script.constants = {{"INPUTS", std::to_string(count)}, {"READ_CHOSEN", choice}};
    return script;
}

} // namespace

Result<Plan> plan_summary(const Problem& problem, const CostModel& model) {
    const auto count = std::max<std::size_t>(problem.reducer.statistics.size(), 1);
    const auto result =
        TRY(with_numbers(problem.output.shape, static_cast<std::int64_t>(count), DType::f32));
    return plan_over_region(
        problem, model, "summary", [&](Plan& plan, const Shape& shape, const Sweeping& sweep) {
            auto numbers = pool_region(plan, problem, model, shape, sweep);
            if (count == 1) {
                plan.slots[numbers.front()].shape = with_numbers(shape, 1, DType::f32)->shape;
                return numbers;
            }
            const auto y = plan.add_slot(
                {with_numbers(shape, static_cast<std::int64_t>(count), result.dtype)->shape,
                 result.dtype});
            plan.passes.push_back({interleaving(count), numbers, {y}});
            return std::vector{y};
        });
}

Result<Plan> plan_histogram(const Problem& problem, const CostModel& model) {
    const auto bins = problem.reducer.bins;
    TRY(with_numbers(problem.output.shape, bins, DType::i32));
    Method method(problem, model);
    const auto block = method.counters->rows_in_texel * std::max(method.counters->team_texels, 1);
    method.rows = ceil_div(bins, block) * block;
    TRY(with_numbers(problem.output.shape, method.rows, DType::i32));
    return plan_over_region(
        problem, model, "histogram", [&](Plan& plan, const Shape& shape, const Sweeping& sweep) {
            const auto result = *with_numbers(shape, bins, DType::i32);
            Chain chain(plan, model, method);
            sweep(chain, elements_for(chain, problem));
            if (method.channels == 1 || method.rows == bins) {
                return std::vector{chain.finish({}, result)};
            }
            // Each channel's bins were filled up to whole texels of counters.
            const auto in_order = shape_of(extent_of(shape), Layout::ndhwc);
            const auto padded = *with_numbers(in_order, method.rows, DType::i32);
            const auto counts = chain.finish({}, padded);
            const auto y = plan.add_slot(result);
            plan.join(plan_repack(padded, with_numbers(in_order, bins, DType::i32)->shape, model,
                                  {bins, method.rows - bins}),
                      {{port::input, counts}, {port::output, y}});
            return std::vector{y};
        });
}

Plan plan_locate(const Problem& problem, const CostModel& model) {
    constexpr std::int64_t numbers_in_row = 7;
    auto plan = begin_pool(problem, "locate");
    const Method method(problem, model);
    Chain chain(plan, model, method);
    const auto words =
        reduce_tree(chain, elements_for(chain, problem), looping_over(problem.windows)).slots;
    const auto images = extent_of(problem.input.shape)[axis::n];
    const auto y = plan.add_slot(
        {{Layout::nwc, {images, method.channels * method.rows, numbers_in_row}}, DType::f32});
    plan.passes.push_back(
        {Script{.name = "locate", .inputs = {"sums", "corners"}, .outputs = {"y"}},
         {words.front(), words.back()},
         {y}});
    plan.outputs = {{port::output, y}};
    return plan;
}

} // namespace fragpool::plan
