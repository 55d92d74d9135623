#include "app_textures.hpp"
#include "contenders.hpp"

#include <chrono>

namespace bench {
namespace {

using namespace fragpool;

struct Prepared {
    Prepared(const Workload& workload, const BackendOptions& options, Extra extra,
             Adjust adjust = nullptr)
        : spec(workload.spec), backend(Backend::attach(options).value()),
          calls(workload.calls ? &*workload.calls : nullptr), host_input(workload.input.bytes()) {
        if (extra == Extra::indices) {
            spec.options.indices = IndexKind::plane;
        }
        bind(workload.extras);
        const auto before = backend.counters();
        backend.finish().value();
        const auto start = std::chrono::steady_clock::now();
        op = prepare();
        if (extra == Extra::into_buffer) {
            const auto like = op->output();
            const Buffer buffer{models_input.emplace(like.bytes()).name()};
            op->setup(
                  {.named = {{"y", backend.borrow(buffer, like.shape(), like.dtype()).value()}}})
                .value();
        }
        op->run().value();
        backend.finish().value();
        const std::chrono::duration<double, std::milli> first =
            std::chrono::steady_clock::now() - start;
        facts = {{"first_ms", first.count()},
                 {"passes", static_cast<double>(backend.counters().passes - before.passes)},
                 {"input_bytes", static_cast<double>(host_input.size())},
                 {"input_elements", static_cast<double>(spec.shape.elements())}};
        const auto scratch_of = [&](std::size_t operators) {
            const auto results =
                output ? 0 : op->output().bytes() + op->indices().bytes() + op->points().bytes();
            return static_cast<double>(backend.counters().bytes_in_use - before.bytes_in_use -
                                       operators * results);
        };
        facts["scratch_bytes"] = scratch_of(1);
        facts["megabytes"] = scratch_of(0) / 1e6;
        const std::array others{prepare(), prepare(), prepare()};
        facts["scratch_bytes_of_four"] = scratch_of(4);

        if (adjust != nullptr) {
            adjust(*op);
        }
        host_output.resize(op->output().bytes());
        backend.download(op->output(), host_output).value();
        const bool has_fractions = spec.options.sampling != Sampling::cells ||
                                   !spec.options.sigma.empty() ||
                                   spec.options.weighting == Weighting::weights;
        workload.check(host_output, calls != nullptr                     ? calls->slack
                                    : !has_fractions                     ? 0
                                    : test::is_float(op->output_dtype()) ? 1e-4
                                                                         : 1);
    }

    void bind(const test::reference::Extras& extras) {
        if (calls != nullptr) {
            for (const auto& input : calls->inputs) {
                inputs.push_back(backend.upload(input.shape, input.dtype, input.bytes()).value());
            }
            output = calls->output ? calls->output(backend) : Tensor();
            return;
        }
        const auto& shape = spec.shape;
        bindings.input =
            spec.is_crop
                ? backend.allocate({1, shape[1] + 20, shape[2] + 20, shape[3]}, spec.dtype)
                      ->crop({{7, 7 + shape[1]}, {13, 13 + shape[2]}})
                      .value()
                : backend.allocate(shape, spec.dtype).value();
        backend.refill(bindings.input, spec.dtype, host_input).value();
        const auto upload = [&](const test::Values& values) {
            return values.data.empty()
                       ? Tensor()
                       : backend.upload(values.shape, values.dtype, values.bytes()).value();
        };
        bindings.boxes = upload(extras.boxes);
        bindings.mask = upload(extras.mask);
    }

    Result<Operator> create() {
        if (!spec.program.empty()) {
            return backend.create_program({{"x"}, {{"y"}}, {}, spec.program});
        }
        spec.options.glsl = spec.custom;
        return spec.peaks
                   ? backend.create_peaks(*spec.peaks)
                   : backend.create_pool(spec.custom.empty() ? spec.reduction : Reduction::custom,
                                         spec.options);
    }

    Operator record() {
        auto recorder = backend.record().value();
        auto x = calls != nullptr ? calls->make(backend, inputs) : bindings.input;
        for (const auto& expression : spec.maps) {
            if (&expression == &spec.maps.back()) {
                x = backend.pool(spec.reduction, x, spec.options).value();
            }
            x = backend.map({{"x", x}}, expression).value();
        }
        auto pipeline = recorder.finish({.outputs = {{"y", x}}}).value();
        if (output) {
            pipeline.setup({.named = {{"y", output}}}).value();
        }
        return pipeline;
    }

    Operator prepare() {
        if (!spec.maps.empty() || calls != nullptr) {
            return record();
        }
        auto prepared = create().value();
        prepared.reshape(spec.shape, spec.dtype).value();
        prepared.setup(spec.program.empty() ? bindings : Bindings{.named = {{"x", bindings.input}}})
            .value();
        return prepared;
    }

    void run_with_transfers() {
        backend.refill(bindings.input, spec.dtype, host_input).value();
        op->run().value();
        backend.download(op->output(), host_output).value();
    }

    Case spec;
    Backend backend;
    const Calls* calls;
    std::vector<Tensor> inputs; ///< Of those.
    Tensor output;
    std::vector<std::byte> host_input;
    std::vector<std::byte> host_output;
    Bindings bindings;
    std::optional<AppBuffer> models_input;
    std::optional<Operator> op;
    std::map<std::string, double> facts;
};

} // namespace

Contender finishing(const Workload& workload, int calls) {
    const auto prepared =
        std::make_shared<Prepared>(workload, BackendOptions{Dispatch::fragment}, Extra::none);
    const auto record = [prepared, calls] {
        auto& backend = prepared->backend;
        auto recorder = backend.record().value();
        auto x = prepared->bindings.input;
        for (int call = 0; call < calls; call += 2) {
            x = backend.max_pool(backend.map({{"x", x}}, "x + 1.0").value(), PoolOptions::filter(3))
                    .value();
        }
        recorder.finish({.outputs = {{"y", x}}}).value();
    };
    return {record};
}

Contender this_build(const Workload& workload, const BackendOptions& options, Extra extra,
                     Adjust adjust) {
    if (workload.spec.app != nullptr) {
        return workload.spec.app(options);
    }
    if (workload.spec.in_runtime) {
        return in_runtimes_memory(workload, options);
    }
    const auto prepared = std::make_shared<Prepared>(workload, options, extra, adjust);
    prepared->backend.trim().value();
    const auto run = [prepared, extra] {
        extra == Extra::transfers ? prepared->run_with_transfers() : prepared->op->run().value();
    };
    const auto enter = [prepared] {
        return std::make_shared<Scope>(prepared->backend.scope().value());
    };
    return {run, enter, prepared->facts};
}

} // namespace bench
