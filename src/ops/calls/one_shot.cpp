// The calls that plan, run or record an operator at once. Each only builds a request and its
// bindings.

#include "core/error.hpp"
#include "core/request/user_program.hpp"
#include "ops/pipelines/recording.hpp"
#include "ops/tensors/views.hpp"
#include "plan/operators/host_order.hpp"
#include "plan/operators/planner.hpp"

namespace fragpool {
namespace {

using Outputs = std::vector<NamedTensor>;

Result<Outputs> run_request(const ops::BackendPtr& backend, Request request, Bindings bindings,
                            TensorType leading) {
    const auto checked = check(request); // While its options still hold their tensors.
    for (auto& [port, tensor] : take_tensors(request)) {
        bindings.named[port] = std::move(tensor);
    }
    TRY(ops::check_none_failed(bindings));
    TRY(ops::check_alive(backend));
    TRY(checked);
    const auto signature = ops::signature_of(request, std::move(leading), ops::by_port(bindings));
    const SettableRequest settable(std::move(request));
    const ops::OperatorCall call{settable, plan::planning_of(settable, signature)};
    auto plan = TRY(call.planning(backend->cost_model));
    return ops::submit(backend, std::move(plan), bindings, call);
}

Result<Outputs> run_request(const ops::BackendPtr& backend, Request request,
                            const Bindings& bindings) {
    const auto* input = TRY(ops::own_tensor(backend, bindings.input, "input"));
    return run_request(backend, std::move(request), bindings, input->type());
}

Tensor output_named(const Outputs& outputs, std::string_view port) {
    const auto* found = first_of(outputs, [&](const NamedTensor& it) { return it.name == port; });
    return found != nullptr ? found->tensor : Tensor();
}

Result<Tensor> values_of(Result<Outputs> done) {
    return TRY(std::move(done)).front().tensor;
}

Result<Indexed> indexed(Result<Outputs> done) {
    const auto outputs = TRY(std::move(done));
    return Indexed{output_named(outputs, port::output), output_named(outputs, port::indices)};
}

} // namespace

Result<Tensor> Backend::reshape(const Tensor& x, const Shape& shape) {
    const auto* from = TRY(ops::own_tensor(state_, x, "input"));
    TRY(check_tensor(shape, x.dtype(), "new"));
    if (shape.elements() != x.shape().elements()) {
        return invalid("new shape {} has {} elements, but input shape {} has {}", shape,
                       shape.elements(), x.shape(), x.shape().elements());
    }
    if (shape.elements() == 0) {
        return allocate(shape, x.dtype());
    }
    if (auto shared = TRY(ops::make_view({x}, Reshaped{}, shape));
        shared && has_same_lanes(x.shape(), shape)) {
        return shared;
    }
    const auto results = TRY(ops::submit(
        state_, plan::plan_repack(from->type(), shape, state_->cost_model), {.input = x}));
    return results.front().tensor;
}

Result<Tensor> Backend::pool(Reduction reduction, const Tensor& x, const PoolOptions& options) {
    if (options.indices) {
        return invalid("{} is set: call {}, which returns them", spell("indices"),
                       spell_word("pool_with"));
    }
    return values_of(run_request(state_, PoolRequest{reduction, options}, {.input = x}));
}

Result<Indexed> Backend::pool_with_indices(Reduction reduction, const Tensor& x,
                                           const PoolOptions& options) {
    PoolRequest request{reduction, options};
    request.options.indices = options.indices.value_or(IndexKind::plane);
    return indexed(run_request(state_, std::move(request), {.input = x}));
}

Result<Indexed> Backend::pool_with(Reduction reduction, const Bindings& bindings,
                                   const PoolOptions& options) {
    PoolRequest request{reduction, options};
    if (bindings.boxes && !options.boxes) {
        request.options.boxes = count_boxes(bindings.boxes.shape());
    }
    if (bindings.mask && options.weighting == Weighting::none) {
        request.options.weighting = Weighting::mask;
    }
    return indexed(run_request(state_, std::move(request), bindings));
}

Result<Tensor> Backend::gradient(Reduction reduction, const Tensor& x, const Tensor& dy,
                                 const PoolOptions& options) {
    return values_of(run_request(state_, GradientRequest{{reduction, options}},
                                 {.input = x, .output_gradient = dy}));
}

Result<Tensor> Backend::unpool(const Tensor& values, const Tensor& indices,
                               const UnpoolOptions& options) {
    return values_of(run_request(state_, options, {.input = values, .indices = indices}));
}

Result<Indexed> Backend::peaks(const Tensor& x, const PeakOptions& options) {
    if (options.points) {
        return invalid("{} is set: call peaks_with_points, which returns them", spell("points"));
    }
    return indexed(run_request(state_, options, {.input = x}));
}

Result<Keypoints> Backend::peaks_with_points(const Tensor& x, const PeakOptions& options) {
    auto with_points = options;
    with_points.points = true;
    const auto outputs = TRY(run_request(state_, with_points, {.input = x}));
    return Keypoints{output_named(outputs, port::output), output_named(outputs, port::indices),
                     output_named(outputs, port::points)};
}

Result<Tensor> Backend::warp(const Tensor& x, const WarpOptions& options) {
    return values_of(run_request(state_, options, {.input = x}));
}

Result<Tensor> Backend::convert(const Tensor& x, const ConvertOptions& options) {
    return values_of(run_request(state_, options, {.input = x}));
}

Result<Tensor> Backend::gather(const Tensor& table, const Tensor& indices,
                               const GatherOptions& options) {
    TRY(ops::own_tensor(state_, table, "table"));
    TRY(ops::own_tensor(state_, indices, "indices"));
    return values_of(
        run_request(state_, options, {.input = indices, .named = {{port::table, table}}}));
}

Result<Tensor> Backend::concat(const std::vector<Tensor>& tensors, const ConcatOptions& options) {
    constexpr std::size_t most = 8;
    if (tensors.size() < 2 || tensors.size() > most) {
        return invalid("concat takes 2 to {} tensors, not {}", most, tensors.size());
    }
    Bindings bindings;
    for (const auto& tensor : tensors) {
        const auto name = fmt::format("tensor {}", bindings.named.size() + 1);
        TRY(ops::own_tensor(state_, tensor, name));
        bindings.named[name] = tensor;
    }
    return values_of(run_request(state_, options, bindings, ops::state_of(tensors.front()).type()));
}

Result<Tensor> Backend::summary(const Tensor& x, const SummaryOptions& options) {
    return values_of(run_request(state_, options, {.input = x}));
}

Result<Tensor> Backend::histogram(const Tensor& x, const HistogramOptions& options) {
    return values_of(run_request(state_, options, {.input = x}));
}

Result<Tensor> Backend::locate(const Tensor& x, const LocateOptions& options) {
    return values_of(run_request(state_, options, {.input = x}));
}

Result<Indexed> Backend::detect(const Tensor& boxes, const Tensor& scores,
                                const DetectOptions& options) {
    TRY(ops::own_tensor(state_, boxes, "boxes"));
    TRY(ops::own_tensor(state_, scores, "scores"));
    return indexed(
        run_request(state_, options, {.input = boxes, .named = {{port::scores, scores}}}));
}

Result<std::vector<Tensor>> Backend::run_program(const ProgramOptions& options, const Shape& shape,
                                                 const Bindings& bindings) {
    TRY(ops::check_none_failed(bindings));
    TRY(check_default_dtype(options, bindings.named, "the output's " + spell("dtype")));
    const auto first =
        options.inputs.empty() ? bindings.named.end() : bindings.named.find(options.inputs.front());
    const auto named = TRY(
        run_request(state_, options, bindings,
                    {shape, first != bindings.named.end() ? first->second.dtype() : DType::f32}));
    std::vector<Tensor> outputs;
    outputs.reserve(named.size());
    for (const auto& output : named) {
        outputs.push_back(output.tensor);
    }
    return outputs;
}

Result<Tensor> Backend::map(const std::vector<NamedTensor>& inputs, std::string_view expression,
                            const MapOptions& options) {
    MapRequest request{{}, std::string(expression), options};
    Bindings bindings;
    for (const auto& [name, tensor] : inputs) {
        TRY(ops::own_tensor(state_, tensor, name));
        request.inputs.push_back(name);
        bindings.named[name] = tensor;
    }
    TRY(options.out_dtype ? Result<void>() : check_default_dtype(inputs, spell("out_dtype")));
    const auto first = inputs.empty() ? Tensor() : inputs.front().tensor;
    return values_of(
        run_request(state_, std::move(request), bindings, {first.shape(), first.dtype()}));
}

} // namespace fragpool
