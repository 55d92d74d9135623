#include "c/twins.hpp"

using namespace fragpool;
using namespace fragpool::c;

namespace {

std::span<const std::byte> bytes_in(const void* data, std::size_t bytes) {
    return array(static_cast<const std::byte*>(data), bytes, "data");
}

std::span<std::byte> room_in(void* data, std::size_t bytes) {
    return array(static_cast<std::byte*>(data), bytes, "data");
}

/// Calls `call` with a stride, unless the rows are dense.
template <class Call>
auto with_stride(std::size_t row_stride, Call call) {
    return must(row_stride == 0 ? call() : call(RowStride(row_stride)));
}

} // namespace

fragpool_status fragpool_allocate(fragpool_backend* backend, const fragpool_shape* shape,
                                  fragpool_dtype dtype, fragpool_tensor** tensor) {
    return giving(tensor,
                  [&] { return held(backend).allocate(twin(shape), from_c<DType>(dtype)); });
}

fragpool_status fragpool_upload(fragpool_backend* backend, const fragpool_shape* shape,
                                fragpool_dtype dtype, const void* data, size_t bytes,
                                size_t row_stride, fragpool_tensor** tensor) {
    return giving(tensor, [&] {
        return with_stride(row_stride, [&](auto... stride) {
            return held(backend).upload(twin(shape), from_c<DType>(dtype), bytes_in(data, bytes),
                                        stride...);
        });
    });
}

fragpool_status fragpool_upload_buffer(fragpool_backend* backend, const fragpool_shape* shape,
                                       fragpool_dtype dtype, const fragpool_buffer* buffer,
                                       size_t row_stride, fragpool_tensor** tensor) {
    return giving(tensor, [&] {
        return with_stride(row_stride, [&](auto... stride) {
            return held(backend).upload(twin(shape), from_c<DType>(dtype), twin(buffer), stride...);
        });
    });
}

fragpool_status fragpool_refill(fragpool_backend* backend, const fragpool_tensor* tensor,
                                fragpool_dtype dtype, const void* data, size_t bytes,
                                size_t row_stride) {
    return guarded([&] {
        with_stride(row_stride, [&](auto... stride) {
            return held(backend).refill(held(tensor), from_c<DType>(dtype), bytes_in(data, bytes),
                                        stride...);
        });
    });
}

fragpool_status fragpool_refill_buffer(fragpool_backend* backend, const fragpool_tensor* tensor,
                                       const fragpool_buffer* buffer, size_t row_stride) {
    return guarded([&] {
        with_stride(row_stride, [&](auto... stride) {
            return held(backend).refill(held(tensor), twin(buffer), stride...);
        });
    });
}

fragpool_status fragpool_upload_yuv(fragpool_backend* backend, const fragpool_yuv_image* image,
                                    const fragpool_yuv_options* options, fragpool_tensor** tensor) {
    return giving(tensor, [&] { return held(backend).upload(twin(image), twin(options)); });
}

fragpool_status fragpool_refill_yuv(fragpool_backend* backend, const fragpool_tensor* tensor,
                                    const fragpool_yuv_image* image) {
    return guarded([&] { return held(backend).refill(held(tensor), twin(image)); });
}

fragpool_status fragpool_borrow(fragpool_backend* backend, const fragpool_texture* texture,
                                const fragpool_shape* shape, fragpool_tensor** tensor) {
    return giving(tensor, [&] {
        return shape != nullptr ? held(backend).borrow(twin(texture), twin(shape))
                                : held(backend).borrow(twin(texture));
    });
}

fragpool_status fragpool_borrow_packed(fragpool_backend* backend, const fragpool_texture* texture,
                                       const fragpool_shape* shape, const char* packing,
                                       fragpool_tensor** tensor) {
    return giving(tensor, [&] {
        return held(backend).borrow(twin(texture), twin(shape), &at(packing, "packing"));
    });
}

fragpool_status fragpool_borrow_buffer(fragpool_backend* backend, const fragpool_buffer* buffer,
                                       const fragpool_shape* shape, fragpool_dtype dtype,
                                       const char* packing, fragpool_tensor** tensor) {
    return giving(tensor, [&] {
        return held(backend).borrow(twin(buffer), twin(shape), from_c<DType>(dtype),
                                    packing != nullptr ? packing : "");
    });
}

fragpool_status fragpool_borrow_level(fragpool_backend* backend, const fragpool_texture* texture,
                                      int32_t level, fragpool_tensor** tensor) {
    return giving(tensor, [&] { return held(backend).borrow_level(twin(texture), level); });
}

fragpool_status fragpool_borrow_external(fragpool_backend* backend,
                                         const fragpool_external_texture* texture,
                                         fragpool_tensor** tensor) {
    return giving(tensor, [&] { return held(backend).borrow_external(twin(texture)); });
}

fragpool_status fragpool_borrow_dma_buf(fragpool_backend* backend, const fragpool_dma_buf* buffer,
                                        fragpool_tensor** tensor) {
    return giving(tensor, [&] { return held(backend).borrow_dma_buf(twin(buffer)); });
}

fragpool_status fragpool_borrow_dma_buf_elements(fragpool_backend* backend,
                                                 const fragpool_dma_buf_plane* plane,
                                                 const fragpool_shape* shape, fragpool_dtype dtype,
                                                 fragpool_tensor** tensor) {
    return giving(tensor, [&] {
        return held(backend).borrow_dma_buf(twin(plane), twin(shape), from_c<DType>(dtype));
    });
}

fragpool_status fragpool_download(fragpool_backend* backend, const fragpool_tensor* tensor,
                                  void* data, size_t bytes) {
    return guarded([&] { return held(backend).download(held(tensor), room_in(data, bytes)); });
}

fragpool_status fragpool_download_buffer(fragpool_backend* backend, const fragpool_tensor* tensor,
                                         const fragpool_buffer* buffer) {
    return guarded([&] { return held(backend).download(held(tensor), twin(buffer)); });
}

fragpool_status fragpool_download_async(fragpool_backend* backend, const fragpool_tensor* tensor,
                                        fragpool_readback** readback) {
    return giving(readback, [&] { return held(backend).download_async(held(tensor)); });
}

fragpool_status fragpool_download_all_async(fragpool_backend* backend,
                                            const fragpool_tensor* const* tensors, size_t count,
                                            fragpool_readback** readback) {
    return giving(readback,
                  [&] { return held(backend).download_async(twin(tensors, count, "tensors")); });
}

fragpool_status fragpool_readback_ready(const fragpool_readback* readback, int32_t* ready) {
    return guarded([&] { at(ready, "ready") = held(readback).ready(); });
}

fragpool_status fragpool_readback_read(const fragpool_readback* readback, void* data,
                                       size_t bytes) {
    return fragpool_readback_read_at(readback, 0, data, bytes);
}

fragpool_status fragpool_readback_read_at(const fragpool_readback* readback, size_t index,
                                          void* data, size_t bytes) {
    return guarded([&] { return held(readback).read(room_in(data, bytes), index); });
}

fragpool_status fragpool_tensor_shape(const fragpool_tensor* tensor, fragpool_shape* shape) {
    return guarded([&] { at(shape, "shape") = in_c(held(tensor).shape()); });
}

fragpool_status fragpool_tensor_dtype(const fragpool_tensor* tensor, fragpool_dtype* dtype) {
    return guarded([&] { at(dtype, "dtype") = in_c(held(tensor).dtype()); });
}

fragpool_status fragpool_tensor_bytes(const fragpool_tensor* tensor, size_t* bytes) {
    return guarded([&] { at(bytes, "bytes") = held(tensor).bytes(); });
}

fragpool_status fragpool_tensor_texture(const fragpool_tensor* tensor, fragpool_texture* texture) {
    return guarded([&] { at(texture, "texture") = in_c(must(held(tensor).texture())); });
}

fragpool_status fragpool_tensor_stored_texture(const fragpool_tensor* tensor,
                                               fragpool_texture* texture) {
    return guarded([&] { at(texture, "texture") = in_c(must(held(tensor).stored_texture())); });
}

fragpool_status fragpool_tensor_crop(const fragpool_tensor* tensor, const fragpool_range* ranges,
                                     size_t count, fragpool_tensor** crop) {
    return giving(crop, [&] {
        std::vector<Range> twins;
        for (const auto& [begin, end] : array(ranges, count, "ranges")) {
            twins.push_back({begin, end});
        }
        return held(tensor).crop(twins);
    });
}

fragpool_status fragpool_tensor_turn(const fragpool_tensor* tensor, int32_t degrees,
                                     fragpool_tensor** view) {
    return giving(view, [&] { return held(tensor).turn(degrees); });
}

fragpool_status fragpool_tensor_mirror(const fragpool_tensor* tensor, fragpool_tensor** view) {
    return giving(view, [&] { return held(tensor).mirror(); });
}

fragpool_status fragpool_tensor_flip(const fragpool_tensor* tensor, fragpool_tensor** view) {
    return giving(view, [&] { return held(tensor).flip(); });
}

fragpool_status fragpool_tensor_channels(const fragpool_tensor* tensor, const fragpool_sizes* list,
                                         fragpool_tensor** view) {
    return giving(view, [&] { return held(tensor).channels(twin(list, "list")); });
}

fragpool_status fragpool_tensor_channel_range(const fragpool_tensor* tensor,
                                              const fragpool_range* range, fragpool_tensor** view) {
    return giving(view, [&] {
        const auto [begin, end] = at(range, "range");
        return held(tensor).channel_range({begin, end});
    });
}

fragpool_status fragpool_tensor_in_layout(const fragpool_tensor* tensor, fragpool_layout layout,
                                          fragpool_tensor** view) {
    return giving(view, [&] { return held(tensor).in_layout(from_c<Layout>(layout)); });
}

fragpool_status fragpool_tensor_yuv(fragpool_yuv_format format,
                                    const fragpool_tensor* const* planes, size_t count,
                                    const fragpool_yuv_options* options, fragpool_tensor** view) {
    return giving(view, [&] {
        return Tensor::yuv(from_c<YuvFormat>(format), twin(planes, count, "planes"), twin(options));
    });
}

fragpool_status fragpool_tensor_share(const fragpool_tensor* tensor, fragpool_tensor** shared) {
    return giving(shared, [&] { return held(tensor); });
}

fragpool_status fragpool_reshape(fragpool_backend* backend, const fragpool_tensor* x,
                                 const fragpool_shape* shape, fragpool_tensor** result) {
    return giving(result, [&] { return held(backend).reshape(held(x, "x"), twin(shape)); });
}

void fragpool_tensor_release(fragpool_tensor* tensor) {
    delete tensor;
}

void fragpool_readback_release(fragpool_readback* readback) {
    delete readback;
}
