// A runtime's layers in its own memory, by us and by its own shader.

#include "contenders.hpp"

namespace bench {
namespace {

using namespace fragpool;

/// The tensors of one layer. A chain has one, with its input and each result side by side.
struct Resident {
    Resident(const Workload& workload, const BackendOptions& options)
        : job(*workload.spec.in_runtime), gpu(Backend::attach(options).value()),
          input(gpu, job.memory,
                {1, job.layer.side, job.layer.side,
                 std::int64_t{job.layer.channels} * (job.steps > 1 ? job.steps + 1 : 1)}),
          output(job.steps > 1 ? input
                               : runtime::Activations(gpu, job.memory, job.layer.output())) {
        gpu.refill(before(0), workload.input.dtype, workload.input.bytes()).value();
    }

    Tensor before(int step) const { return job.steps > 1 ? part(step) : input.tensor; }
    Tensor after(int step) const { return job.steps > 1 ? part(step + 1) : output.tensor; }
    Tensor part(std::int64_t index) const {
        return input.tensor
            .channel_range({index * job.layer.channels, (index + 1) * job.layer.channels})
            .value();
    }

    void check(const Workload& workload) {
        const auto result = after(job.steps - 1);
        std::vector<std::byte> bytes(result.bytes());
        gpu.download(result, bytes).value();
        workload.check(bytes);
    }

    InRuntime job;
    Backend gpu;
    runtime::Activations input;
    runtime::Activations output;
};

} // namespace

std::vector<Case> runtime_cases() {
    const std::set<std::string> peers{"runtime", "runtime+tiles", "idle"};
    std::vector<Case> cases;
    for (const auto& [memory, name] : runtime::memories) {
        for (const auto& layer : runtime::layers) {
            cases.push_back({std::string(layer.name) + ", " + name, layer.input(), dtype_in(memory),
                             layer.reduction, layer.options(), peers});
            cases.back().in_runtime = {layer, memory};
        }
    }
    // Three maxima of 5x5 end in one of 13x13.
    const auto& fives = runtime::layers[3];
    cases.push_back(
        {"SPPF", fives.input(), DType::f16, Reduction::max, PoolOptions::filter(13), peers});
    cases.back().in_runtime = {fives, runtime::Memory::f16_buffers, 3};
    return cases;
}

Contender in_runtimes_memory(const Workload& workload, const BackendOptions& options) {
    const auto resident = std::make_shared<Resident>(workload, options);
    auto& gpu = resident->gpu;
    const auto& layer = resident->job.layer;
    auto recorder = gpu.record().value();
    for (int step = 0; step < resident->job.steps; ++step) {
        gpu.pool_with(layer.reduction,
                      {.input = resident->before(step), .output = resident->after(step)},
                      layer.options())
            .value();
    }
    const auto op = std::make_shared<Operator>(recorder.finish({}).value());
    const auto before = gpu.counters().passes;
    op->run().value();
    const auto passes = gpu.counters().passes - before;
    resident->check(workload);
    return {[resident, op] { op->run().value(); },
            [resident] { return std::make_shared<Scope>(resident->gpu.scope().value()); },
            {{"passes", static_cast<double>(passes)}}};
}

Contender runtimes_shader(const Workload& workload, bool has_tiles) {
    const auto resident = std::make_shared<Resident>(workload, BackendOptions{});
    const auto& [layer, memory, steps] = resident->job;
    const int groups = steps > 1 ? layer.channels / 4 : 0;
    std::vector<runtime::Pool> pools;
    pools.reserve(static_cast<std::size_t>(steps));
    for (int step = 0; step < steps; ++step) {
        pools.emplace_back(layer, memory,
                           runtime::Style{.has_tiles = has_tiles,
                                          .first_input_group = step * groups,
                                          .first_output_group = (step + 1) * groups});
    }
    const auto run = [resident, pools] {
        for (const auto& pool : pools) {
            pool.run(resident->input.name, resident->output.name);
        }
    };
    run();
    resident->check(workload);
    return {run};
}

Contender idle_dispatch(const Workload& workload) {
    const auto resident = std::make_shared<Resident>(workload, BackendOptions{});
    const runtime::Pool pool({"", 1, 4, Reduction::max, 1, 1}, resident->job.memory);
    return {[resident, pool] { pool.run(resident->input.name, resident->output.name); }};
}

} // namespace bench
