// The app's textures as tensors, and ours as textures. Neither copies.

#include "core/error.hpp"
#include "gl/context/format.hpp"
#include "gl/textures/app_texture.hpp"
#include "ops/jobs/copy_on_write.hpp"

#include <algorithm>
#include <cmath>

namespace fragpool {
namespace {

Result<TexelFormat> format_of(const Texture& texture) {
    const auto format = gl::texel_format(texture.format);
    if (!format || format->component == Component::u32) {
        return fail(ErrorCode::unsupported,
                    "texture format 0x{:x} is not depth, luminance, alpha, 8-bit sRGB, or a sized "
                    "R, RG, RGB or RGBA format of 8, 16, 16F, 32F, 8I, 8UI, 16I, 16UI or 32I",
                    texture.format);
    }
    return *format;
}

Result<Tensor> wrap(const ops::BackendPtr& backend, GLuint name, int level, const Shape& shape,
                    const TextureSpec& spec, const std::array<float, 16>& transform) {
    const auto dtype = spec.format.dtype();
    TRY(ops::check_alive(backend));
    TRY(check_tensor(shape, dtype, "texture"));
    auto storage = Storage::in(spec, extent_of(shape), dtype);
    auto& geometry = storage.geometry;
    geometry.transform = transform;
    storage.structure.mip_level = backend->device->quirks().base_level_crash ? level : 0;
    const auto lanes = std::min<std::int64_t>(geometry.extent[axis::c], 4);
    if (geometry.columns() != spec.size.width || geometry.rows() != spec.size.height ||
        geometry.rows() == 0 || lanes > spec.format.lanes) {
        return invalid(
            "shape {} does not match a {} texture: it packs into {}x{} texels of {} lanes", shape,
            spec.describe(), geometry.columns(), geometry.rows(), lanes);
    }
    const auto limit = backend->device->capabilities().max_texture_size;
    if (std::max(spec.size.width, spec.size.height) > limit) {
        return fail(ErrorCode::too_large, "a {} texture is over the limit of {} texels a side",
                    spec.describe(), limit);
    }
    const auto guard = TRY(ops::enter(backend));
    const auto texture = TRY(gl::wrap_texture(backend->device->context(), name, level, spec));
    // One that cannot be written is external, or holds other bits than its stated format.
    storage.structure.has_fractions = storage.structure.is_normalised() && !texture->is_writable &&
                                      spec.format.family == Family::colour;
    const auto tensor = ops::make_tensor(backend, shape, storage, texture);
    ops::state_of(tensor).contents().expose();
    return tensor;
}

} // namespace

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

Result<Tensor> Backend::borrow(const Texture& texture) {
    return borrow_level(texture, 0);
}

Result<Tensor> Backend::borrow_level(const Texture& texture, int level) {
    constexpr int last_level = 30;
    if (level < 0 || level > last_level) {
        return invalid("level {} is out of range: it must be 0 to {}", level, last_level);
    }
    const auto format = TRY(format_of(texture));
    const auto shrunk = [&](int side) { return side > 0 ? std::max(side >> level, 1) : side; };
    const TextureSize size{shrunk(texture.width), shrunk(texture.height)};
    return wrap(state_, texture.name, level, {size.height, size.width, format.lanes},
                {format, Medium::plain, size}, {});
}

Result<Tensor> Backend::borrow(const Texture& texture, const Shape& shape) {
    const auto format = TRY(format_of(texture));
    return wrap(state_, texture.name, 0, shape,
                {format, Medium::plain, {texture.width, texture.height}}, {});
}

Result<Tensor> Backend::borrow_external(const ExternalTexture& texture) {
    if (texture.channels < 1 || texture.channels > 4) {
        return invalid("{} is out of range: it must be 1 to 4",
                       spell("channels", texture.channels));
    }
    for (const float element : texture.transform) {
        if (!std::isfinite(element)) {
            return invalid("{} holds {}: it must be finite", spell("transform"), element);
        }
    }
    if (state_ && !info().external_textures) {
        return fail(ErrorCode::unsupported, "this driver lacks GL_OES_EGL_image_external_essl3");
    }
    return wrap(state_, texture.name, 0, {texture.height, texture.width, texture.channels},
                {{Component::unorm8, 4}, Medium::external, {texture.width, texture.height}},
                texture.transform);
}

} // namespace fragpool
