#include "plan/members.hpp"

#include <algorithm>

namespace fragpool::plan {
namespace {

const Accumulator& accumulator_for(const Stations& stations, const Workload& pass) {
    constexpr double largest_exact_f32 = 1 << 24;
    const auto& reduction = stations.reduction;
    if (stations.indexed) {
        const bool in_order = pass.is_first && pass.is_unrolled && reduction.ranks_values &&
                              stations.admit.admits_all();
        return in_order ? accumulators::ordered : accumulators::indexed;
    }
    if (stations.adds_codes()) {
        return largest_sum(stations, pass.terms) <= largest_exact_f32 ? accumulators::codes
                                                                      : accumulators::wide;
    }
    const bool are_bytes = size_of(stations.element) == 1 && !stations.weighs();
    switch (reduction.kind) {
    case ReductionTraits::Kind::ranks:
        return pass.searches_digits ? accumulators::digits : accumulators::sorted;
    case ReductionTraits::Kind::spreads:
        if (stations.sums_powers) {
            return accumulators::byte_powers;
        }
        return pass.is_first && are_bytes ? accumulators::byte_moments : accumulators::moments;
    case ReductionTraits::Kind::scales: return accumulators::scaled;
    default: return stations.nan_wins() ? accumulators::nan_aware : accumulators::plain;
    }
}

/// A max or a min of codes that is still infinite has met none.
bool infinity_means_none(const Stations& stations) {
    return stations.admit.has_holes() && stations.reduction.selects() && !stations.indexed &&
           !is_float(stations.element) && stations.element != DType::i32;
}

/// The same pool as a count.
Stations counting(const Stations& stations) {
    return {.admit = stations.admit,
            .weight = stations.weight,
            .reduction = traits_of(Reduction::count),
            .element = DType::u8};
}

/// Without a divisor, a count only tells some from none, and so may saturate.
double terms_to_count(const Stations& stations, double terms) {
    return stations.reduction.divides ? terms : 1;
}

DType value_dtype(const Stations& stations, double terms) {
    const auto& reduction = stations.reduction;
    if (stations.sums_halves) {
        return DType::f16;
    }
    if (infinity_means_none(stations)) {
        return size_of(stations.element) == 1 ? DType::f16 : DType::f32;
    }
    if (reduction.selects() || (terms == 1 && reduction.is_linear() && !stations.weighs())) {
        return stations.element;
    }
    for (const auto dtype : {DType::u8, DType::u16}) {
        if (stations.adds_codes() && stations.element == DType::u8 &&
            largest_sum(stations, terms) <= codes_of(dtype).highest) {
            return dtype;
        }
    }
    return DType::f32;
}

} // namespace

Members choose_members(const Stations& stations, const Workload& pass) {
    Members members{{stations.reduction, accumulator_for(stations, pass)}};
    const bool can_tell = members.front().accumulator.knows != Accumulator::Knows::nothing ||
                          stations.indexed || infinity_means_none(stations) ||
                          stations.reduction.counts();
    if (stations.admit.has_holes() && !can_tell) {
        const auto count = counting(stations);
        members.push_back(
            {count.reduction, accumulator_for(count, {terms_to_count(stations, pass.terms)})});
    }
    return members;
}

std::vector<DType> word_dtypes(const Stations& stations, const Members& members, double terms) {
    std::vector<DType> dtypes;
    for (const auto& [reduction, accumulator] : members) {
        const auto dtype = reduction == stations.reduction
                               ? value_dtype(stations, terms)
                               : value_dtype(counting(stations), terms_to_count(stations, terms));
        for (const auto& word : accumulator.words) {
            dtypes.push_back(word.is_i32 ? DType::i32 : dtype);
        }
        if (accumulator == accumulators::byte_powers &&
            128 * terms <= codes_of(DType::i16).highest) {
            dtypes.front() = DType::i16;
        }
    }
    return dtypes;
}

double largest_sum(const Stations& stations, double terms) {
    const auto codes = stations.reduction.counts() ? CodeRange{0, 1} : codes_of(stations.element);
    return terms * std::max(-static_cast<double>(codes.lowest), static_cast<double>(codes.highest));
}

} // namespace fragpool::plan
