// The app's textures and buffers as tensors. None is copied.

#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "gl/context/format.hpp"
#include "gl/textures/app_buffer.hpp"
#include "gl/textures/app_texture.hpp"
#include "ops/tensors/tensor.hpp"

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

Result<Medium> medium_of(const Texture& texture) {
    for (const auto medium : {Medium::plain, Medium::array, Medium::volume}) {
        if ((texture.target == 0 ? GL_TEXTURE_2D : texture.target) != gl::texture_target(medium)) {
            continue;
        }
        if (has_layers(medium) ? texture.layers < 1 : texture.layers < 0 || texture.layers > 1) {
            return invalid("{} conflicts with the target {}", spell("layers", texture.layers),
                           gl::target_name(medium));
        }
        return medium;
    }
    return invalid("{} 0x{:x} is not GL_TEXTURE_2D, GL_TEXTURE_2D_ARRAY or GL_TEXTURE_3D",
                   spell("target"), texture.target);
}

Result<TextureSpec> spec_of(const Texture& texture) {
    const auto format = TRY(format_of(texture));
    const auto medium = TRY(medium_of(texture));
    return TextureSpec{
        format, medium, {texture.width, texture.height, std::max(texture.layers, 1)}};
}

/// Our own packing fills the texture. Another need only fit into it.
Result<Storage> storage_in(const TextureSpec& spec, const Shape& shape, std::string_view letters) {
    const auto dtype = spec.format.dtype();
    TRY(check_tensor(shape, dtype, "texture"));
    const auto extent = extent_of(shape);
    auto storage = Storage::in(spec, extent, dtype);
    if (!letters.empty()) {
        auto packing = TRY(Packing::parse(letters, shape, has_layers(spec.medium) ? 3 : 2,
                                          fmt::format("a {}", gl::target_name(spec.medium))));
        storage = Storage::foreign(spec, extent, dtype, std::move(packing));
    } else if (has_layers(spec.medium)) {
        return invalid("a {} needs a shape and a packing", gl::target_name(spec.medium));
    }
    const auto [columns, rows, layers] = storage.structure.packing.size_for(extent);
    const auto lanes = std::min<std::int64_t>(extent[axis::c], 4);
    const auto fits = [&](std::int64_t needed, int side) {
        return letters.empty() ? needed == side : needed <= side;
    };
    if (!fits(columns, spec.size.width) || !fits(rows, spec.size.height) ||
        !fits(layers, spec.size.layers) || shape.elements() == 0 || lanes > spec.format.lanes) {
        return invalid(
            "shape {} does not {} a {} texture: it packs into {}x{}{} texels of {} lanes", shape,
            letters.empty() ? "match" : "fit", spec.describe(), columns, rows,
            has_layers(spec.medium) ? fmt::format("x{}", layers) : "", lanes);
    }
    return storage;
}

Tensor lent(const ops::BackendPtr& backend, const Shape& shape, const Storage& storage,
            gl::TexturePtr texture) {
    auto tensor = ops::make_tensor(backend, shape, storage, std::move(texture));
    ops::state_of(tensor).contents().expose();
    return tensor;
}

struct Lending {
    GLuint name;
    TextureSpec spec;
    std::string_view packing{};
    int level = 0;
    std::array<float, 16> transform{};
};

Result<Tensor> wrap(const ops::BackendPtr& backend, const Shape& shape, const Lending& lending) {
    const auto& [name, spec, packing, level, transform] = lending;
    TRY(ops::check_alive(backend));
    auto storage = TRY(storage_in(spec, shape, packing));
    storage.geometry.transform = transform;
    storage.structure.mip_level = backend->device->quirks().base_level_crash ? level : 0;
    const auto limit = backend->device->capabilities().max_texture_size;
    if (std::max(spec.size.width, spec.size.height) > limit) {
        return fail(ErrorCode::too_large, "a {} texture is over the limit of {} texels a side",
                    spec.describe(), limit);
    }
    const auto guard = TRY(ops::enter(backend));
    const auto texture = TRY(gl::wrap_texture(backend->device->context(), name, level, spec));
    if (backend->device->quirks().lost_import_stores && backend->device->capabilities().dma_buf) {
        texture->is_storable = false; // No query tells an import from any other texture.
    }
    // One that cannot be written is external, or holds other bits than its stated format.
    storage.structure.has_fractions = storage.structure.is_normalised() && !texture->is_writable &&
                                      spec.format.family == Family::colour;
    return lent(backend, shape, storage, texture);
}

} // namespace

Result<Tensor> Backend::borrow(const Texture& texture) {
    return borrow_level(texture, 0);
}

Result<Tensor> Backend::borrow_level(const Texture& texture, int level) {
    constexpr int last_level = 30;
    if (level < 0 || level > last_level) {
        return invalid("level {} is out of range: it must be 0 to {}", level, last_level);
    }
    auto spec = TRY(spec_of(texture));
    for (int* side : {&spec.size.width, &spec.size.height}) {
        *side = *side > 0 ? std::max(*side >> level, 1) : *side;
    }
    return wrap(state_, {spec.size.height, spec.size.width, spec.format.lanes},
                {.name = texture.name, .spec = spec, .level = level});
}

Result<Tensor> Backend::borrow(const Texture& texture, const Shape& shape) {
    return borrow(texture, shape, "");
}

Result<Tensor> Backend::borrow(const Texture& texture, const Shape& shape,
                               std::string_view packing) {
    const auto spec = TRY(spec_of(texture));
    return wrap(state_, shape, {texture.name, spec, packing});
}

Result<Tensor> Backend::borrow(const Buffer& buffer, const Shape& shape, DType dtype,
                               std::string_view packing) {
    TRY(ops::check_alive(state_));
    TRY(check_tensor(shape, dtype, "buffer"));
    TRY(ops::check_offset(buffer, dtype));
    auto order = TRY(packing.empty() ? Packing::dense(shape)
                                     : Packing::parse(packing, shape, 1, "a buffer"));
    const auto extent = extent_of(shape);
    if (!order.is_dense() && 4 * texels_of(extent) > count_limit) {
        return fail(ErrorCode::too_large,
                    "buffer shape {} is over the limit of {} elements with its spare lanes", shape,
                    count_limit);
    }
    const auto storage = Storage::in_buffer(buffer.offset, extent, dtype, std::move(order));
    const auto guard = TRY(ops::enter(state_));
    const auto texture = TRY(gl::wrap_buffer(state_->device->context(), buffer, storage.texture()));
    return shape.elements() == 0 ? allocate(shape, dtype)
                                 : Result<Tensor>(lent(state_, shape, storage, texture));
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
    const TextureSpec spec{
        {Component::unorm8, 4}, Medium::external, {texture.width, texture.height}};
    return wrap(state_, {texture.height, texture.width, texture.channels},
                {.name = texture.name, .spec = spec, .transform = texture.transform});
}

} // namespace fragpool
