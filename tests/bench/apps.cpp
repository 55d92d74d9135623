#include "apps/background_blur.hpp"
#include "apps/segmentation.hpp"
#include "cases.hpp"
#include "detector.hpp"
#include "statistics_demo.hpp"
#include "workload.hpp"

#include <stdexcept>

// Whole frames around made-up models: those of examples/frame, and two of release 0.3.

namespace bench {
namespace {

template <class Demo>
Contender whole_frame(const fragpool::BackendOptions& options) {
    const auto gpu =
        std::make_shared<fragpool::Backend>(fragpool::Backend::attach(options).value());
    const auto demo = std::make_shared<Demo>(*gpu);
    const auto held = gpu->counters().bytes_in_use;
    if (!demo->is_right()) {
        throw std::runtime_error("WRONG: the example's own check fails");
    }
    const auto before = gpu->counters().passes;
    demo->next_frame();
    return {[gpu, demo] { demo->next_frame(); },
            [gpu] { return std::make_shared<fragpool::Scope>(gpu->scope().value()); },
            {{"passes", static_cast<double>(gpu->counters().passes - before)},
             {"megabytes", static_cast<double>(held) / 1e6}}};
}

/// Its floor is a copy of the frame.
template <class Demo>
Case app(std::string name) {
    Case spec{std::move(name),          {1, 1080, 1920, 4}, fragpool::DType::u8,
              fragpool::Reduction::max, {.window = 1},      {"floor"}};
    spec.app = whole_frame<Demo>;
    return spec;
}

} // namespace

std::vector<Case> app_cases() {
    return {app<background_blur::Demo>("background blur"), app<detector::Demo>("detector"),
            app<segmentation::Demo>("segmentation"), app<statistics::Demo>("camera statistics")};
}

} // namespace bench
