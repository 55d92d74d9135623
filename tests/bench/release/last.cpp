#include "contenders.hpp"
#include "module.hpp"

#include <algorithm>
#include <chrono>
#include <stdexcept>

// Compiled beside the release's own benchmark, whose cases have the same names as today's.

namespace bench::release {

namespace {

double time_first_run(const Case& spec, const fragpool::BackendOptions& options) {
    auto backend = fragpool::Backend::attach(options).value();
    const auto x = backend.allocate(spec.shape, spec.dtype).value();
    backend.finish().value();
    const auto start = std::chrono::steady_clock::now();
    backend.peaks(x, *spec.peaks).value();
    backend.finish().value();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
}

} // namespace

void prepare_last(const char* name, bool computes, Ready& ready) {
    const auto cases = all_cases();
    const auto found =
        std::find_if(cases.begin(), cases.end(), [&](const Case& it) { return it.name == name; });
    if (found == cases.end()) {
        throw std::runtime_error("it has no such job");
    }
    using fragpool::Dispatch;
    const auto workload = std::make_shared<Workload>(*found);
    const fragpool::BackendOptions options{.dispatch =
                                               computes ? Dispatch::compute : Dispatch::fragment};
    ready.first_ms = found->peaks && !found->peaks->points ? time_first_run(*found, options) : 0;
    const auto contender = this_build(*workload, options);
    ready.run = contender.run;
    ready.enter = [workload, enter = contender.enter] { return enter(); };
}

} // namespace bench::release
