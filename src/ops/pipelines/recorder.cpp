// From a recording to a pipeline. Each tensor gets a slot, and one with a texture becomes a port.

#include "core/error.hpp"
#include "gl/textures/framebuffer.hpp"
#include "ops/jobs/copy_on_write.hpp"
#include "ops/jobs/tuning.hpp"
#include "ops/pipelines/pipeline.hpp"
#include "ops/tensors/overlap.hpp"
#include "plan/operators/host_order.hpp"

#include <set>
#include <unordered_map>

namespace fragpool::ops {
namespace {

const TensorState* id_of(const Tensor& tensor) {
    return Access::state(tensor).get();
}

bool is_recorded(const Tensor& tensor) {
    const auto planes = id_of(tensor)->planes();
    return id_of(tensor)->contents().is_promise() || any_of(planes, is_recorded);
}

/// Joins the calls into one plan, in which each tensor is one slot.
class Assembler {
public:
    explicit Assembler(std::shared_ptr<Recording> recording)
        : recording_(std::move(recording)), backend_(recording_->backend.lock()) {
        pipeline_->recorded_costs = backend_->cost_model;
    }

    Result<Operator> finish(const PipelineOptions& options) && {
        const auto guard = TRY(enter(backend_));
        for (const auto& call : recording_->calls) {
            note_writes(call);
        }
        for (const auto& input : options.inputs) {
            TRY(add_input(input));
        }
        inputs_ = options.inputs;
        for (const auto& output : options.outputs) {
            TRY(add_output(output));
        }
        for (const auto& carry : options.carry) {
            TRY(add_carry(carry));
        }
        for (const auto& call : recording_->calls) {
            TRY(add_call(call));
        }
        const auto used = tensors_in_use();
        for (const auto& input : options.inputs) {
            TRY(check_replaceable(input, used));
        }
        for (const auto& value : options.values) {
            TRY(add_value(value));
        }
        TRY(list_ports());
        TRY(prepare());
        keep_promises();
        pipeline_->transfers = recording_->transfers;
        pipeline_->exports = recording_->exports;
        pipeline_->owner = backend_;
        return Access::make<Operator>(std::move(pipeline_));
    }

private:
    /// A slot with a tensor of its own.
    struct Terminal {
        std::string name; ///< Empty if the app gave none.
        plan::SlotId slot;
        Tensor tensor;
        bool is_written;
        Tensor stands_for{};   ///< A recorded result, which gets the elements of `tensor`,
        Tensor carried_into{}; ///< or of this.
    };

    void note_writes(const RecordedCall& call) {
        for (const auto& [port, tensor] : call.tensors) {
            if (find(call.plan.outputs, port)) {
                written_.insert(&id_of(tensor)->contents());
                for (const auto* state = id_of(tensor); state->storage.structure.has_planes();
                     state = id_of(state->sources.front())) {
                    if (state->shows_planes()) {
                        encoded_.insert(state);
                    }
                }
                makers_[id_of(tensor)] = &call - recording_->calls.data();
            }
        }
    }

    Result<void> claim(const std::string& name) {
        return name.empty() || !names_.insert(name).second
                   ? invalid("the name '{}' is empty, or is given twice", name)
                   : Result<void>();
    }

    bool has_slot(const Tensor& tensor) const {
        const auto* state = id_of(tensor);
        return slots_.contains(state) ||
               (state->sources.empty() && holders_.contains(&state->contents()));
    }

    /// A slot that is no part of another.
    plan::SlotId add_holder(const Tensor& tensor, std::string name = "") {
        const auto* state = id_of(tensor);
        const auto slot = slots_[state] = plan_.add_slot(state->type());
        plan_.slots[slot].textures = std::max<std::size_t>(state->planes().size(), 1);
        if (state->sources.empty()) {
            holders_[&state->contents()] = slot;
        }
        if (!is_recorded(tensor)) {
            terminals_.push_back(
                {std::move(name), slot, tensor, written_.contains(&state->contents())});
        }
        return slot;
    }

    /// A new one, unless the same texels were borrowed before.
    plan::SlotId holder_for(const Tensor& tensor) {
        const auto& contents = id_of(tensor)->contents();
        auto* twin =
            !contents.is_exposed() ? nullptr : first_of(terminals_, [&](const Terminal& it) {
                return it.tensor && show_the_same(it.tensor, tensor);
            });
        if (twin == nullptr) {
            return add_holder(tensor);
        }
        twin->is_written = twin->is_written || written_.contains(&contents);
        return slots_[id_of(tensor)] = twin->slot;
    }

    plan::SlotId slot_of(const Tensor& tensor) {
        const auto* state = id_of(tensor);
        if (const auto known = slots_.find(state); known != slots_.end()) {
            return known->second;
        }
        for (const auto& input : inputs_) {
            if (show_the_same(tensor, input.tensor) && !state->sources.empty()) {
                return slots_[state] = slots_.at(id_of(input.tensor));
            }
        }
        if (encoded_.contains(state)) {
            return add_holder(tensor);
        }
        plan::Slot::Part part{{}, state->view};
        for (const auto& source : state->sources) {
            part.of.push_back(slot_of(source));
        }
        if (part.of.empty()) {
            const auto holder = holders_.find(&state->contents());
            if (holder == holders_.end()) {
                return holder_for(tensor);
            }
            if (extent_of(plan_.slots[holder->second].shape) == extent_of(state->shape)) {
                return holder->second;
            }
            part.of = {holder->second};
        }
        plan_.slots.push_back({state->type(), part});
        return slots_[state] = plan_.slots.size() - 1;
    }

    Result<void> add_input(const NamedTensor& input) {
        const auto& [name, tensor] = input;
        TRY(claim(name));
        TRY(own_tensor(backend_, tensor, name));
        if (is_recorded(tensor) || has_slot(tensor)) {
            return invalid("input '{}' is a recorded result, or another input too", name);
        }
        add_holder(tensor, name);
        return {};
    }

    /// Whether the tensor has elements of the input, and would go on showing them once that is
    /// replaced.
    bool stays_behind(const Tensor& tensor, const Tensor& input) {
        const auto slot = slot_of(tensor);
        const auto replaced = slot_of(input);
        if (slot == replaced || !share_elements(tensor, input)) {
            return false;
        }
        const auto& sources = id_of(tensor)->sources;
        if (sources.empty() || !plan_.slots[slot].part) {
            return plan_.holder_of(slot) != replaced;
        }
        return any_of(sources, [&](const Tensor& source) { return stays_behind(source, input); });
    }

    std::vector<Tensor> tensors_in_use() const {
        auto used = recording_->idle_tensors;
        for (const auto& call : recording_->calls) {
            for (const auto& port : call.tensors) {
                used.push_back(port.tensor);
            }
        }
        for (const auto& terminal : terminals_) {
            if (terminal.carried_into) {
                used.push_back(terminal.carried_into);
            }
        }
        return used;
    }

    /// Refuses an input whose replacement would change nothing, or not everything.
    Result<void> check_replaceable(const NamedTensor& input, std::span<const Tensor> used) {
        bool is_used = false;
        for (const auto& tensor : used) {
            if (stays_behind(tensor, input.tensor)) {
                return invalid(
                    "input '{}' is also read as a tensor of shape {} that is no view of it, and "
                    "would not follow a setup: name the tensor that both are views of",
                    input.name, tensor.shape());
            }
            const auto holders = plan_.holders_of({slot_of(tensor)});
            is_used = is_used || contains(holders, slot_of(input.tensor));
        }
        return is_used ? Result<void>()
                       : invalid("input '{}' is used by no call, output or carry", input.name);
    }

    /// A recorded result that is the whole of its texture, and has no other job yet.
    Result<Tensor> own_result(const Tensor& tensor) {
        const auto* state = id_of(tensor);
        if (is_recorded(tensor) && state->sources.empty() && !has_slot(tensor)) {
            return tensor;
        }
        const auto copies = TRY(
            record(recording_, plan::plan_repack(state->type(), state->shape, backend_->cost_model),
                   {.input = tensor}));
        return copies.front().tensor;
    }

    Result<Tensor> allocate_like(const TensorState& like) {
        auto texture = TRY(backend_->device->acquire(like.storage.texture()));
        TRY(gl::fill_with_zeros(backend_->device->context(), *texture));
        return make_tensor(backend_, like.shape, like.storage, std::move(texture));
    }

    Result<void> add_output(const NamedTensor& output) {
        const auto& [name, tensor] = output;
        TRY(claim(name));
        const auto* state = TRY(own_tensor(backend_, tensor, name));
        if (!is_recorded(tensor) && !has_slot(tensor) &&
            (makers_.contains(state) || tensor.bytes() == 0)) {
            add_holder(tensor, name);
            terminals_.back().is_written = true;
            return {};
        }
        const auto result = TRY(own_result(tensor));
        auto made = TRY(allocate_like(*id_of(result)));
        terminals_.push_back({name, add_holder(result), std::move(made), true, result});
        return {};
    }

    Result<void> add_carry(const PipelineOptions::Carry& carry) {
        const auto* result = TRY(own_tensor(backend_, carry.result, "a carried result"));
        const auto* into = TRY(own_tensor(backend_, carry.into, "a tensor to carry into"));
        const auto takes_it = [&](const Terminal& other) {
            return other.carried_into &&
                   &id_of(other.carried_into)->contents() == &into->contents();
        };
        if (into->texture() == nullptr || !into->texture()->owned || !into->sources.empty() ||
            written_.contains(&into->contents()) || any_of(terminals_, takes_it)) {
            return invalid("a result is carried into a whole tensor from allocate or upload, which "
                           "nothing else in the recording writes");
        }
        if (extent_of(result->shape) != extent_of(into->shape) ||
            carry.result.dtype() != carry.into.dtype()) {
            return invalid("{} of shape {} cannot be carried into {} of shape {}",
                           carry.result.dtype(), result->shape, carry.into.dtype(), into->shape);
        }
        auto terminal = std::find_if(terminals_.begin(), terminals_.end(), [&](const Terminal& it) {
            return id_of(it.stands_for) == result && !it.carried_into;
        });
        if (terminal == terminals_.end()) {
            const auto own = TRY(own_result(carry.result));
            terminal = terminals_.insert(terminal, {"", add_holder(own), {}, true, own});
        }
        if (!terminal->tensor ||
            id_of(terminal->tensor)->storage.texture() != into->storage.texture()) {
            terminal->tensor = TRY(allocate_like(*into));
        }
        terminal->carried_into = carry.into;
        TRY(expose(backend_, *into));
        return gl::make_renderable(backend_->device->context(), *into->texture());
    }

    Result<void> add_call(const RecordedCall& call) {
        plan::Ports feeds;
        for (const auto& [port, tensor] : call.tensors) {
            feeds.push_back({port, slot_of(tensor)});
        }
        pipeline_->calls.push_back(
            {call.plan, call.origin ? call.origin->planning : nullptr, std::move(feeds)});
        if (!call.origin || call.origin->request.settings()->uniforms.empty()) {
            return {};
        }
        pipeline_->with_uniforms.push_back(call.origin->request);
        for (const auto& [name, type, value] : call.origin->request.settings()->uniforms) {
            if (uniform_types_.emplace(name, type).first->second != type) {
                return invalid("uniform '{}' has two types in the recording", name);
            }
        }
        return {};
    }

    /// Whether some call reads one part of the buffer that has the crop, and writes another.
    bool is_read_beside_a_write(plan::SlotId crop) const {
        return any_of(pipeline_->calls, [&](const Pipeline::Call& call) {
            const auto is_in_it = [&](const plan::Ports& ports) {
                return any_of(ports, [&](const plan::Port& port) {
                    return plan_.holder_of(*find(call.feeds, port.name)) == plan_.holder_of(crop);
                });
            };
            return is_in_it(call.plan.inputs) && is_in_it(call.plan.outputs);
        });
    }

    Result<void> add_value(const PipelineOptions::Value& value) {
        const auto& [name, tensor, option] = value;
        const auto* state = TRY(own_tensor(backend_, tensor, name));
        if (uniform_types_.contains(name) || pipeline_->values.contains(name)) {
            return invalid("'{}' already names a uniform or a value", name);
        }
        if (option == "origin") {
            const auto slot = slots_.find(state);
            if (!std::holds_alternative<Cropped>(state->view) || slot == slots_.end() ||
                !plan_.slots[slot->second].part) {
                return invalid("'{}' needs a crop that a recorded call uses, and that has no name "
                               "among the inputs and outputs",
                               name);
            }
            if (is_read_beside_a_write(slot->second)) {
                return invalid("'{}' could move a crop onto the elements that its call writes",
                               name);
            }
            pipeline_->values.emplace(name, slot->second);
            return {};
        }
        const auto maker = makers_.find(state);
        const auto* call =
            maker != makers_.end() ? recording_->calls.data() + maker->second : nullptr;
        if (call == nullptr || !call->origin) {
            return invalid("'{}' needs the result of a recorded operator", name);
        }
        TRY(call->origin->request.settable(option));
        pipeline_->values.emplace(
            name, Pipeline::Setting{call->origin->request,
                                    option,
                                    {call->plan.slots[call->plan.inputs.front().slot].dtype,
                                     id_of(call->tensors.front().tensor)->type()}});
        return {};
    }

    /// A tensor with no name that no pass is left to read is let go.
    Result<void> list_ports() {
        for (auto& terminal : terminals_) {
            if (terminal.is_written) {
                add_port(plan_.outputs, terminal);
            }
        }
        if (plan_.outputs.empty()) {
            return invalid("the recording has no effect: name an output, carry a result, or "
                           "download to a buffer");
        }
        const auto ends = TRY(pipeline_->joined(backend_->cost_model)).ends_of_reads();
        for (auto& terminal : terminals_) {
            if (!terminal.is_written && (ends[terminal.slot] > 0 || !terminal.name.empty())) {
                add_port(plan_.inputs, terminal);
            }
        }
        return {};
    }

    void add_port(plan::Ports& ports, const Terminal& terminal) {
        const auto name =
            terminal.name.empty() ? unnamed_port(pipeline_->bound.size() + 1) : terminal.name;
        ports.push_back({name, terminal.slot});
        pipeline_->bound.push_back({name, terminal.tensor});
        if (terminal.carried_into) {
            pipeline_->carries.push_back({name, terminal.tensor, terminal.carried_into, {}});
        }
    }

    Result<void> bind(const plan::Planning& planning) {
        pipeline_->job = TRY(best_known_job(*backend_, planning));
        return pipeline_->setup(backend_, {});
    }

    Result<void> prepare() {
        auto bound = bind(pipeline_->planning());
        if (!bound && bound.error().code == ErrorCode::compile_failed) {
            // Unfused, a mistaken expression gets an error that shows no other.
            TRY(bind([&](const plan::CostModel& model) { return pipeline_->joined(model); }));
        }
        return bound;
    }

    /// A carried result that is stored in another way than the tensor that takes it stays scratch.
    void keep_promises() {
        for (const auto& terminal : terminals_) {
            const auto* result = id_of(terminal.stands_for);
            const auto* real =
                id_of(terminal.carried_into ? terminal.carried_into : terminal.tensor);
            if (result != nullptr && result->storage.texture() == real->storage.texture()) {
                result->named->keep(real->named);
            }
        }
    }

    std::shared_ptr<Recording> recording_;
    BackendPtr backend_;
    std::unique_ptr<Pipeline> pipeline_ = std::make_unique<Pipeline>();
    plan::Plan& plan_ = pipeline_->frame;
    std::vector<Terminal> terminals_;
    std::span<const NamedTensor> inputs_;
    std::set<std::string> names_;
    std::map<std::string, UniformType> uniform_types_;
    std::set<const Contents*> written_;
    std::set<const TensorState*> encoded_; ///< Written views of planes, which only a port can be.
    std::unordered_map<const TensorState*, std::ptrdiff_t> makers_; ///< Among the calls.
    std::unordered_map<const TensorState*, plan::SlotId> slots_;
    std::unordered_map<const Contents*, plan::SlotId> holders_;
};

} // namespace
} // namespace fragpool::ops

namespace fragpool {

Result<Recorder> Backend::record() {
    TRY(ops::check_not_recording(state_, "another recording"));
    auto recording = std::make_shared<ops::Recording>(ops::Recording{state_});
    state_->recording = recording;
    return ops::Access::make<Recorder>(std::move(recording));
}

Result<Operator> Recorder::finish(const PipelineOptions& options) {
    if (!state_) {
        return fail(ErrorCode::invalid_state, "the recorder was finished already, or moved from");
    }
    auto recording = std::move(state_);
    TRY(ops::check_alive(recording->backend.lock()));
    return ops::Assembler(std::move(recording)).finish(options);
}

} // namespace fragpool
