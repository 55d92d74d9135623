#include "plan/top_k.hpp"

#include "core/arithmetic.hpp"

#include <bit>
#include <cmath>

namespace fragpool::plan {
namespace {

/// A fragment searches so many runs at once, so that their fetches overlap.
constexpr std::int64_t runs_at_once = 8;
constexpr std::int64_t widest_merge = 128;

Script merging(const char* entry) {
    return {.name = "merge_runs", .entry = entry, .outputs = {"y"}};
}

} // namespace

int TopK::Step::probes() const {
    return static_cast<int>(std::bit_width(static_cast<unsigned>(run_length - 1))) + 1;
}

TopK::TopK(Plan& plan, const CostModel& model, const Lists& lists, std::int64_t top)
    : plan_(plan), model_(model), lists_(lists), top_(top) {
    int fewest = 1;
    while (steps_of(fewest).front().fan_in > widest_merge) {
        ++fewest;
    }
    steps_ = steps_of(fewest);
    for (int count = fewest + 1; count <= std::max(3, fewest + (top > 512 ? 1 : 0)); ++count) {
        steps_ = cost_of(steps_of(count)) < cost_of(steps_) ? steps_of(count) : steps_;
    }
}

/// So many at most, of about the same width.
std::vector<TopK::Step> TopK::steps_of(int count) const {
    std::vector<Step> steps;
    for (std::int64_t runs = lists_.length, length = 1; steps.empty() || runs > 1; --count) {
        const auto even = std::llround(std::ceil(std::pow(static_cast<double>(runs), 1.0 / count)));
        const auto fan_in = ceil_div(even, runs_at_once) * runs_at_once;
        runs = ceil_div(runs, fan_in);
        steps.push_back({runs, fan_in, length});
        length = std::min(fan_in * length, top_);
    }
    return steps;
}

double TopK::cost_of(const std::vector<Step>& steps) const {
    double cost = 0;
    for (const auto& step : steps) {
        const auto entries = static_cast<double>(lists_.images * lists_.in_image * step.rows *
                                                 step.fan_in * step.run_length);
        const auto runs = model_.has_teams && step.run_length > 1 ? runs_at_once : step.fan_in;
        cost += 2 * model_.pass_cost(entries * lists_.busy,
                                     static_cast<double>(runs * step.probes()), sizeof(glm::ivec4));
    }
    return cost;
}

SlotId TopK::add_entries(const Step& step) {
    return plan_.add_scratch(
        {lists_.images, lists_.in_image, step.rows, step.fan_in * step.run_length, 4}, DType::i32);
}

void TopK::add_pass(Script script, const Step& step, std::vector<SlotId> inputs,
                    std::vector<SlotId> outputs) {
    script.inputs.emplace_back("entries");
    inputs.push_back(entries_);
    script.parameters.insert(
        script.parameters.end(),
        {{"run_length", static_cast<int>(step.run_length)},
         {"first_stride", (1 << (step.probes() - 1)) / 2},
         {"kept", static_cast<int>(std::min(step.fan_in * step.run_length, top_))}});
    script.has_teams = model_.has_teams && step.run_length > 1;
    entries_ = outputs.front();
    plan_.passes.push_back({std::move(script), std::move(inputs), std::move(outputs)});
}

void TopK::list(Script script, std::vector<SlotId> inputs) {
    script.outputs = {"y"};
    entries_ = add_entries(steps_.front());
    plan_.passes.push_back({std::move(script), std::move(inputs), {entries_}});
    for (std::size_t i = 0; i < steps_.size(); ++i) {
        add_pass(merging("rank_entries"), steps_[i], {}, {add_entries(steps_[i])});
        if (i + 1 < steps_.size()) {
            add_pass(merging("place_entries"), steps_[i], {}, {add_entries(steps_[i + 1])});
        }
    }
}

void TopK::finish(Script script, std::vector<SlotId> inputs, std::vector<SlotId> outputs) {
    add_pass(std::move(script), steps_.back(), std::move(inputs), std::move(outputs));
}

SlotId TopK::finish() {
    finish(merging("place_entries"), {}, {add_entries({1, 1, top_})});
    return entries_;
}

} // namespace fragpool::plan
