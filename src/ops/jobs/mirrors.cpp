// A mirror is of the whole of a borrow, whichever views of it are used. It holds bits and not
// floats, so that what no pass writes goes back as it came.

#include "ops/jobs/mirrors.hpp"

#include "core/error.hpp"

#include "ops/jobs/dispatch.hpp"
#include "ops/jobs/job.hpp"
#include "ops/jobs/transfers.hpp"
#include "ops/tensors/views.hpp"

namespace fragpool::ops {
namespace {

Result<Job> bound_job(const BackendPtr& backend, plan::Plan plan, const Bindings& bindings) {
    auto job = TRY(Job::create(*backend, std::move(plan), Job::Life::repeated));
    TRY(job.bind(backend, by_port(bindings)));
    return job;
}

/// Those that were borrowed from buffers, among the tensor and all that it is a view of.
void add_borrows(const Tensor& tensor, std::vector<Tensor>& borrows) {
    const auto& state = state_of(tensor);
    if (state.sources.empty() && state.storage.structure.is_buffer()) {
        borrows.push_back(tensor);
    }
    for (const auto& source : state.sources) {
        add_borrows(source, borrows);
    }
}

std::vector<Tensor> borrows_in(const Places& places) {
    std::vector<Tensor> borrows;
    for (const auto* ports : {&places.plan().inputs, &places.plan().outputs}) {
        for (const auto& port : *ports) {
            add_borrows(places.tensor(port.slot), borrows);
        }
    }
    return borrows;
}

plan::Ports ports_of(const plan::Plan& plan) {
    auto ports = plan.inputs;
    ports.insert(ports.end(), plan.outputs.begin(), plan.outputs.end());
    return ports;
}

} // namespace

class Mirror {
public:
    static Result<std::shared_ptr<Mirror>> of(const BackendPtr& backend, const Tensor& borrowed) {
        const auto& [structure, geometry] = state_of(borrowed).storage;
        const auto& packing = structure.packing;
        const auto dtype = bits_of(structure.dtype);
        const auto layout = packing.letters().ends_with('c') ? Layout::ndhwc : Layout::ncdhw;
        auto mirror = std::make_shared<Mirror>();
        mirror->borrowed = borrowed;
        // Groups keep their order. Dense elements take ours, since a pass writes a group at a time.
        mirror->bits_ =
            TRY(packing.is_dense() ? allocate_tensor(backend, shape_of(geometry.extent, layout),
                                                     dtype, Filled::anything)
                                   : allocate_dense(backend, {{1, geometry.texels(), 4}, dtype},
                                                    gl::TextureManager::Use::tensor));
        const auto& texture = state_of(mirror->bits_).texture();
        mirror->stand_in = make_tensor(
            {backend, borrowed.shape(),
             packing.is_dense()
                 ? Storage::in(texture->spec, geometry.extent, structure.dtype)
                 : Storage::foreign(texture->spec, geometry.extent, structure.dtype, packing),
             state_of(mirror->bits_).named});
        return mirror;
    }

    BufferSpan span() const { return span_of(*state_of(borrowed).texture()); }

    Result<void> prepare_in(const BackendPtr& backend) {
        if (transfer_) {
            return {};
        }
        const HostData source{.pixels = span().buffer, .elements = bits_.shape().elements()};
        auto [transfer, repack] = TRY(prepare_filling(backend, bits_, source, false));
        if (repack) {
            repack_ = TRY(
                bound_job(backend, std::move(*repack), {.input = transfer.into, .output = bits_}));
        }
        transfer_ = transfer;
        return {};
    }

    Result<void> prepare_out(const BackendPtr& backend) {
        if (export_) {
            return {};
        }
        auto [pack, words] = TRY(prepare_emptying(backend, bits_));
        pack_ = TRY(bound_job(backend, std::move(pack), {.input = bits_, .output = words}));
        const Export exported{words, span()};
        TRY(exported.prepare(backend->device->context()));
        export_ = exported;
        return {};
    }

    Result<void> copy_in(const BackendPtr& backend) {
        TRY(transfer_->run(backend->device->context()));
        return repack_ ? repack_->run(backend) : Result<void>();
    }

    Result<void> copy_out(const BackendPtr& backend) {
        TRY(pack_->run(backend));
        return export_->run(backend->device->context());
    }

    Tensor borrowed;
    Tensor stand_in;

private:
    Tensor bits_; ///< The same texture, as the copies see it.
    std::optional<Transfer> transfer_;
    std::optional<Job> repack_;
    std::optional<Job> pack_;
    std::optional<Export> export_;
};

Mirrors::Use* Mirrors::use_for(const Tensor& borrowed) {
    return first_of(uses_,
                    [&](const Use& use) { return show_the_same(use.mirror->borrowed, borrowed); });
}

/// The same views, of the mirrors.
Result<Tensor> Mirrors::mirrored(const Tensor& tensor) {
    const auto& state = state_of(tensor);
    if (state.sources.empty()) {
        const auto* use = use_for(tensor);
        return use != nullptr ? use->mirror->stand_in : tensor;
    }
    std::vector<Tensor> sources;
    for (const auto& source : state.sources) {
        auto seen = TRY(mirrored(source));
        sources.push_back(std::move(seen));
    }
    return make_view(std::move(sources), state.view, state.shape);
}

void Mirrors::note_uses(const Places& places) {
    const auto& plan = places.plan();
    for (const auto& [name, slot] : ports_of(plan)) {
        std::vector<Tensor> borrows;
        add_borrows(places.tensor(slot), borrows);
        for (const auto& borrowed : borrows) {
            if (auto* use = use_for(borrowed)) {
                use->is_written |= find(plan.outputs, name).has_value();
                use->is_read |= state_of(places.tensor(slot)).storage.structure.is_view() ||
                                !plan.overwrites(slot);
            }
        }
    }
}

Result<void> Mirrors::cover(const BackendPtr& backend, Places& places) {
    Mirrors earlier;
    std::swap(earlier.uses_, uses_);
    const auto borrows = borrows_in(places);
    if (borrows.empty()) {
        return {};
    }
    const auto ports = ports_of(places.plan());
    for (const auto& port : ports) {
        places.show(port.slot, places.tensor(port.slot));
    }
    // One mirror can put another buffer out of reach, since compute cannot store to every texture.
    while (places.place_parts()) {
        const auto* buffer = buffer_out_of_reach(*backend, places);
        if (buffer == nullptr) {
            break;
        }
        const auto& borrowed = *first_of(
            borrows, [&](const Tensor& it) { return state_of(it).texture().get() == buffer; });
        assert(use_for(borrowed) == nullptr);
        const auto* kept = earlier.use_for(borrowed);
        auto mirror = TRY(kept != nullptr ? kept->mirror : Mirror::of(backend, borrowed));
        uses_.push_back({std::move(mirror)});
        for (const auto& port : ports) {
            places.show(port.slot, TRY(mirrored(places.tensor(port.slot))));
        }
    }
    note_uses(places);
    for (const auto& [mirror, is_read, is_written] : uses_) {
        TRY(is_read ? mirror->prepare_in(backend) : Result<void>());
        TRY(is_written ? mirror->prepare_out(backend) : Result<void>());
    }
    return {};
}

Result<void> Mirrors::copy_in(const BackendPtr& backend) const {
    for (const auto& use : uses_) {
        TRY(use.is_read ? use.mirror->copy_in(backend) : Result<void>());
    }
    return {};
}

Result<void> Mirrors::copy_out(const BackendPtr& backend) const {
    for (const auto& use : uses_) {
        TRY(use.is_written ? use.mirror->copy_out(backend) : Result<void>());
    }
    return {};
}

std::string Mirrors::explain() const {
    std::string text;
    for (const auto& [mirror, is_read, is_written] : uses_) {
        const auto [buffer, bytes] = mirror->span();
        text += fmt::format("copied {}: {} bytes at offset {} of buffer {}\n",
                            is_read && is_written ? "in and out"
                            : is_read             ? "in"
                                                  : "out",
                            bytes, buffer.offset, buffer.name);
    }
    return text;
}

} // namespace fragpool::ops
