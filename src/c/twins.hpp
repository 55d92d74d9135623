#pragma once

#include "c/boundary.hpp"

// From the structs of C to their twins in C++, and back. Each refuses what it cannot read.

namespace fragpool::c {

template <class Enum>
Enum from_c(std::int32_t value) {
    return static_cast<Enum>(static_cast<std::uint32_t>(value) - enumeration<Enum>.first_in_c);
}

Shape twin(const fragpool_shape* shape);
Texture twin(const fragpool_texture* texture);
ExternalTexture twin(const fragpool_external_texture* texture);
Buffer twin(const fragpool_buffer* buffer);
DmaBuf::Plane twin(const fragpool_dma_buf_plane* plane);
DmaBuf twin(const fragpool_dma_buf* buffer);
Sizes twin(const fragpool_sizes* sizes, const char* name);
YuvImage twin(const fragpool_yuv_image* image);
std::vector<Tensor> twin(const fragpool_tensor* const* first, std::size_t count, const char* name);
BackendOptions twin(const fragpool_backend_options* options);
PoolOptions twin(const fragpool_pool_options* options);
UnpoolOptions twin(const fragpool_unpool_options* options);
PeakOptions twin(const fragpool_peak_options* options);
WarpOptions twin(const fragpool_warp_options* options);
ConvertOptions twin(const fragpool_convert_options* options);
GatherOptions twin(const fragpool_gather_options* options);
ConcatOptions twin(const fragpool_concat_options* options);
SummaryOptions twin(const fragpool_summary_options* options);
HistogramOptions twin(const fragpool_histogram_options* options);
LocateOptions twin(const fragpool_locate_options* options);
DetectOptions twin(const fragpool_detect_options* options);
YuvOptions twin(const fragpool_yuv_options* options);
ProgramOptions twin(const fragpool_program_options* options);
MapOptions twin(const fragpool_map_options* options);
PipelineOptions twin(const fragpool_pipeline_options* options);
std::vector<NamedTensor> twin(const fragpool_named_tensor* first, std::size_t count,
                              const char* name);
Bindings twin(const fragpool_bindings* bindings);
UniformValue twin(const char* uniform, fragpool_uniform_type type, const void* value,
                  std::size_t bytes);

void make_filter(fragpool_pool_options* options, std::int64_t window);

fragpool_dtype in_c(DType dtype);
fragpool_shape in_c(const Shape& shape);
fragpool_texture in_c(const Texture& texture);
void fill(fragpool_capabilities* result, const Capabilities& capabilities);
void fill(fragpool_counters* result, const Counters& counters);

} // namespace fragpool::c
