#include "workload.hpp"

#include "support/random.hpp"

#include <cmath>
#include <stdexcept>

namespace bench {

Workload::Workload(Case benchmark) : spec(std::move(benchmark)) {
    using namespace test::reference;
    test::Random random(1);
    if (spec.calls) {
        calls = spec.calls(random);
        input = calls->inputs.front();
        output = calls->expected.shape;
        output_dtype = calls->expected.dtype;
        for (const double value : calls->expected.data) {
            samples_.push_back({samples_.size(), value, false});
        }
        return;
    }
    input = random.values(spec.shape, spec.dtype);
    if (spec.peaks) {
        const auto found = test::reference::peaks(input, *spec.peaks).values;
        output = found.shape;
        output_dtype = found.dtype;
        for (const double value : found.data) {
            samples_.push_back({samples_.size(), value, false});
        }
        return;
    }
    extras.boxes = {{std::ssize(spec.boxes) / 4, 4},
                    fragpool::DType::f32,
                    {spec.boxes.begin(), spec.boxes.end()}};
    if (spec.options.weighting != fragpool::Weighting::none) {
        extras.mask = random.values({1, spec.shape[1], spec.shape[2], 1}, fragpool::DType::u8);
    }
    const auto regions = geometry(spec.shape, spec.options, extras.boxes).value();
    output = regions.output;
    output_dtype = pooled_dtype(spec.reduction, spec.dtype, spec.options);

    constexpr std::size_t most_samples = 300;
    constexpr std::size_t most_taps = 3'000'000;
    for (std::size_t taps = 0; samples_.size() < most_samples && taps < most_taps;) {
        const auto element = static_cast<std::size_t>(random.between(0, output.elements() - 1));
        const auto box = regions.box(element);
        samples_.push_back(
            {element,
             pool_one(spec.reduction, input, box, spec.options, extras, channel_of(output, element))
                 .value,
             static_cast<double>(box.taps.size()) < box.padded_count});
        taps += box.taps.size();
    }
}

void Workload::check(const std::vector<double>& result, double slack, Edges edges) const {
    const double rounding = output_dtype == fragpool::DType::f16 ? 1e-3 : 1e-5;
    for (const auto& [element, expected, overhangs] : samples_) {
        const double got = result.at(element);
        const bool close = std::abs(got - expected) <= slack + rounding * (1 + std::abs(expected));
        if (got != expected && !close && !(overhangs && edges == Edges::ignored)) {
            throw std::runtime_error("WRONG: element " + std::to_string(element) + " is " +
                                     std::to_string(got) + ", not " + std::to_string(expected));
        }
    }
}

void Workload::check(std::span<const std::byte> result, double slack, Edges edges) const {
    check(test::Values::from_bytes(output, output_dtype, result).data, slack, edges);
}

} // namespace bench
