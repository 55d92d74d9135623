#include "plan/accumulator.hpp"

#include <array>

namespace fragpool::plan::accumulators {
namespace {

using Word = Accumulator::Word;
using Type = Word::Type;

constexpr std::array total{Word{"total()", Type::value}};
constexpr std::array low_and_high{Word{"low", Type::integer}, Word{"high", Type::integer}};
constexpr std::array value_and_position{Word{"total()", Type::value},
                                        Word{"found()", Type::integer}};
constexpr std::array largest_and_powers{Word{"largest", Type::value}, Word{"powers", Type::value}};

} // namespace

const Accumulator plain{.name = "plain", .words = total};
const Accumulator nan_aware{.name = "nan_aware", .words = total};
const Accumulator codes{.name = "codes", .words = total};
const Accumulator wide{.name = "wide", .words = low_and_high};
const Accumulator scaled{.name = "scaled", .words = largest_and_powers};
const Accumulator ordered{.name = "ordered", .words = value_and_position, .tracks_position = true};
const Accumulator indexed{.name = "indexed", .words = value_and_position, .tracks_position = true};

} // namespace fragpool::plan::accumulators
