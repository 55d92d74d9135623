// A radix search: each round counts the elements under each next digit, and so is a whole chain.
//
// A large sliding window, or several channels, takes a round for each two bits of the dtype, and
// anything else one for each four.

#include "plan/reduce/ranks.hpp"

namespace fragpool::plan {
namespace {

/// A round of four bits halves the passes, for the same arithmetic. That gains nothing where
/// windows slide, since their rounds are one full pass each.
int bits_in_round(const Problem& problem) {
    const auto& reducer = problem.reducer;
    return reducer.channels == 1 && !reducer.lengths && !problem.windows[axis::c] ? 4 : 2;
}

std::vector<Digit> digits_of(DType dtype, int bits) {
    const int last = dtype == DType::f16 ? 12 : 0; // As an f32, it has no bits below these.
    const int key_bits = 8 * static_cast<int>(is_float(dtype) ? 4 : size_of(dtype));
    std::vector<Digit> digits;
    for (int shift = key_bits - bits; shift >= last; shift -= bits) {
        digits.push_back({bits, shift, digits.empty(), shift == last});
    }
    return digits;
}

} // namespace

SlotId find_by_rank(Plan& plan, const Problem& problem, const CostModel& model, const Shape& shape,
                    const Sweeping& sweep) {
    Method method(problem, model);
    std::optional<SlotId> found;
    for (const auto& digit : digits_of(problem.input.dtype, bits_in_round(problem))) {
        method.digit = digit;
        Chain chain(plan, model, method, found);
        sweep(chain, elements_for(chain, problem));
        found = chain.finish({}, {shape, digit.is_last ? problem.output.dtype : DType::i32});
    }
    return *found;
}

} // namespace fragpool::plan
