#include "contenders.hpp"
#include "module.hpp"

#include <algorithm>

#include <stdexcept>

// Compiled beside the release's own benchmark, whose cases have the same names as today's.

namespace bench::release {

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

    const auto contender = this_build(*workload, options);
    ready.run = contender.run;
    ready.enter = [workload, enter = contender.enter] { return enter(); };
}

} // namespace bench::release
