// Each pass gets the cheapest accumulator that is exact for the most elements that its cells can
// hold.

#include "plan/precision.hpp"

#include "core/tensor/storage.hpp"
#include "plan/blends.hpp"
#include "plan/teams.hpp"

#include <algorithm>

namespace fragpool::plan {
namespace {

/// A bound on a sum of so many elements, which are codes.
double largest_sum(const Stations& stations, double terms) {
    const auto codes = stations.reduction.counts() ? CodeRange{0, 1} : codes_of(stations.element);
    return terms * std::max(-static_cast<double>(codes.lowest), static_cast<double>(codes.highest));
}

/// Whether what is real of each window's weights is a good part of them, whatever is set later.
bool keeps_weight(const Problem& problem) {
    return all_of(problem.windows, [&](const auto& window) {
        const auto centre = window ? (window->taps - 1) / 2 * window->dilation : 0;
        return !window || !window->overhangs() ||
               (problem.is_gaussian && window->before <= centre &&
                window->last_start() + centre < window->inputs);
    });
}

const Accumulator& accumulator_for(const Method& method, const Workload& pass) {
    constexpr double largest_exact_f32 = 1 << 24;
    const auto& reduction = method.reduction;
    const bool is_first = pass.reads_elements && !pass.merges_words;
    if (method.binning) {
        return pass.reads_elements ? *method.counters : accumulators::counts;
    }
    if (method.indexed) {
        const bool in_order =
            is_first && pass.is_unrolled && reduction.ranks_values && method.admit.admits_all();
        return in_order ? accumulators::ordered : accumulators::indexed;
    }
    if (method.adds_codes()) {
        return largest_sum(method, pass.terms) <= largest_exact_f32 ? accumulators::codes
                                                                    : accumulators::wide;
    }
    // `byte_moments` packs the sum and the count of up to 256 into one word.
    const bool are_bytes = size_of(method.element) == 1 && !method.weighs() && pass.terms <= 256;
    switch (reduction.kind) {
    case ReductionTraits::Kind::ranks:
        return !method.digit             ? accumulators::sorted
               : method.digit->bits == 2 ? accumulators::digits
                                         : accumulators::wide_digits;
    case ReductionTraits::Kind::spreads:
        if (method.sums_powers) {
            return accumulators::byte_powers;
        }
        return is_first && are_bytes ? accumulators::byte_moments : accumulators::moments;
    case ReductionTraits::Kind::scales: return accumulators::scaled;
    default: return method.nan_wins() ? accumulators::nan_aware : accumulators::plain;
    }
}

/// A max or a min of codes that is still infinite has met none.
bool infinity_means_none(const Stations& stations) {
    return stations.admit.has_holes() && stations.reduction.selects() && !stations.indexed &&
           !is_float(stations.element) && stations.element != DType::i32;
}

/// The same pool as a count.
Method as_count(const Stations& stations) {
    return Method({.admit = stations.admit,
                   .weight = stations.weight,
                   .reduction = traits_of(Reduction::count),
                   .element = DType::u8});
}

/// Without a divisor, a count only tells some from none, and so may saturate.
double terms_to_count(const Stations& stations, double terms) {
    return stations.reduction.divides ? terms : 1;
}

Method reducing_by(const ReductionTraits& reduction, Method method) {
    method.reduction = reduction;
    return method;
}

Members members_of_summary(const Method& method, const Workload& pass) {
    Members members;
    for (const auto statistic : method.statistics) {
        const auto reduction = source_of(statistic, method);
        const auto is_it = [&](const Member& member) { return member.reduction == reduction; };
        if (!reduction.counts() && none_of(members, is_it)) {
            members.push_back({reduction, accumulator_for(reducing_by(reduction, method), pass)});
        }
    }
    return members;
}

DType value_dtype(const Method& method, double terms) {
    const auto& reduction = method.reduction;
    if (method.sums_halves) {
        return method.rounds_between_axes ? DType::u8 : DType::f16;
    }
    if (infinity_means_none(method)) {
        return size_of(method.element) == 1 ? DType::f16 : DType::f32;
    }
    if (reduction.selects() || (terms == 1 && reduction.is_linear() && !method.weighs())) {
        return method.element;
    }
    for (const auto dtype : {DType::u8, DType::u16}) {
        if (method.adds_codes() && method.element == DType::u8 &&
            largest_sum(method, terms) <= codes_of(dtype).highest) {
            return dtype;
        }
    }
    return DType::f32;
}

Members choose_members(const Method& method, const Workload& pass) {
    if (method.locating) {
        const ReductionTraits extent{"bounds", ReductionTraits::Kind::transforms};
        return {{method.reduction, method.locating == Locating::softmax
                                       ? accumulators::soft_centroid
                                       : accumulators::centroid},
                {extent, accumulators::bounds}};
    }
    const bool is_summary = !method.statistics.empty();
    auto members = is_summary ? members_of_summary(method, pass)
                              : Members{{method.reduction, accumulator_for(method, pass)}};
    const bool can_tell = members.front().accumulator.knows != Accumulator::Knows::nothing ||
                          method.indexed || infinity_means_none(method) ||
                          method.reduction.counts();
    if (method.admit.has_holes() && (is_summary || !can_tell)) {
        const auto count = as_count(method);
        members.push_back(
            {count.reduction, accumulator_for(count, {terms_to_count(method, pass.terms)})});
    }
    return members;
}

Precision::Codes codes_for(const Method& method, const Accumulator& first, const Workload& pass) {
    using enum Precision::Codes;
    if (method.has_rows()) {
        // A byte's bin, a label and a threshold each tell a code from its neighbours.
        const bool only_compares = method.binning ? method.binning == Binning::bytes
                                                  : method.locating != Locating::softmax;
        return pass.reads_elements && only_compares ? unrounded_if_fine : rounded;
    }
    if (!(first.is_one_value || method.digit) || !method.statistics.empty() ||
        method.element == DType::i32 || method.admit.peaks) {
        return rounded;
    }
    // Whole taps must give an exact sum.
    const bool blends =
        method.weight == Weight::table ? method.reduction.divides : method.weight != Weight::none;
    if (first.is_exact_sum || blends || method.sums_halves) {
        return unrounded_if_fine;
    }
    return method.reduction.picks() ? unrounded : rounded;
}

} // namespace

Method::Method(const Problem& problem, const CostModel& model) : Reducer(problem.reducer) {
    // `f16` holds a sum of so many weighted bytes, as they are scaled, and `f32` the squares of so
    // many bytes.
    constexpr std::int64_t most_halves = 1 << 14;
    constexpr std::int64_t most_powers = 1 << 10;
    if (binning) {
        // A cell of a box may have more taps than a byte counts.
        counters = counts_in_teams(problem, model) ? &accumulators::team_counters
                   : problem.boxes                 ? &accumulators::short_counters
                                                   : &accumulators::byte_counters;
    }
    has_one_tally = problem.mask && !admit.skips && !problem.windows[axis::c] && channels > 1 &&
                    channels <= 4 && extent_of(problem.mask->shape)[axis::c] == 1;
    if (!lengths || size_of(problem.input.dtype) != 1) {
        return;
    }
    const auto terms = elements_of(*lengths);
    const auto weights = problem.mask ? problem.mask->dtype : problem.input.dtype;
    sums_halves =
        reduction.averages() && size_of(problem.output.dtype) == 1 && !conversion.scales &&
        (weight == Weight::table ? !admit.has_holes() && keeps_weight(problem)
                                 : admit.weighs() && weights == DType::u8 && terms <= most_halves);
    rounds_between_axes =
        sums_halves && weight == Weight::table && may_round_between_axes(problem, model);
    sums_powers =
        reduction.kind == ReductionTraits::Kind::spreads && !weighs() && terms <= most_powers;
}

bool Method::sorts() const {
    constexpr std::int64_t most_sorted = 49;
    return reduction.ranks() && lengths && elements_of(*lengths) <= most_sorted;
}

bool Method::is_bulky() const {
    return reduction.ranks() || binning || !statistics.empty() ||
           (reduction.kind == ReductionTraits::Kind::spreads && !sums_powers) ||
           (indexed && !admit.admits_all());
}

double Method::burden_of_scratch() const {
    if (sums_powers) {
        return 2; // Two words, of six times the input's size.
    }
    return weight == Weight::table ? 1.5 : 1;
}

std::size_t Method::texel_bytes(const Extent& extent) const {
    const auto lanes = static_cast<std::size_t>(lanes_of(extent[axis::c]));
    constexpr double typical_terms = 64;
    std::size_t bytes = 0;
    for (const auto& word :
         words_of(*this, choose_members(*this, {typical_terms}), typical_terms, extent)) {
        bytes += lanes * size_of(word.dtype);
    }
    return bytes;
}

Precision precision_of(const Method& method, const Workload& pass) {
    constexpr double largest_short_sum = 1 << 19;
    const auto members = choose_members(method, pass);
    const auto& first = members.front().accumulator;
    const bool picks = method.reduction.picks();
    return {.members = members,
            .codes = codes_for(method, first, pass),
            .rounds_total = !method.weighs() && !method.digit && !method.has_rows(),
            .is_exact = picks || method.adds_codes() || method.binning,
            .is_whole = first.is_exact_sum || (picks && !method.nan_wins()),
            .has_short_sums = method.reduction.averages() && method.adds_codes() &&
                              largest_sum(method, pass.terms) <= largest_short_sum,
            .sums_halves = method.sums_halves,
            .has_one_tally = method.has_one_tally};
}

ReductionTraits source_of(Reduction statistic, const Stations& summary) {
    const auto has = [&](Reduction wanted) { return contains(summary.statistics, wanted); };
    // A spread of bytes knows their mean.
    const bool has_mean = (has(Reduction::var) || has(Reduction::std)) &&
                          size_of(summary.element) == 1 && !has(Reduction::sum);
    if (statistic == Reduction::avg) {
        return traits_of(has_mean ? Reduction::var : Reduction::sum);
    }
    return traits_of(statistic == Reduction::std ? Reduction::var : statistic);
}

std::vector<TensorType> words_of(const Method& method, const Members& members, double terms,
                                 Extent cells) {
    if (const auto rows = members.front().accumulator.rows_in_texel; rows > 0) {
        cells[axis::c] = 4 * method.channels * (method.rows / rows);
    }
    std::vector<TensorType> words;
    for (const auto& [reduction, accumulator] : members) {
        const bool is_tally = reduction.counts() && !words.empty();
        const auto dtype = is_tally ? value_dtype(as_count(method), terms_to_count(method, terms))
                                    : value_dtype(reducing_by(reduction, method), terms);
        cells[axis::c] = is_tally && method.has_one_tally ? 1 : cells[axis::c];
        for (const auto& word : accumulator.words) {
            words.push_back({shape_of(cells, Layout::ndhwc), word.is_i32 ? DType::i32 : dtype});
        }
        // Its first word sums bytes about their middle code.
        if (accumulator == accumulators::byte_powers &&
            128 * terms <= codes_of(DType::i16).highest) {
            words.front().dtype = DType::i16;
        }
    }
    return words;
}

} // namespace fragpool::plan
