#include "plan/counting.hpp"

#include "core/arithmetic.hpp"

#include <bit>

namespace fragpool::plan {
namespace {

/// The elements in a region, for a bin its share of the image.
std::int64_t area_of(const Problem& problem) {
    return problem.input.shape.elements() /
           std::max<std::int64_t>(problem.output.shape.elements(), 1);
}

/// Whether a histogram of the next bits beats four counters in each lane, which need more rounds.
bool ranks_by_histogram(const Problem& problem) {
    constexpr std::int64_t large = 2048;
    constexpr std::int64_t few_bins = 64;
    const auto output = extent_of(problem.output.shape);
    return problem.reducer.channels == 1 && !problem.reducer.lengths && !problem.windows[axis::c] &&
           (problem.boxes ? output[axis::h] * output[axis::w] <= few_bins
                          : area_of(problem) >= large);
}

/// The rounds that take `width` bits each, but for the first.
std::vector<Digit> digits_of(DType dtype, int width) {
    // Of the bits that it has as an f32, an f16 lacks more than these.
    const int last = dtype == DType::f16 ? 12 - width % 2 : 0;
    const int bits = 8 * static_cast<int>(is_float(dtype) ? 4 : size_of(dtype));
    std::vector<Digit> digits;
    for (int shift = last + (bits - 1 - last) / width * width; shift >= last; shift -= width) {
        digits.push_back({shift, digits.empty(), shift == last});
    }
    return digits;
}

} // namespace

Reducer counting_by(const Problem& problem, const CostModel& model, std::int64_t bins) {
    auto reducer = problem.reducer;
    reducer.reduction = traits_of(Reduction::count);
    reducer.conversion = {};
    auto& counting =
        reducer.counting.emplace(reducer.counting.value_or(Counting{Counting::Bins::digits}));
    // A team's counts lie side by side in a picture, for the few regions that have one.
    constexpr std::int64_t most_texels_across = 256;
    const auto output = extent_of(problem.output.shape);
    const bool has_teams =
        model.has_teams && !problem.boxes && area_of(problem) >= 16 * team_size &&
        output[axis::w] * reducer.channels * std::max<std::int64_t>(bins, 256) / 4 <=
            most_texels_across &&
        output[axis::n] * output[axis::d] * output[axis::h] <= 16;
    counting.counter_bits = has_teams ? 32 : problem.boxes ? 16 : 8;
    reducer.rows = ceil_div(bins, counting.bins_in_block()) * counting.bins_in_block();
    return reducer;
}

SlotId find_by_rank(Plan& plan, const Problem& problem, const CostModel& model, const Shape& shape,
                    const Region& region) {
    const auto dtype = problem.input.dtype;
    const bool by_histogram = ranks_by_histogram(problem);
    const auto counter =
        counting_by(problem, model, size_of(dtype) == 1 && !problem.boxes ? 256 : 1);
    // The first round of floats must leave a bin for NaN.
    const auto bin_bits =
        std::min(std::countr_zero(static_cast<unsigned>(counter.rows)), is_float(dtype) ? 7 : 8);
    std::optional<SlotId> found;
    for (const auto& digit : digits_of(dtype, by_histogram ? bin_bits : 2)) {
        Chain chain(plan, model, problem.reducer);
        chain.search(digit, found);
        if (by_histogram) {
            Chain histogram(plan, model, counter);
            histogram.search(digit, found);
            region(histogram, elements_for(histogram, problem));
            auto extent = extent_of(shape);
            extent[axis::c] = counter.rows;
            auto counts =
                chain.start({histogram.finish({}, {shape_of(extent, Layout::ndhwc), DType::i32})},
                            Reads::partials);
            counts.members = {{counter.reduction, accumulators::counts}};
            chain.reduce(
                std::array{Reading{counts, along(axis::c, {Window::tiling(1, counter.rows / 4)})}});
        } else {
            region(chain, elements_for(chain, problem));
        }
        found = chain.finish({}, {shape, digit.is_last ? problem.output.dtype : DType::i32});
    }
    return *found;
}

} // namespace fragpool::plan
