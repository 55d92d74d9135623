#include "plan/precision.hpp"

#include <algorithm>

namespace fragpool::plan {
namespace {

const Accumulator& accumulator_for(const Stations& stations, const Workload& pass) {
    constexpr double largest_exact_f32 = 1 << 24;
    const auto& reduction = stations.reduction;
    if (const auto& counting = stations.counting) {
        return !pass.is_first                 ? accumulators::counts
               : counting->counter_bits == 32 ? accumulators::team_counters
                                              : accumulators::counters;
    }
    if (stations.indexed) {
        const bool in_order = pass.is_first && pass.is_unrolled && reduction.ranks_values &&
                              stations.admit.admits_all();
        return in_order ? accumulators::ordered : accumulators::indexed;
    }
    if (stations.adds_codes()) {
        return largest_sum(stations, pass.terms) <= largest_exact_f32 ? accumulators::codes
                                                                      : accumulators::wide;
    }
    const bool are_bytes =
        size_of(stations.element) == 1 && !stations.weighs() && pass.terms <= 256;
    switch (reduction.kind) {
    case ReductionTraits::Kind::ranks:
        return pass.digit_bits == 0   ? accumulators::sorted
               : pass.digit_bits == 2 ? accumulators::digits
                                      : accumulators::wide_digits;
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
Stations as_count(const Stations& stations) {
    return {.admit = stations.admit,
            .weight = stations.weight,
            .reduction = traits_of(Reduction::count),
            .element = DType::u8};
}

/// Without a divisor, a count only tells some from none, and so may saturate.
double terms_to_count(const Stations& stations, double terms) {
    return stations.reduction.divides ? terms : 1;
}

Stations reducing_by(const ReductionTraits& reduction, Stations stations) {
    stations.reduction = reduction;
    return stations;
}

Members members_of_summary(const Stations& stations, const Workload& pass) {
    Members members;
    for (const auto statistic : stations.statistics) {
        const auto reduction = source_of(statistic, stations);
        const auto is_it = [&](const Member& member) { return member.reduction == reduction; };
        if (!reduction.counts() && none_of(members, is_it)) {
            members.push_back({reduction, accumulator_for(reducing_by(reduction, stations), pass)});
        }
    }
    return members;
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

ReductionTraits source_of(Reduction statistic, const Stations& summary) {
    const auto has = [&](Reduction wanted) {
        return std::count(summary.statistics.begin(), summary.statistics.end(), wanted) > 0;
    };
    // A spread of bytes knows their mean.
    const bool has_mean = (has(Reduction::var) || has(Reduction::std)) &&
                          size_of(summary.element) == 1 && !has(Reduction::sum);
    if (statistic == Reduction::avg) {
        return traits_of(has_mean ? Reduction::var : Reduction::sum);
    }
    return traits_of(statistic == Reduction::std ? Reduction::var : statistic);
}

Members choose_members(const Stations& stations, const Workload& pass) {
    if (stations.locating) {
        const ReductionTraits extent{"bounds", ReductionTraits::Kind::transforms};
        return {{stations.reduction, stations.locating == Locating::softmax
                                         ? accumulators::soft_centroid
                                         : accumulators::centroid},
                {extent, accumulators::bounds}};
    }
    const bool is_summary = !stations.statistics.empty();
    auto members = is_summary ? members_of_summary(stations, pass)
                              : Members{{stations.reduction, accumulator_for(stations, pass)}};
    const bool can_tell = members.front().accumulator.knows != Accumulator::Knows::nothing ||
                          stations.indexed || infinity_means_none(stations) ||
                          stations.reduction.counts();
    if (stations.admit.has_holes() && (is_summary || !can_tell)) {
        const auto count = as_count(stations);
        members.push_back(
            {count.reduction, accumulator_for(count, {terms_to_count(stations, pass.terms)})});
    }
    return members;
}

std::int64_t groups_per_channel(const Reducer& reducer, const Accumulator& accumulator) {
    return reducer.rows / (accumulator == accumulators::counters ? reducer.counting->bins_in_block()
                           : reducer.counting                    ? 4
                                                                 : 1);
}

std::vector<StoredWord> words_of(const Stations& stations, const Members& members, double terms) {
    std::vector<StoredWord> words;
    for (const auto& [reduction, accumulator] : members) {
        const bool is_tally = reduction.counts() && !words.empty();
        const auto dtype = is_tally
                               ? value_dtype(as_count(stations), terms_to_count(stations, terms))
                               : value_dtype(reducing_by(reduction, stations), terms);
        for (const auto& word : accumulator.words) {
            words.push_back({word.is_i32 ? DType::i32 : dtype, is_tally});
        }
        if (accumulator == accumulators::byte_powers &&
            128 * terms <= codes_of(DType::i16).highest) {
            words.front().dtype = DType::i16;
        }
    }
    return words;
}

double largest_sum(const Stations& stations, double terms) {
    const auto codes = stations.reduction.counts() ? CodeRange{0, 1} : codes_of(stations.element);
    return terms * std::max(-static_cast<double>(codes.lowest), static_cast<double>(codes.highest));
}

} // namespace fragpool::plan
