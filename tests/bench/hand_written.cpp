// The jobs of by_hand.hpp as cases, and their shaders as a contender.

#include "by_hand.hpp"
#include "contenders.hpp"
#include "reference/views.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace bench {
namespace {

using namespace fragpool;

/// Inside the gamut as YUV, and so smooth that blending the chroma changes little.
test::Values smooth_picture(const Shape& shape, bool is_chroma) {
    return test::reference::tabulated(shape, DType::u8, [&](const Extent& at) {
        const auto along = [&](Axis a) { return static_cast<double>(at[a]); };
        const double wave = std::sin(along(axis::w) / 41 + along(axis::h) / 59 + along(axis::c));
        return std::round(128 + (is_chroma ? 15 : 70) * wave);
    });
}

by_hand::Job::Tensors uploaded(Backend& gpu, const std::vector<test::Values>& inputs) {
    by_hand::Job::Tensors tensors;
    for (const auto& input : inputs) {
        tensors.push_back(gpu.upload(input.shape, input.dtype, input.bytes()));
    }
    return tensors;
}

test::Values downloaded(Backend& gpu, const Tensor& tensor) {
    std::vector<std::byte> bytes(tensor.bytes());
    gpu.download(tensor, bytes).value();
    return test::Values::from_bytes(tensor.shape(), tensor.dtype(), bytes);
}

/// The right result is that of our calls with no blends, which the tests hold to the reference.
Calls calls_of(const by_hand::Job& job) {
    Calls calls{{}, job.ours, {}};
    for (const auto& shape : job.inputs) {
        calls.inputs.push_back(smooth_picture(shape, shape[2] == 2));
    }
    auto gpu =
        Backend::attach({.quirks = {{"coarse-blends", true}, {"inexact-blends", true}}}).value();
    calls.expected = downloaded(gpu, job.ours(gpu, uploaded(gpu, calls.inputs)));
    // Each of the mix's two warps may be a code off.
    calls.slack = calls.expected.dtype != DType::u8 ? 0 : job.inputs.size() > 2 ? 2 : 1;
    return calls;
}

std::string case_name(const by_hand::Job& job) {
    return "camera, " + job.name;
}

bool has_coarse_blends(const Backend& gpu) {
    return std::ranges::any_of(
        gpu.quirks(), [](const Quirk& it) { return it.name == "coarse-blends" && it.in_force; });
}

} // namespace

std::vector<Case> hand_written_cases() {
    std::vector<Case> cases;
    for (const auto& job : by_hand::jobs()) {
        cases.push_back(
            recorded(case_name(job), [&job](test::Random&) { return calls_of(job); }, {"by-hand"}));
    }
    return cases;
}

Contender hand_written(const Workload& workload) {
    const auto& jobs = by_hand::jobs();
    const auto& job = *std::find_if(jobs.begin(), jobs.end(), [&](const auto& it) {
        return case_name(it) == workload.spec.name;
    });
    const auto gpu = std::make_shared<Backend>(Backend::attach().value());
    // llvmpipe rounds a blend to a byte, and one code of chroma is more than two of blue.
    if (workload.output_dtype != DType::u8 && has_coarse_blends(*gpu)) {
        throw std::runtime_error("missing: this driver blends too coarsely for a float result");
    }
    const auto shaders =
        std::make_shared<by_hand::Shaders>(*gpu, job, uploaded(*gpu, workload.calls->inputs),
                                           gpu->allocate(workload.output, workload.output_dtype));
    shaders->run();
    workload.check(downloaded(*gpu, shaders->result()).data,
                   workload.output_dtype == DType::u8 ? 2 : 2.0 / 255);
    return {.run = [gpu, shaders] { shaders->run(); }};
}

} // namespace bench
