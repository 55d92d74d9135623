#include "app_context.hpp"
#include "contenders.hpp"

#include <GLES3/gl3.h>
#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <list>
#include <optional>

// bench --cases | bench [CAPTURES] [--benchmark_...]

namespace {

using namespace bench;
using namespace fragpool;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

struct Timing {
    double issued; ///< Until the last call returned.
    double done;
};

/// Every contender waits the same way: once, after the batch. llvmpipe's timer queries are wrong.
Timing time_batch(const Contender& contender, int runs) {
    const auto scope = contender.enter();
    glFinish();
    const auto start = Clock::now();
    for (int i = 0; i < runs; ++i) {
        contender.run();
    }
    const Seconds issued = Clock::now() - start;
    glFinish();
    const Seconds done = Clock::now() - start;
    return {issued.count() / runs, done.count() / runs};
}

/// Made at its first use, so that a filter spares the others their set-up.
class Entry {
public:
    explicit Entry(std::function<Contender()> make) : make_(std::move(make)) {}

    void operator()(benchmark::State& state) {
        prepare();
        if (!contender_) {
            state.SkipWithError(failure_.c_str());
        }
        for ([[maybe_unused]] auto iteration : state) {
            time_batch(*contender_, (runs_ + 1) / 2); // Another contender ran last.
            // A short batch never fills the driver's queue, so its calls do not wait for the GPU.
            const auto issue = time_batch(*contender_, std::min(runs_, 20));
            const auto timing = time_batch(*contender_, runs_);
            state.SetIterationTime(timing.done / contender_->share);
            state.counters.insert(contender_->facts.begin(), contender_->facts.end());
            state.counters["host_us"] = issue.issued * 1e6;
            state.counters["share"] = contender_->share;
        }
    }

private:
    void prepare() try {
        if (!contender_ && failure_.empty()) {
            contender_ = make_();
            constexpr double batch_seconds = 0.03;
            time_batch(*contender_, 1);
            runs_ = std::clamp(static_cast<int>(batch_seconds / time_batch(*contender_, 1).done), 1,
                               250);
        }
    } catch (const std::exception& reason) {
        failure_ = reason.what();
    }

    std::function<Contender()> make_;
    std::optional<Contender> contender_;
    std::string failure_;
    int runs_ = 1;
};

Backend& usable(Result<Backend>& backend) {
    return backend ? *backend : throw std::runtime_error("missing: " + backend.error().message);
}

} // namespace

int main(int argc, char** argv) try {
    benchmark::Initialize(&argc, argv);
    const std::string argument = argc > 1 ? argv[1] : "";
    if (argument == "--cases") {
        std::cout << as_json(all_cases());
        return 0;
    }
    const AppContext context;
    auto fragment = Backend::attach();
    auto compute = Backend::attach({.dispatch = Dispatch::compute});
    const bool software = usable(fragment).info().device_class == DeviceClass::software;
    benchmark::AddCustomContext("renderer",
                                fragment->info().renderer + ", " + fragment->info().version);
    benchmark::AddCustomContext("device", software ? "software" : "gpu");

    using Maker = std::function<Contender(const Workload&)>;
    const std::vector<std::pair<std::string, Maker>> makers{
        {"fragment", [&](const auto& load) { return fragpool_resident(*fragment, load); }},
        {"compute", [&](const auto& load) { return fragpool_resident(usable(compute), load); }},
        {"muted", fragpool_muted},
        {"floor", copy_floor},
        {"tfjs", [&](const auto& load) { return tfjs(load, argument, software); }},
        {"transfers", [&](const auto& load) { return fragpool_with_transfers(*fragment, load); }},
        {"xnnpack", xnnpack},
    };
    std::list<Workload> workloads;
    for (const auto& spec : all_cases()) {
        const auto& workload = workloads.emplace_back(spec);
        // The scaling cases compare the library only with itself.
        for (const auto& maker :
             std::span(makers).first(spec.name.starts_with("scale") ? 1 : makers.size())) {
            const auto entry = std::make_shared<Entry>([&] { return maker.second(workload); });
            benchmark::RegisterBenchmark((spec.name + "/" + maker.first).c_str(),
                                         [entry](benchmark::State& state) { (*entry)(state); })
                ->UseManualTime()
                ->Iterations(1)
                ->Unit(benchmark::kMillisecond);
        }
    }
    benchmark::RunSpecifiedBenchmarks();
    benchmark::ClearRegisteredBenchmarks();
    return 0;
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
