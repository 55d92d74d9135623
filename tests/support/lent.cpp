#include "support/lent.hpp"

#include "reference/views.hpp"
#include "support/host.hpp"

#include <cmath>

namespace test {

using namespace fragpool;

namespace {

/// Of a texture with four lanes.
struct LentFormat {
    GLenum internal;
    GLenum format;
    GLenum type;
};

LentFormat lent_format_of(DType dtype) {
    constexpr std::array<LentFormat, 7> formats{{{GL_RGBA32F, GL_RGBA, GL_FLOAT},
                                                 {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT},
                                                 {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
                                                 {GL_RGBA8I, GL_RGBA_INTEGER, GL_BYTE},
                                                 {GL_RGBA16UI, GL_RGBA_INTEGER, GL_UNSIGNED_SHORT},
                                                 {GL_RGBA16I, GL_RGBA_INTEGER, GL_SHORT},
                                                 {GL_RGBA32I, GL_RGBA_INTEGER, GL_INT}}};
    return formats.at(static_cast<std::size_t>(dtype));
}

/// The texel of a cell whose last coordinate is its group, as a layer, a row and a column.
std::array<std::int64_t, 3> texel_at(const std::string& packing, const Extent& at,
                                     const Extent& sizes) {
    std::array<std::int64_t, 3> texel{};
    std::size_t part = 2;
    std::int64_t step = 1;
    for (auto letter = packing.rbegin(); letter != packing.rend(); ++letter) {
        if (*letter == ',') {
            --part;
            step = 1;
            continue;
        }
        const auto a = std::string_view("ndhws").find(*letter);
        texel.at(part) += step * at.at(a);
        step *= sizes.at(a);
    }
    return texel;
}

Extent sizes_of(const Shape& shape) {
    auto sizes = extent_of(shape);
    sizes[axis::c] = (sizes[axis::c] + 3) / 4;
    return sizes;
}

std::array<std::int64_t, 3> sides_for(const std::string& packing, const Shape& shape) {
    auto last = sizes_of(shape);
    std::for_each(last.begin(), last.end(), [](auto& size) { --size; });
    const auto [layer, row, column] = texel_at(packing, last, sizes_of(shape));
    return {layer + 1, row + 1, column + 1};
}

Texture make_layers(GLenum target, DType dtype, const std::array<std::int64_t, 3>& sides,
                    const void* texels) {
    const auto [internal, format, type] = lent_format_of(dtype);
    Texture made{0,
                 internal,
                 static_cast<int>(sides[2]),
                 static_cast<int>(sides[1]),
                 static_cast<int>(sides[0]),
                 target};
    glGenTextures(1, &made.name);
    glBindTexture(target, made.name);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    if (target == GL_TEXTURE_2D) {
        glTexStorage2D(target, 1, internal, made.width, made.height);
        glTexSubImage2D(target, 0, 0, 0, made.width, made.height, format, type, texels);
    } else {
        glTexStorage3D(target, 1, internal, made.width, made.height, made.layers);
        glTexSubImage3D(target, 0, 0, 0, 0, made.width, made.height, made.layers, format, type,
                        texels);
    }
    return made;
}

/// In the one format that ES 3.0 can read from it.
template <class Lane>
std::vector<double> lanes_in(const Texture& texture, GLenum format, GLenum type) {
    const auto in_layer = 4 * static_cast<std::size_t>(texture.width * texture.height);
    std::vector<Lane> lanes(in_layer * static_cast<std::size_t>(texture.layers));
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    for (int layer = 0; layer < texture.layers; ++layer) {
        if (texture.target == GL_TEXTURE_2D) {
            glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                                   texture.name, 0);
        } else {
            glFramebufferTextureLayer(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture.name, 0,
                                      layer);
        }
        glReadPixels(0, 0, texture.width, texture.height, format, type,
                     &lanes[in_layer * static_cast<std::size_t>(layer)]);
    }
    glDeleteFramebuffers(1, &framebuffer);
    return {lanes.begin(), lanes.end()};
}

} // namespace

Holder Holder::any(Random& random, std::string_view kind, const Shape& shape) {
    const auto margin = random.among({0, 1, 3, 4, 264});
    if (kind == "dense") {
        return {Kind::buffer, "", margin};
    }
    const auto chosen = kind == "buffer"    ? Kind::buffer
                        : kind == "texture" ? Kind::texture
                        : kind == "array"   ? Kind::array
                                            : Kind::volume;
    // ES 3.0 promises only 256, and softpipe has no more.
    constexpr std::int64_t most_layers = 200;
    for (std::int64_t longest = most_layers;; ++longest) {
        std::string packing = chosen == Kind::buffer ? "" : chosen == Kind::texture ? "," : ",,";
        for (const char letter : std::string_view("ndhws")) {
            packing.insert(packing.begin() + random.between(0, std::ssize(packing)), letter);
        }
        const auto [layers, rows, columns] = sides_for(packing, shape);
        if (chosen == Kind::buffer ||
            (layers <= most_layers && std::max(rows, columns) <= longest)) {
            return {chosen, packing, chosen == Kind::buffer ? margin : margin % 2};
        }
    }
}

Lent::Lent(Backend& backend, const Values& values, const Holder& holder)
    : shape_(values.shape), dtype_(values.dtype) {
    const auto kind = holder.kind;
    const auto& packing = holder.packing;
    const auto margin = holder.margin;
    const bool is_buffer = kind == Holder::Kind::buffer;
    auto sides = sides_for(packing, shape_);
    for (std::size_t part = kind == Holder::Kind::texture ? 1 : 0; part < 3 && !is_buffer; ++part) {
        sides.at(part) += margin;
    }
    const auto first = is_buffer ? margin : 0;
    const auto channels = extent_of(shape_)[axis::c];
    const auto place_of = [&](Extent at) {
        const auto lane = at[axis::c] % 4;
        at[axis::c] /= 4;
        const auto [layer, row, column] = texel_at(packing, at, sizes_of(shape_));
        return static_cast<std::size_t>(first + 4 * ((layer * sides[1] + row) * sides[2] + column) +
                                        lane);
    };
    reference::tabulated(shape_, dtype_, [&](const Extent& at) {
        places_.push_back(packing.empty() ? static_cast<std::size_t>(first) + places_.size()
                                          : place_of(at));
        for (auto spare = at;
             !packing.empty() && at[axis::c] == channels - 1 && ++spare[axis::c] % 4 != 0;) {
            spare_places_.push_back(place_of(spare));
        }
        return 0;
    });

    // A buffer is of whole words, as a runtime's is.
    const auto held =
        2 * first + (packing.empty() ? shape_.elements() : 4 * sides[0] * sides[1] * sides[2]);
    auto all = Random(7).values({(held + 3) / 4 * 4}, dtype_);
    for (std::size_t i = 0; i < places_.size(); ++i) {
        all.data[places_[i]] = values.data[i];
    }
    for (const auto place : spare_places_) {
        all.data[place] = is_float(dtype_) ? std::nan("") : codes_of(dtype_).highest;
    }
    before_ = all.bytes();
    if (is_buffer) {
        buffer = {make_buffer(before_), static_cast<std::size_t>(first) * size_of(dtype_)};
        tensor = must(backend.borrow(buffer, shape_, dtype_, packing));
        return;
    }
    constexpr std::array<GLenum, 3> targets{GL_TEXTURE_2D, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_3D};
    texture =
        make_layers(targets.at(static_cast<std::size_t>(kind)), dtype_, sides, before_.data());
    tensor = must(backend.borrow(texture, shape_, packing));
}

std::vector<std::byte> Lent::read_all() const {
    if (buffer.name != 0) {
        return bytes_in_buffer(buffer.name);
    }
    auto lanes = is_float(dtype_)      ? lanes_in<float>(texture, GL_RGBA, GL_FLOAT)
                 : dtype_ == DType::u8 ? lanes_in<std::uint8_t>(texture, GL_RGBA, GL_UNSIGNED_BYTE)
                 : dtype_ == DType::u16
                     ? lanes_in<std::uint32_t>(texture, GL_RGBA_INTEGER, GL_UNSIGNED_INT)
                     : lanes_in<std::int32_t>(texture, GL_RGBA_INTEGER, GL_INT);
    return Values{{std::ssize(lanes)}, dtype_, std::move(lanes)}.bytes();
}

Values Lent::read(Spare spare) const {
    const Shape flat{std::ssize(before_) / static_cast<std::int64_t>(size_of(dtype_))};
    const auto got = Values::from_bytes(flat, dtype_, read_all());
    auto expected = Values::from_bytes(flat, dtype_, before_);
    Values elements{shape_, dtype_, {}};
    for (const auto place : places_) {
        elements.data.push_back(expected.data[place] = got.data[place]);
    }
    for (const auto place : spare_places_) {
        if (spare == Spare::zero || (spare == Spare::either && got.data[place] == 0)) {
            expected.data[place] = 0;
        }
    }
    INFO("among the spare lanes, and all that is not the tensor's");
    check_equal(got, expected);
    return elements;
}

unsigned make_buffer(std::span<const std::byte> bytes) {
    GLuint name = 0;
    glGenBuffers(1, &name);
    glBindBuffer(GL_COPY_READ_BUFFER, name);
    glBufferData(GL_COPY_READ_BUFFER, std::ssize(bytes), bytes.data(), GL_DYNAMIC_COPY);
    return name;
}

std::vector<std::byte> bytes_in_buffer(unsigned name) {
    GLint size = 0;
    glBindBuffer(GL_COPY_READ_BUFFER, name);
    glGetBufferParameteriv(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &size);
    const auto* first = static_cast<const std::byte*>(
        glMapBufferRange(GL_COPY_READ_BUFFER, 0, size, GL_MAP_READ_BIT));
    std::vector bytes(first, first + size);
    glUnmapBuffer(GL_COPY_READ_BUFFER);
    return bytes;
}

} // namespace test
