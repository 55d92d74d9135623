#include "plan/carrier.hpp"

#include "core/dtype.hpp"

#include <algorithm>

namespace fragpool::plan {
namespace {

constexpr double largest_exact_f32 = 1 << 24;

const Accumulator& accumulator_for(const Arithmetic& arithmetic, const Workload& pass) {
    const auto& reduction = *arithmetic.reduction;
    if (arithmetic.indexed) {
        const bool in_order = pass.is_first && pass.is_unrolled && reduction.ranks_values &&
                              arithmetic.admit.admits_all();
        return in_order ? accumulators::ordered : accumulators::indexed;
    }
    if (reduction.ranks()) {
        return arithmetic.ranking.shift ? accumulators::digits : accumulators::sorted;
    }
    if (reduction.kind == ReductionTraits::Kind::spreads) {
        const bool are_bytes = size_of(arithmetic.element) == 1 && !arithmetic.weighs();
        return pass.is_first && are_bytes ? accumulators::byte_moments : accumulators::moments;
    }
    if (&reduction == &large_lp) {
        return accumulators::scaled;
    }
    if (adds_codes(arithmetic)) {
        return largest_sum(arithmetic.element, pass.terms) <= largest_exact_f32
                   ? accumulators::codes
                   : accumulators::wide;
    }
    return arithmetic.nan_wins() ? accumulators::nan_aware : accumulators::plain;
}

/// A max or a min of codes that is still infinite has met none.
bool infinity_means_none(const Arithmetic& arithmetic) {
    return arithmetic.admit.has_holes() && arithmetic.reduction->selects() && !arithmetic.indexed &&
           !is_float(arithmetic.element) && arithmetic.element != DType::i32;
}

const Accumulator* tally_for(const Arithmetic& arithmetic, const Accumulator& accumulator,
                             double terms) {
    const bool can_tell = accumulator.knows != Accumulator::Knows::nothing || arithmetic.indexed ||
                          infinity_means_none(arithmetic) ||
                          arithmetic.reduction->kind == ReductionTraits::Kind::counts;
    if (!arithmetic.admit.has_holes() || can_tell) {
        return nullptr;
    }
    if (arithmetic.weighs()) {
        return &accumulators::weight_tally;
    }
    return terms <= largest_exact_f32 || !arithmetic.reduction->divides ? &accumulators::short_tally
                                                                        : &accumulators::long_tally;
}

DType dtype_for(const Arithmetic& arithmetic, Accumulator::Word::Type type, double terms) {
    const auto& reduction = *arithmetic.reduction;
    const auto holds = [](DType dtype, double most) { return most <= codes_of(dtype).highest; };
    switch (type) {
    case Accumulator::Word::Type::integer: return DType::i32;
    case Accumulator::Word::Type::count:
        // Without a divisor it only tells some from none, so it may saturate.
        if (!reduction.divides || holds(DType::u8, terms)) {
            return DType::u8;
        }
        return holds(DType::u16, terms) ? DType::u16 : DType::i32;
    case Accumulator::Word::Type::value: break;
    }
    if (infinity_means_none(arithmetic)) {
        return size_of(arithmetic.element) == 1 ? DType::f16 : DType::f32;
    }
    if (reduction.selects() || (terms == 1 && reduction.is_linear() && !arithmetic.weighs())) {
        return arithmetic.element;
    }
    const bool are_bytes = adds_codes(arithmetic) && arithmetic.element == DType::u8;
    return are_bytes && holds(DType::u16, largest_sum(DType::u8, terms)) ? DType::u16 : DType::f32;
}

} // namespace

Carrier choose_carrier(const Arithmetic& arithmetic, const Workload& pass) {
    const auto& accumulator = accumulator_for(arithmetic, pass);
    Carrier carrier{&accumulator, tally_for(arithmetic, accumulator, pass.terms)};
    for (const auto& word : words_of(accumulator, carrier.tally)) {
        carrier.dtypes.push_back(dtype_for(arithmetic, word.type, pass.terms));
    }
    return carrier;
}

bool adds_codes(const Arithmetic& arithmetic) {
    const auto& reduction = *arithmetic.reduction;
    return (reduction.is_linear() || reduction.kind == ReductionTraits::Kind::counts) &&
           !is_float(arithmetic.element) && !arithmetic.weighs();
}

double largest_sum(DType element, double terms) {
    const auto codes = codes_of(element);
    return terms * std::max(-static_cast<double>(codes.lowest), static_cast<double>(codes.highest));
}

} // namespace fragpool::plan
