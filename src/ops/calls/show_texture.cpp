// A tensor's texture, for the app to use with no copy.

#include "core/error.hpp"
#include "gl/context/format.hpp"

#include "core/request/request.hpp"
#include "ops/jobs/copy_on_write.hpp"

namespace fragpool {

Result<Texture> Tensor::texture() const {
    const auto stored = TRY(stored_texture());
    if (state_->storage.structure.holds_float_bits()) {
        return fail(ErrorCode::unsupported,
                    "this driver cannot render {}, so the tensor is stored as bits: call {}",
                    dtype(), spell_word("stored_texture"));
    }
    return stored;
}

Result<Texture> Tensor::stored_texture() const {
    TRY(check_not_failed(*this));
    if (!state_ || state_->backend.expired()) {
        return ops::backend_gone();
    }
    const auto& [structure, geometry] = state_->storage;
    const auto refuse = [&](std::string_view why) {
        return fail(ErrorCode::unsupported,
                    "the {} tensor of shape {} has no 2D texture to show: {}", dtype(), shape(),
                    why);
    };
    TRY(ops::check_not_scratch(*state_, "the tensor"));
    if (state_->texture() == nullptr) {
        return refuse(state_->contents().is_promise() ? "it is being recorded" : "it is empty");
    }
    if (structure.is_foreign &&
        (structure.medium != Medium::plain ||
         !structure.packing.agrees_with({own_packing, geometry.stored}, geometry.stored))) {
        return refuse(structure.is_buffer() ? "it lies in a buffer" : "it has another packing");
    }
    if (structure.medium != Medium::plain) {
        return refuse(structure.is_folded()
                          ? "a side is over the texture size limit, so it is folded"
                          : "it is external");
    }
    if (structure.is_view() || state_->texture()->level > 0) {
        return refuse(structure.is_view() ? "it is a crop or another view" : "it is a mip level");
    }
    TRY(ops::expose(state_->backend.lock(), *state_));
    state_->texture()->shared = true;
    return Texture{state_->texture()->name, gl::internal_format(structure.format),
                   geometry.size.width, geometry.size.height};
}

} // namespace fragpool
