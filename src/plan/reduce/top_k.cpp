// A merge sort that keeps only the best of each sorted run. A fragment cannot scatter, so a merge
// is two passes: one ranks each entry, and one fetches the entry of each rank.

#include "plan/reduce/top_k.hpp"

#include "core/arithmetic.hpp"

#include <algorithm>
#include <bit>

namespace fragpool::plan {
namespace {

/// A fragment searches so many runs at once, so that their fetches overlap.
constexpr std::int64_t runs_at_once = 8;

std::int64_t power_of_two_from(std::int64_t count) {
    return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(count)));
}

Script merging(const char* entry) {
    return {.name = "merge_runs", .entry = entry, .outputs = {"y"}};
}

} // namespace

int TopK::Merge::probes() const {
    return static_cast<int>(std::bit_width(static_cast<unsigned>(run_length - 1))) + 1;
}

TopK::TopK(Plan& plan, const CostModel& model, const Lists& lists, std::int64_t top)
    : plan_(plan), model_(model), lists_(lists), top_(top), has_teams_(sorts_in_teams(top, model)) {
}

TopK::Schedule TopK::cheapest_schedule(std::int64_t runs, std::int64_t run_length,
                                       int most_merges) const {
    // Wider ones are only for a list that would otherwise take too many merges.
    constexpr std::int64_t wide = 32;
    const std::int64_t widest = lists_.most_merges == 1 ? longest_bundle : 128;
    Schedule best{{}, std::numeric_limits<double>::infinity()};
    for (std::int64_t width = 8; width <= (best.merges.empty() ? widest : wide); width *= 2) {
        const auto fan_in = std::min(width, ceil_div(runs, runs_at_once) * runs_at_once);
        const Merge merge{ceil_div(runs, fan_in), fan_in, run_length};
        const auto kept = std::min(fan_in * run_length, top_);
        if (merge.bundles > 1 && most_merges == 1) {
            continue;
        }
        auto rest = merge.bundles > 1 ? cheapest_schedule(merge.bundles, kept, most_merges - 1)
                                      : Schedule{};
        for (auto& later : rest.merges) {
            later.has_rows = true;
        }
        rest.merges.insert(rest.merges.begin(), merge);
        for (const auto written : {runs * run_length, merge.bundles * kept}) {
            rest.cost += model_.pass_cost(
                static_cast<double>(lists_.images * lists_.in_image * written),
                static_cast<double>(fan_in * merge.probes()) * lists_.busy, sizeof(glm::ivec4));
        }
        if (rest.cost < best.cost) {
            best = std::move(rest);
        }
        if (merge.bundles == 1) {
            break;
        }
    }
    return best;
}

SlotId TopK::add_entries(std::int64_t rows, std::int64_t columns) {
    return plan_.add_scratch({lists_.images, lists_.in_image, rows, columns, 4}, DType::i32);
}

SlotId TopK::add_entries(const Merge& merge) {
    return merge.has_rows ? add_entries(merge.bundles * merge.fan_in, merge.run_length)
                          : add_entries(merge.bundles, merge.fan_in);
}

void TopK::add_pass(Script script, std::vector<SlotId> inputs, std::vector<SlotId> outputs) {
    const bool has_rows = merge_.has_rows;
    script.inputs.emplace_back("entries");
    inputs.push_back(entries_);
    script.constants.push_back(Script::flag("IS_SORTED", has_teams_));
    script.parameters.insert(
        script.parameters.end(),
        {{"fan_in", static_cast<int>(merge_.fan_in)},
         {"run_length", static_cast<int>(merge_.run_length)},
         {"run_step", has_rows ? glm::ivec2(0, 1) : glm::ivec2(1, 0)},
         {"bundle_rows", has_rows ? static_cast<int>(merge_.fan_in) : 1},
         {"first_stride", (1 << (merge_.probes() - 1)) / 2},
         {"kept", static_cast<int>(std::min(merge_.fan_in * merge_.run_length, top_))}});
    script.loops = true;
    entries_ = outputs.front();
    plan_.passes.push_back({std::move(script), std::move(inputs), std::move(outputs)});
}

void TopK::sort_in_teams() {
    auto in_row = extent_of(plan_.slots[entries_].shape)[axis::w];
    auto count = lists_.length;
    do {
        const auto length =
            std::min(power_of_two_from(count), 2 * std::int64_t{sorting_invocations});
        merge_ = {ceil_div(count, length), length, 1};
        const auto kept = std::min(length, top_);
        const auto written = std::max(power_of_two_from(top_), std::int64_t{Team{}.invocations});
        add_pass({.name = "sort_entries",
                  .outputs = {"y"},
                  .parameters = {{"sorted_length", static_cast<int>(length)},
                                 {"listed_in_row", static_cast<int>(in_row)}}},
                 {}, {add_entries(merge_.bundles, written)});
        plan_.passes.back().team = {sorting_invocations, static_cast<int>(written)};
        in_row = kept;
        count = merge_.bundles * kept;
    } while (merge_.bundles > 1);
}

void TopK::list(Script script, std::vector<SlotId> inputs) {
    auto merges = cheapest_schedule(lists_.length, 1, lists_.most_merges).merges;
    for (auto most = lists_.most_merges + 1; merges.empty(); ++most) {
        merges = cheapest_schedule(lists_.length, 1, most).merges;
    }
    script.outputs = {"y"};
    entries_ = add_entries(merges.front());
    plan_.passes.push_back({std::move(script), std::move(inputs), {entries_}});
    if (has_teams_) {
        sort_in_teams();
        return;
    }
    for (std::size_t i = 0; i < merges.size(); ++i) {
        merge_ = merges[i];
        add_pass(merging("rank_entries"), {}, {add_entries(merge_)});
        if (i + 1 < merges.size()) {
            add_pass(merging("place_entries"), {}, {add_entries(merges[i + 1])});
        }
    }
}

void TopK::finish(Script script, std::vector<SlotId> inputs, std::vector<SlotId> outputs) {
    add_pass(std::move(script), std::move(inputs), std::move(outputs));
}

SlotId TopK::finish() {
    if (!has_teams_) {
        finish(merging("place_entries"), {}, {add_entries(1, top_)});
    }
    return entries_;
}

} // namespace fragpool::plan
