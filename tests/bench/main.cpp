#include "app_context.hpp"
#include "contenders.hpp"

#include <GLES3/gl3.h>
#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <optional>

// bench --cases | bench [PEERS_FOLDER] [--benchmark_...]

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

/// A GPU that is lightly loaded, as while a result is checked, slows its clock several times over.
class Pacer {
public:
    Pacer()
        : backend_(Backend::attach().value()),
          blur_(backend_.create_pool(Reduction::avg, PoolOptions::filter(31)).value()) {
        const auto frame = backend_.allocate({1, 1080, 1920, 4}, DType::u8).value();
        blur_.reshape(frame.shape(), frame.dtype()).value();
        blur_.setup({.input = frame}).value();
    }

    /// Loads it until it is as fast as it has been, and the first time for all of two seconds.
    void speed_up() {
        if (backend_.info().device_class == DeviceClass::software) {
            return;
        }
        const double enough = 1.05 * least_.value_or(0);
        for (const auto end = Clock::now() + std::chrono::seconds(2); Clock::now() < end;) {
            const double time = time_batch({[&] { blur_.run().value(); }}, 30).done;
            least_ = std::min(least_.value_or(time), time);
            if (time <= enough) {
                return;
            }
        }
    }

private:
    Backend backend_;
    Operator blur_;
    std::optional<double> least_;
};

/// Made at its first use, so that a filter spares the others their set-up.
class Entry {
public:
    explicit Entry(std::function<Contender()> make) : make_(std::move(make)) {}

    void operator()(benchmark::State& state, Pacer& pacer) {
        prepare();
        if (!contender_) {
            state.SkipWithError(failure_.c_str());
        }
        for ([[maybe_unused]] auto iteration : state) {
            pacer.speed_up();
            time_batch(*contender_, (runs_ + 1) / 2); // Another contender ran last.
            // A short batch never fills the driver's queue, so its calls do not wait for the GPU.
            const auto issue = time_batch(*contender_, std::min(runs_, 20));
            const auto timing = time_batch(*contender_, runs_);
            state.SetIterationTime(timing.done);
            state.counters.insert(contender_->facts.begin(), contender_->facts.end());
            state.counters["host_us"] = issue.issued * 1e6;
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

using Maker = std::function<Contender(const Workload&)>;

Contender tuned(const Workload& workload) {
    return this_build(workload, {}, Extra::none, [](Operator& op) {
        op.tune(std::chrono::seconds(10)).value();
        op.run().value();
    });
}

std::map<std::string, Maker> makers(const std::filesystem::path& peers) {
    const auto ours = [](Dispatch dispatch, Extra extra) {
        return
            [=](const Workload& load) { return this_build(load, {.dispatch = dispatch}, extra); };
    };
    const auto released = [=](Dispatch dispatch) {
        return [=](const Workload& load) {
            return last_release(load, peers / "release/last.so", dispatch);
        };
    };
    return {
        {"fragment", ours(Dispatch::fragment, Extra::none)},
        {"compute", ours(Dispatch::compute, Extra::none)},
        {"automatic", ours(Dispatch::automatic, Extra::none)},
        {"tuned", tuned},
        {"fragment+indices", ours(Dispatch::fragment, Extra::indices)},
        {"compute+indices", ours(Dispatch::compute, Extra::indices)},
        {"transfers", ours(Dispatch::fragment, Extra::transfers)},
        {"into-buffer", ours(Dispatch::automatic, Extra::into_buffer)},
        {"runtime", [](const auto& load) { return runtimes_shader(load, false); }},
        {"runtime+tiles", [](const auto& load) { return runtimes_shader(load, true); }},
        {"idle", idle_dispatch},
        {"finish-40", [](const auto& load) { return finishing(load, 40); }},
        {"finish-400", [](const auto& load) { return finishing(load, 400); }},
        {"muted", muted},
        {"floor", copy_floor},
        {"by-hand", hand_written},
        {"release", released(Dispatch::fragment)},
        {"release+compute", released(Dispatch::compute)},
        {"tfjs", [=](const auto& load) { return tfjs(load, peers / "tfjs/captures"); }},
        {"xnnpack", xnnpack},
        {"opencv", opencv},
    };
}

void register_case(const Case& spec, const std::map<std::string, Maker>& all, Pacer& pacer) {
    const auto workload = std::make_shared<std::optional<Workload>>();
    for (const auto& [name, maker] : all) {
        const bool is_ours = name == "fragment" || name == "compute" || name == "automatic" ||
                             (name == "tuned" && spec.app == nullptr && !spec.in_runtime);
        const bool is_released = name.starts_with("release") && !spec.in_runtime;
        if (!is_ours && !is_released && !spec.contenders.contains(name)) {
            continue;
        }
        const auto entry = std::make_shared<Entry>([workload, spec, make = maker] {
            return make(*workload ? **workload : workload->emplace(spec));
        });
        benchmark::RegisterBenchmark(
            (spec.name + "/" + name).c_str(),
            [entry, &pacer](benchmark::State& state) { (*entry)(state, pacer); })
            ->UseManualTime()
            ->Iterations(1)
            ->Unit(benchmark::kMillisecond);
    }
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
    const auto driver = Backend::attach().value().info();
    benchmark::AddCustomContext("renderer", driver.renderer + ", " + driver.version);
    benchmark::AddCustomContext("device",
                                driver.device_class == DeviceClass::software ? "software" : "gpu");
    Pacer pacer;
    for (const auto& spec : all_cases()) {
        register_case(spec, makers(argument), pacer);
    }
    benchmark::RunSpecifiedBenchmarks();
    benchmark::ClearRegisteredBenchmarks();
    return 0;
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
