// On the way in, host data that is not already in texel order is staged one element to a texel, and
// a pass repacks it. On the way out, a pass packs the host's bytes into `RGBA32I`, which every
// ES 3.0 driver must be able to read. So the CPU never reorders an element.

#include "ops/jobs/transfers.hpp"

#include "core/error.hpp"
#include "gl/textures/app_buffer.hpp"
#include "plan/operators/host_order.hpp"

namespace fragpool::ops {
namespace {

/// Whether the source's rows are rows of texels, which GL can copy by itself.
bool is_in_texel_order(const TensorState& tensor, const HostData& source) {
    const auto& [structure, geometry] = tensor.storage;
    const auto lanes = structure.format.lanes;
    const bool has_its_rows = !structure.is_folded() &&
                              source.length == geometry.columns() * lanes &&
                              source.padding % lanes == 0;
    return is_channels_last(tensor.shape) && !tensor.storage.has_spare_lanes() &&
           !structure.is_view() && !structure.is_foreign && (source.padding == 0 || has_its_rows);
}

} // namespace

Result<void> Transfer::run(const gl::Context& context) const {
    if (const auto* buffer = std::get_if<Buffer>(&pixels)) {
        TRY(gl::check_buffer(context, *buffer, bytes));
    }
    gl::write_texels(context, *state_of(into).texture(), texels, pixels, row_length);
    state_of(into).note_write({});
    return {};
}

Result<void> Export::prepare(const gl::Context& context) const {
    return gl::prepare_to_read(context, *state_of(packed).texture(), into.buffer, into.bytes);
}

Result<void> Export::run(const gl::Context& context) const {
    TRY(gl::check_buffer(context, into.buffer, into.bytes));
    return gl::read_texels(context, *state_of(packed).texture(), into.buffer, into.bytes);
}

Result<Filling> prepare_filling(const BackendPtr& backend, const Tensor& tensor,
                                const HostData& source, bool must_stage) {
    const auto& state = state_of(tensor);
    const auto& [pixels, length, padding, elements] = source;
    const auto bytes = static_cast<std::size_t>(elements) * size_of(tensor.dtype());
    if (is_in_texel_order(state, source) && !must_stage &&
        !(padding > 0 && backend->device->quirks().ignored_row_length)) {
        const auto row_length =
            padding > 0 ? (length + padding) / state.storage.structure.format.lanes : 0;
        return Filling{{tensor, pixels, state.storage.geometry.texels(),
                        static_cast<GLint>(row_length), bytes}};
    }
    const TensorType flat{{1, elements}, tensor.dtype()};
    const auto staging = TRY(allocate_dense(backend, flat, gl::TextureManager::Use::tensor));
    return Filling{{staging, pixels, elements, 0, bytes},
                   plan::plan_repack(flat, state.shape, backend->cost_model, {length, padding})};
}

Result<Emptying> prepare_emptying(const BackendPtr& backend, const Tensor& tensor) {
    auto pack = plan::plan_pack_bytes(state_of(tensor).type(), backend->cost_model);
    auto words = TRY(allocate_dense(backend, pack.slots[pack.outputs.front().slot],
                                    gl::TextureManager::Use::readback));
    return Emptying{std::move(pack), std::move(words)};
}

} // namespace fragpool::ops
