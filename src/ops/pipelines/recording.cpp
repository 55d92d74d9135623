// Where a call is either run or recorded.

#include "ops/pipelines/recording.hpp"

#include "core/error.hpp"
#include "gl/textures/app_buffer.hpp"

namespace fragpool::ops {

Result<void> record(Recording& recording, const Transfer& transfer) {
    const BufferSpan from{std::get<Buffer>(transfer.pixels), transfer.bytes};
    TRY(gl::check_buffer(recording.backend.lock()->device->context(), from.buffer, from.bytes));
    const auto writes_it = [&](const RecordedCall& call) {
        return any_of(call.tensors, [&](const NamedTensor& it) {
            return find(call.plan.outputs, it.name) && lies_in(it.tensor, from);
        });
    };
    if (any_of(recording.calls, writes_it) || any_of(recording.exports, [&](const Export& earlier) {
            return earlier.into.overlaps(from);
        })) {
        return invalid("buffer {} is written earlier in the recording, whose uploads all come "
                       "first: use that tensor itself",
                       from.buffer.name);
    }
    recording.transfers.push_back(transfer);
    state_of(transfer.into).contents().expose();
    return {};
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
    for (const auto& binding : named) {
        const auto fills_it = [&](const Export& earlier) {
            return lies_in(binding.tensor, earlier.into);
        };
        if (any_of(recording->exports, fills_it)) {
            return invalid("{} lies in bytes that the recording downloads to, and its downloads "
                           "all come last: "
                           "write the borrowed tensor itself",
                           role_of(binding));
        }
    }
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
