#include "plan/accumulator.hpp"

#include <array>

namespace fragpool::plan::accumulators {
namespace {

using Word = Accumulator::Word;
using Type = Word::Type;
using Knows = Accumulator::Knows;

constexpr std::array total{Word{"total()", Type::value}};
constexpr std::array low_and_high{Word{"low", Type::integer}, Word{"high", Type::integer}};
constexpr std::array value_and_position{Word{"total()", Type::value},
                                        Word{"found()", Type::integer}};
constexpr std::array largest_and_powers{Word{"largest", Type::value}, Word{"powers", Type::value}};
constexpr std::array mean_and_spread{Word{"pivot()", Type::value},
                                     Word{"from_pivot()", Type::value},
                                     Word{"total()", Type::value}, Word{"weighed()", Type::value}};
constexpr std::array counters{Word{"below_1", Type::integer}, Word{"below_2", Type::integer},
                              Word{"below_3", Type::integer}, Word{"taken", Type::integer}};
constexpr std::array count{Word{"tally", Type::count}};
constexpr std::array weight{Word{"tally", Type::value}};

} // namespace

const Accumulator plain{.name = "plain", .words = total};
const Accumulator nan_aware{.name = "nan_aware", .words = total};
const Accumulator codes{.name = "codes", .words = total};
const Accumulator wide{.name = "wide", .words = low_and_high};
const Accumulator scaled{.name = "scaled", .words = largest_and_powers};
const Accumulator ordered{.name = "ordered", .words = value_and_position, .tracks_position = true};
const Accumulator indexed{.name = "indexed", .words = value_and_position, .tracks_position = true};
const Accumulator moments{.name = "moments", .words = mean_and_spread, .knows = Knows::weight};
const Accumulator byte_moments{
    .name = "byte_moments", .words = mean_and_spread, .knows = Knows::weight};
const Accumulator sorted{.name = "sorted", .words = total, .knows = Knows::count};
const Accumulator digits{.name = "digits", .words = counters, .knows = Knows::count};
const Accumulator short_tally{.name = "short_tally", .words = count, .knows = Knows::count};
const Accumulator long_tally{.name = "long_tally", .words = count, .knows = Knows::count};
const Accumulator weight_tally{.name = "weight_tally", .words = weight, .knows = Knows::weight};

} // namespace fragpool::plan::accumulators

namespace fragpool::plan {

std::vector<Accumulator::Word> words_of(const Accumulator& accumulator, const Accumulator* tally) {
    std::vector words(accumulator.words.begin(), accumulator.words.end());
    if (tally != nullptr) {
        words.push_back(tally->words.front());
    }
    return words;
}

} // namespace fragpool::plan
