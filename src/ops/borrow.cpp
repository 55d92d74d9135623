#include "core/check_tensor.hpp"
#include "core/error.hpp"
#include "gl/format.hpp"
#include "ops/tensor_state.hpp"

#include <algorithm>
#include <cmath>

namespace fragpool {
namespace {

Result<TexelFormat> format_of(const Texture& texture) {
    if (gl::is_srgb(texture.format)) {
        return fail(ErrorCode::unsupported, "texture ", texture.name,
                    " is sRGB, which the driver would decode: copy it to a linear format first");
    }
    const auto format = gl::texel_format(texture.format);
    if (!format || format->component == Component::u32) {
        return fail(ErrorCode::unsupported, "texture format 0x", hex(texture.format),
                    " is not a sized R, RG, RGB or RGBA format of 8, 16F, 32F, 8I, 8UI, 16I, 16UI "
                    "or 32I");
    }
    return *format;
}

Result<Tensor> wrap(const ops::BackendPtr& backend, GLuint name, const Shape& shape,
                    const TextureSpec& spec, const std::array<float, 16>& transform) {
    const auto dtype = spec.format.dtype();
    if (auto checked = backend ? check_tensor(shape, dtype, "texture") : ops::backend_gone();
        !checked) {
        return checked.error();
    }
    const Storage storage{extent_of(shape), dtype, spec, transform};
    if (storage.columns() != spec.width || storage.rows() != spec.height || storage.rows() == 0 ||
        std::min<std::int64_t>(storage.extent[axis::c], 4) > spec.format.lanes) {
        return invalid("shape ", shape, " does not match a ", spec.describe(),
                       " texture: it packs into ", storage.columns(), "x", storage.rows(),
                       " texels of ", std::min<std::int64_t>(storage.extent[axis::c], 4), " lanes");
    }
    const auto limit = backend->device->capabilities().max_texture_size;
    if (std::max(spec.width, spec.height) > limit) {
        return fail(ErrorCode::too_large, "a ", spec.describe(), " texture is over the limit of ",
                    limit, " texels a side");
    }
    return ops::guarded(backend, [&]() -> Result<Tensor> {
        const auto texture = gl::wrap_texture(backend->device->gl(), name, spec);
        return texture ? Result(ops::make_tensor(backend, shape, storage, *texture))
                       : texture.error();
    });
}

} // namespace

Result<Tensor> Backend::borrow(const Texture& texture) {
    const auto format = format_of(texture);
    return format ? borrow(texture, {texture.height, texture.width, format->lanes})
                  : format.error();
}

Result<Tensor> Backend::borrow(const Texture& texture, const Shape& shape) {
    const auto format = format_of(texture);
    if (!format) {
        return format.error();
    }
    return wrap(state_, texture.name, shape,
                {*format, SamplerKind::plain, texture.width, texture.height}, {});
}

Result<Tensor> Backend::borrow_external(const ExternalTexture& texture) {
    if (texture.channels < 1 || texture.channels > 4) {
        return invalid("channels ", texture.channels, " is out of range: it must be 1 to 4");
    }
    for (const float element : texture.transform) {
        if (!std::isfinite(element)) {
            return invalid("transform holds ", element, ": it must be finite");
        }
    }
    if (state_ && !info().external_textures) {
        return fail(ErrorCode::unsupported, "this driver lacks GL_OES_EGL_image_external_essl3");
    }
    return wrap(state_, texture.name, {texture.height, texture.width, texture.channels},
                {{Component::unorm8, 4}, SamplerKind::external, texture.width, texture.height},
                texture.transform);
}

} // namespace fragpool
