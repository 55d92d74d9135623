// Where a call is either run or recorded.

#include "ops/pipelines/recording.hpp"

#include "core/error.hpp"

namespace fragpool::ops {

Result<void> Transfer::run(const gl::Context& context) const {
    if (const auto* buffer = std::get_if<Buffer>(&pixels)) {
        TRY(gl::check_buffer(context, *buffer, bytes));
    }
    gl::write_texels(context, *state_of(into).texture(), texels, pixels, row_length);
    state_of(into).note_write({});
    return {};
}

Result<void> Export::run(const gl::Context& context) const {
    TRY(gl::check_buffer(context, buffer, bytes));
    return gl::read_texels(context, *state_of(packed).texture(), buffer, bytes);
}

Result<std::vector<NamedTensor>> submit(const BackendPtr& backend, plan::Plan plan,
                                        const Bindings& bindings,
                                        std::optional<OperatorCall> origin) {
    const auto recording = backend->recording.lock();
    if (recording && !plan.passes.empty()) {
        return record(recording, std::move(plan), bindings, std::move(origin));
    }
    TRY(origin && !recording ? origin->request.check_complete() : Result<void>());
    const auto job = TRY(run_once(backend, std::move(plan), bindings));
    if (recording) {
        for (const auto& binding : by_port(bindings)) {
            recording->idle_tensors.push_back(binding.tensor);
        }
    }
    std::vector<NamedTensor> outputs;
    for (const auto& output : job.plan().outputs) {
        outputs.push_back({output.name, job.tensor(output.name)});
    }
    return outputs;
}

Result<std::vector<NamedTensor>> record(const std::shared_ptr<Recording>& recording,
                                        plan::Plan plan, const Bindings& bindings,
                                        std::optional<OperatorCall> origin) {
    const auto backend = recording->backend.lock();
    const auto named = by_port(bindings);
    TRY(check_bindings(backend, plan, named));
    std::vector<NamedTensor> outputs;
    for (const auto& [name, slot] : plan.outputs) {
        const auto* bound = bound_to(named, name);
        const auto& type = plan.slots[slot];
        const auto storage =
            TRY(choose_storage(extent_of(type.shape), type.dtype, backend->device->capabilities()));
        outputs.push_back({name, bound != nullptr
                                     ? *bound
                                     : make_tensor({backend, type.shape, storage,
                                                    std::make_shared<Contents>(recording)})});
    }
    auto tensors = outputs;
    for (const auto& input : plan.inputs) {
        tensors.push_back({input.name, *bound_to(named, input.name)});
    }
    recording->calls.push_back({std::move(plan), std::move(tensors), std::move(origin)});
    return outputs;
}

} // namespace fragpool::ops
