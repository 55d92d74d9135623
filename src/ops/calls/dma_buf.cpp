// Dma-bufs as tensors. Each plane is imported by itself, so the driver converts no colour. What no
// texture format holds is imported as bytes, and unpacked by a view.

#include "gl/textures/dma_buf.hpp"
#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "ops/tensors/views.hpp"

namespace fragpool {
namespace {

constexpr std::uint32_t fourcc(std::string_view letters) {
    return std::bit_cast<std::uint32_t>(std::array{letters[0], letters[1], letters[2], letters[3]});
}

/// A format that a driver imports as a texture.
struct Importable {
    std::uint32_t fourcc;
    TexelFormat texels;
};

constexpr Importable r8{fourcc("R8  "), {Component::unorm8, 1}};
constexpr Importable gr88{fourcc("GR88"), {Component::unorm8, 2}};
constexpr Importable abgr8888{fourcc("AB24"), {Component::unorm8, 4}};
constexpr Importable argb8888{fourcc("AR24"), {Component::unorm8, 4}};

struct PictureFormat {
    std::uint32_t fourcc;
    Importable first_plane;
    int channels = 3;
    std::optional<YuvFormat> yuv{};
};

constexpr PictureFormat as_it_is(const Importable& format) {
    return {format.fourcc, format, format.texels.lanes};
}

constexpr std::uint32_t blue_first = fourcc("RG24");

constexpr std::array picture_formats{as_it_is(r8),
                                     as_it_is(gr88),
                                     as_it_is({fourcc("R16 "), {Component::unorm16, 1}}),
                                     as_it_is(abgr8888),
                                     as_it_is(argb8888),
                                     as_it_is({fourcc("AB4H"), {Component::f16, 4}}),
                                     PictureFormat{fourcc("XB24"), abgr8888},
                                     PictureFormat{fourcc("XR24"), argb8888},
                                     PictureFormat{fourcc("BG24"), r8},
                                     PictureFormat{blue_first, r8},
                                     PictureFormat{fourcc("NV12"), r8, 3, YuvFormat::nv12},
                                     PictureFormat{fourcc("NV21"), r8, 3, YuvFormat::nv21},
                                     PictureFormat{fourcc("YU12"), r8, 3, YuvFormat::i420},
                                     PictureFormat{fourcc("YV12"), r8, 3, YuvFormat::yv12},
                                     PictureFormat{fourcc("YUYV"), abgr8888, 3, YuvFormat::yuyv},
                                     PictureFormat{fourcc("UYVY"), abgr8888, 3, YuvFormat::uyvy}};

constexpr std::string_view other_route =
    "import the whole image as an external texture, and call borrow_external";

/// The widest texels that so many bytes fill, so that no draw need split one.
const Importable& bytes_for(const DmaBuf::Plane& given, std::int64_t bytes) {
    const auto odd_bits = given.offset | given.stride | static_cast<std::size_t>(bytes);
    return odd_bits % 4 == 0 ? abgr8888 : odd_bits % 2 == 0 ? gr88 : r8;
}

class Importer {
public:
    explicit Importer(const ops::BackendPtr& backend, std::uint64_t modifier = gl::linear_modifier)
        : backend_(backend), modifier_(modifier) {}

    Result<Tensor> picture(const DmaBuf& buffer, const PictureFormat& format) {
        const Shape shape{buffer.height, buffer.width, format.channels};
        const auto& first = format.first_plane;
        TRY(check_tensor(shape, first.texels.dtype(), "the dma-buf's"));
        const bool has_pairs = format.yuv && first.texels.lanes == 4;
        const bool has_triples = !format.yuv && first.texels.lanes < format.channels;
        if ((has_pairs || has_triples) && modifier_ != gl::linear_modifier) {
            return fail(ErrorCode::unsupported,
                        "{} is read as bytes, so it needs the linear modifier, not 0x{:x}: {}",
                        gl::name_of_fourcc(format.fourcc), modifier_, other_route);
        }
        if (has_pairs && buffer.width % 2 != 0) {
            return invalid("{} needs an even width, not {}", gl::name_of_fourcc(format.fourcc),
                           buffer.width);
        }
        // A block's padding would go through floats, and lose the bits of a NaN.
        const bool would_lose_padding = backend_->device->quirks().blocky_imports &&
                                        is_float(first.texels.dtype()) &&
                                        (buffer.width | buffer.height) % 4 != 0;
        if (has_triples || (would_lose_padding && modifier_ == gl::linear_modifier)) {
            return in_rows(buffer.planes[0], {shape, first.texels.dtype()},
                           format.fourcc == blue_first);
        }
        if (format.yuv) {
            return frame(buffer, *format.yuv, first, has_pairs);
        }
        // As its twin with alpha, the spare byte is a lane that no draw writes. But a tiling may
        // depend on the format.
        const Importable imported{modifier_ == gl::linear_modifier ? first.fourcc : format.fourcc,
                                  first.texels};
        const Tensor whole = plane(buffer.planes[0], imported, buffer.height, buffer.width);
        return whole.channel_range({0, format.channels});
    }

    Result<Tensor> in_rows(const DmaBuf::Plane& given, const TensorType& type,
                           bool swaps_red_and_blue = false) const {
        const auto extent = extent_of(type.shape);
        const auto channels = extent[axis::c];
        auto view = Unpacked::of(type, false);
        view.swaps_red_and_blue = swaps_red_and_blue;
        const bool is_interleaved = view.is_interleaved();
        const auto row = extent[axis::w] * (is_interleaved ? channels : 1);
        const auto rows = type.shape.elements() / row;
        const auto bytes = row * static_cast<std::int64_t>(size_of(type.dtype));
        // Bytes that lie as our own texels do need no unpacking.
        if (const auto lanes = lanes_of(channels);
            type.dtype == DType::u8 && is_interleaved &&
            bytes_for(given, channels).texels.lanes == lanes) {
            return plane(given, bytes_for(given, channels), rows, row / lanes, type.shape);
        }
        const auto& format = bytes_for(given, bytes);
        const auto whole = TRY(plane(given, format, rows, bytes / format.texels.lanes));
        return ops::make_view({whole}, view, type.shape);
    }

    /// In the widest rows, of up to a page, that the buffer has room for.
    Result<Tensor> in_one_run(const DmaBuf::Plane& given, const TensorType& type) const {
        constexpr std::int64_t narrowest = 64;
        constexpr std::int64_t page = 4096;
        const auto size = TRY(named(gl::size_of_dma_buf(given.fd)));
        const auto bytes = static_cast<std::int64_t>(type.bytes());
        const std::int64_t limit = backend_->device->capabilities().max_texture_size;
        const auto end_with = [&](std::int64_t stride) {
            return std::min<std::uint64_t>(given.offset, count_limit) +
                   gl::bytes_to_draw(backend_->device->quirks(),
                                     static_cast<std::uint64_t>(ceil_div(bytes, stride)),
                                     static_cast<std::uint64_t>(stride));
        };
        auto least = narrowest;
        while (ceil_div(bytes, least) > limit) {
            least *= 2;
        }
        auto stride = std::max(
            least, std::min<std::int64_t>(page, std::bit_floor(static_cast<unsigned>(limit))));
        while (stride > least && end_with(stride) > size) {
            stride /= 2;
        }
        if (end_with(stride) > size) {
            return named<Tensor>(invalid("its buffer has {} bytes, but {} of shape {} at offset {} "
                                         "needs {}, to end in whole rows",
                                         size, type.dtype, type.shape, given.offset,
                                         end_with(stride)));
        }
        const auto& format = bytes_for(given, bytes);
        const auto run = TRY(plane({given.fd, given.offset, static_cast<std::size_t>(stride)},
                                   format, ceil_div(bytes, stride), stride / format.texels.lanes));
        // Another tensor may follow it.
        ops::state_of(run).texture()->imported->end = given.offset + type.bytes();
        return ops::make_view({run}, Unpacked::of(type, true), type.shape);
    }

private:
    template <class T>
    Result<T> named(Result<T> result, std::string_view advice = "") const {
        if (result) {
            return result;
        }
        const auto& [code, message] = result.error();
        return fail(code, "plane {} of the dma-buf: {}{}{}", number_, message,
                    advice.empty() ? "" : "; ", advice);
    }

    Result<Tensor> frame(const DmaBuf& buffer, YuvFormat format, const Importable& first,
                         bool has_pairs) {
        const bool is_semi_planar = format == YuvFormat::nv12 || format == YuvFormat::nv21;
        const std::size_t count = has_pairs ? 1 : is_semi_planar ? 2 : 3;
        // An import opens descriptors, and one of those could take the number of a closed one.
        for (number_ = 0; number_ < count; ++number_) {
            TRY(named(gl::size_of_dma_buf(buffer.planes[number_].fd)));
        }
        std::vector<Tensor> planes;
        for (number_ = 0; number_ < count; ++number_) {
            const auto& given = buffer.planes[number_];
            auto imported =
                TRY(number_ == 0
                        ? plane(given, first, buffer.height, buffer.width / (has_pairs ? 2 : 1))
                        : plane(given, is_semi_planar ? gr88 : r8, ceil_div(buffer.height, 2),
                                ceil_div(buffer.width, 2)));
            planes.push_back(std::move(imported));
        }
        return Tensor::yuv(format, planes, buffer.yuv);
    }

    /// As `[rows, columns, lanes]`, unless it has another shape that packs into those.
    Result<Tensor> plane(const DmaBuf::Plane& given, const Importable& format, std::int64_t rows,
                         std::int64_t columns, const Shape& shape = {}) const {
        auto& device = *backend_->device;
        if (const auto limit = device.capabilities().max_texture_size;
            std::max(rows, columns) > limit) {
            return named<Tensor>(fail(ErrorCode::too_large,
                                      "its {}x{} texels are over the limit of {} a side", columns,
                                      rows, limit));
        }
        const gl::PlaneImage image{given, format.fourcc, modifier_, static_cast<int>(columns),
                                   static_cast<int>(rows)};
        TRY(named(gl::check_plane(image, format.texels)));
        const auto guard = TRY(ops::enter(backend_));
        const auto texture =
            TRY(named(gl::import_plane(device.context(), *device.sharing(), image, format.texels),
                      other_route));
        texture->imported->drawing = named(texture->imported->drawing);

        const auto seen = shape.rank() > 0 ? shape : Shape{rows, columns, format.texels.lanes};
        auto tensor = ops::make_tensor(
            backend_, seen, Storage::in(texture->spec, extent_of(seen), format.texels.dtype()),
            texture);
        ops::state_of(tensor).contents().expose();
        return tensor;
    }

    const ops::BackendPtr& backend_;
    std::uint64_t modifier_;
    std::size_t number_ = 0; ///< Of the plane at hand.
};

Result<void> check_can_import(const ops::BackendPtr& backend) {
    TRY(ops::check_alive(backend));
    return backend->device->capabilities().dma_buf
               ? Result<void>()
               : fail(ErrorCode::unsupported,
                      "this context cannot import dma-bufs: it lacks EGL_EXT_image_dma_buf_import");
}

} // namespace

Result<Tensor> Backend::borrow_dma_buf(const DmaBuf& buffer) {
    TRY(check_can_import(state_));
    const auto* format = first_of(
        picture_formats, [&](const PictureFormat& it) { return it.fourcc == buffer.fourcc; });
    if (format == nullptr) {
        std::string known;
        for (const auto& it : picture_formats) {
            known += (known.empty() ? "" : ", ") + gl::name_of_fourcc(it.fourcc);
        }
        return fail(ErrorCode::unsupported, "{} {} is not one of {}", spell("fourcc"),
                    gl::name_of_fourcc(buffer.fourcc), known);
    }
    return Importer(state_, buffer.modifier).picture(buffer, *format);
}

Result<Tensor> Backend::borrow_dma_buf(const DmaBuf::Plane& plane, const Shape& shape,
                                       DType dtype) {
    TRY(check_can_import(state_));
    TRY(check_tensor(shape, dtype, "the dma-buf's"));
    if ((plane.offset | plane.stride) % size_of(dtype) != 0) {
        return invalid(
            "the dma-buf's offset of {} and stride of {} must be multiples of the size of {}",
            plane.offset, plane.stride, dtype);
    }
    if (shape.elements() == 0) {
        return allocate(shape, dtype);
    }
    const Importer importer(state_);
    return plane.stride > 0 ? importer.in_rows(plane, {shape, dtype})
                            : importer.in_one_run(plane, {shape, dtype});
}

} // namespace fragpool
