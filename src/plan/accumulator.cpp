#include "plan/accumulator.hpp"

#include <array>

namespace fragpool::plan::accumulators {
namespace {

using Word = Accumulator::Word;
using Takes = Accumulator::Takes;
using Knows = Accumulator::Knows;

constexpr std::array total{Word{"total()"}};
constexpr std::array low_and_high{Word{"low", true}, Word{"high", true}};
constexpr std::array value_and_position{Word{"total()"}, Word{"found()", true}};
constexpr std::array largest_and_powers{Word{"largest"}, Word{"powers"}};
constexpr std::array mean_and_spread{Word{"pivot()"}, Word{"from_pivot()"}, Word{"total()"},
                                     Word{"weighed()"}};
constexpr std::array two_powers{Word{"first_powers()"}, Word{"second_powers()"}};
constexpr std::array powers_and_mass{Word{"sum_and_mass()", true}, Word{"second_powers()"}};
constexpr std::array packed{Word{"counters_1", true}, Word{"counters_2", true},
                            Word{"counters_3", true}, Word{"counters_4", true}};
constexpr std::array sixteen_bins{Word{"bins_1()", true}, Word{"bins_2()", true},
                                  Word{"bins_3()", true}, Word{"bins_4_and_nan()", true}};
constexpr std::array whole_total{Word{"total()", true}};
constexpr std::array total_and_greatest{Word{"total()"}, Word{"greatest_element()"}};
constexpr std::array below{Word{"below_1", true}, Word{"below_2", true}, Word{"below_3", true},
                           Word{"taken", true}};

constexpr Accumulator counters_of(int bits) {
    return {.name = "counters",
            .words = packed,
            .needs_no_reduction = true,
            .rows_in_texel = 512 / bits,
            .counter_bits = bits};
}

constexpr Accumulator of_positions(std::string_view name, std::span<const Word> words) {
    return {.name = name,
            .words = words,
            .takes = Takes::element_and_cell,
            .needs_no_reduction = true,
            .rows_in_texel = 1};
}

} // namespace

const Accumulator plain{.name = "plain", .words = total, .is_one_value = true};
const Accumulator nan_aware{.name = "nan_aware", .words = total};
const Accumulator codes{
    .name = "codes", .words = total, .is_exact_sum = true, .is_one_value = true};
const Accumulator wide{.name = "wide", .words = low_and_high, .is_exact_sum = true};
const Accumulator scaled{.name = "scaled", .words = largest_and_powers};
const Accumulator indexed{
    .name = "indexed", .words = value_and_position, .takes = Takes::element_and_position};
const Accumulator ordered{.name = "ordered",
                          .words = value_and_position,
                          .takes = Takes::element_and_position,
                          .ties_go_to_newcomer = true};
const Accumulator moments{.name = "moments",
                          .words = mean_and_spread,
                          .takes = Takes::element_and_weight,
                          .knows = Knows::weight};
const Accumulator byte_moments{
    .name = "byte_moments", .words = powers_and_mass, .knows = Knows::weight};
const Accumulator byte_powers{.name = "byte_powers", .words = two_powers, .needs_count = true};
const Accumulator sorted{.name = "sorted",
                         .words = total,
                         .knows = Knows::count,
                         .is_one_value = true,
                         .walks_each_lane = true};
const Accumulator digits{.name = "digits", .words = below, .knows = Knows::count};
const Accumulator wide_digits{
    .name = "wide_digits", .words = sixteen_bins, .knows = Knows::count, .rows_in_texel = 1};
const Accumulator byte_counters = counters_of(8);
const Accumulator short_counters = counters_of(16);
const Accumulator team_counters{.name = "team_counters",
                                .words = whole_total,
                                .needs_no_reduction = true,
                                .rows_in_texel = 4,
                                .team_texels = 64};
const Accumulator counts{
    .name = "counts", .words = whole_total, .needs_no_reduction = true, .rows_in_texel = 4};
const Accumulator centroid = of_positions("centroid", total);
const Accumulator soft_centroid = of_positions("soft_centroid", total_and_greatest);
const Accumulator bounds = of_positions("bounds", total);

} // namespace fragpool::plan::accumulators
