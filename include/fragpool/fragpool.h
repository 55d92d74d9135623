#ifndef FRAGPOOL_FRAGPOOL_H
#define FRAGPOOL_FRAGPOOL_H

/* The C API of libfragpool-c. Each name has a twin in the C++ headers, which hold the contracts.
 * docs/c.md says what differs, and what is promised.
 *
 * Zero a struct that begins with `struct_size`, and set that to its `sizeof`. A call that can fail
 * returns a status, and gives its results through its last arguments; a handle is then NULL. Each
 * handle that a call gives is yours to release. */

#include <fragpool/version.h>

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

typedef struct fragpool_backend fragpool_backend;
typedef struct fragpool_tensor fragpool_tensor;
typedef struct fragpool_operator fragpool_operator;
typedef struct fragpool_readback fragpool_readback;
typedef struct fragpool_recorder fragpool_recorder;
typedef struct fragpool_scope fragpool_scope;

/* Every enumeration travels as an int32_t, and so does a truth value. */

typedef int32_t fragpool_status;
enum {
    FRAGPOOL_OK = 0,
    FRAGPOOL_ERROR_INVALID_ARGUMENT = 1,
    FRAGPOOL_ERROR_INVALID_STATE = 2,
    FRAGPOOL_ERROR_TOO_LARGE = 3,
    FRAGPOOL_ERROR_UNSUPPORTED = 4,
    FRAGPOOL_ERROR_NO_DRIVER = 5,
    FRAGPOOL_ERROR_WRONG_CONTEXT = 6,
    FRAGPOOL_ERROR_WRONG_BACKEND = 7,
    FRAGPOOL_ERROR_HOST_STATE = 8,
    FRAGPOOL_ERROR_OUT_OF_MEMORY = 9,
    FRAGPOOL_ERROR_CONTEXT_LOST = 10,
    FRAGPOOL_ERROR_COMPILE_FAILED = 11
};

typedef int32_t fragpool_dtype;
enum {
    FRAGPOOL_DTYPE_DEFAULT = 0,
    FRAGPOOL_DTYPE_F32 = 1,
    FRAGPOOL_DTYPE_F16 = 2,
    FRAGPOOL_DTYPE_U8 = 3,
    FRAGPOOL_DTYPE_I8 = 4,
    FRAGPOOL_DTYPE_U16 = 5,
    FRAGPOOL_DTYPE_I16 = 6,
    FRAGPOOL_DTYPE_I32 = 7
};

typedef int32_t fragpool_layout;
enum {
    FRAGPOOL_LAYOUT_BY_RANK = 0,
    FRAGPOOL_LAYOUT_HW = 1,
    FRAGPOOL_LAYOUT_HWC = 2,
    FRAGPOOL_LAYOUT_CHW = 3,
    FRAGPOOL_LAYOUT_NC = 4,
    FRAGPOOL_LAYOUT_NW = 5,
    FRAGPOOL_LAYOUT_NWC = 6,
    FRAGPOOL_LAYOUT_NCW = 7,
    FRAGPOOL_LAYOUT_NHWC = 8,
    FRAGPOOL_LAYOUT_NCHW = 9,
    FRAGPOOL_LAYOUT_NDHWC = 10,
    FRAGPOOL_LAYOUT_NCDHW = 11,
    FRAGPOOL_LAYOUT_W = 12,
    FRAGPOOL_LAYOUT_NHW = 13
};

typedef int32_t fragpool_reduction;
enum {
    FRAGPOOL_REDUCTION_AVG = 0,
    FRAGPOOL_REDUCTION_MAX = 1,
    FRAGPOOL_REDUCTION_MIN = 2,
    FRAGPOOL_REDUCTION_SUM = 3,
    FRAGPOOL_REDUCTION_RMS = 4,
    FRAGPOOL_REDUCTION_LP = 5,
    FRAGPOOL_REDUCTION_COUNT = 6,
    FRAGPOOL_REDUCTION_VAR = 7,
    FRAGPOOL_REDUCTION_STD = 8,
    FRAGPOOL_REDUCTION_MEDIAN = 9,
    FRAGPOOL_REDUCTION_PERCENTILE = 10,
    FRAGPOOL_REDUCTION_CUSTOM = 11
};

typedef int32_t fragpool_pad_mode;
enum { FRAGPOOL_PAD_GIVEN = 0, FRAGPOOL_PAD_SAME = 1, FRAGPOOL_PAD_SAME_LOWER = 2 };

typedef int32_t fragpool_rounding;
enum { FRAGPOOL_ROUNDING_FLOOR = 0, FRAGPOOL_ROUNDING_CEIL = 1, FRAGPOOL_ROUNDING_ROUND = 2 };

typedef int32_t fragpool_ties;
enum { FRAGPOOL_TIES_FIRST = 0, FRAGPOOL_TIES_LAST = 1 };

/* By default a pool gives no indices, and unpooling takes `PLANE`. */
typedef int32_t fragpool_index_kind;
enum {
    FRAGPOOL_INDEX_DEFAULT = 0,
    FRAGPOOL_INDEX_PLANE = 1,
    FRAGPOOL_INDEX_IMAGE = 2,
    FRAGPOOL_INDEX_BATCH = 3,
    FRAGPOOL_INDEX_NCHW = 4,
    FRAGPOOL_INDEX_WINDOW = 5
};

typedef int32_t fragpool_border;
enum {
    FRAGPOOL_BORDER_NONE = 0,
    FRAGPOOL_BORDER_EDGE = 1,
    FRAGPOOL_BORDER_REFLECT = 2,
    FRAGPOOL_BORDER_SYMMETRIC = 3,
    FRAGPOOL_BORDER_WRAP = 4,
    FRAGPOOL_BORDER_CONSTANT = 5
};

typedef int32_t fragpool_sampling;
enum {
    FRAGPOOL_SAMPLING_CELLS = 0,
    FRAGPOOL_SAMPLING_ROUNDED = 1,
    FRAGPOOL_SAMPLING_AREA = 2,
    FRAGPOOL_SAMPLING_BILINEAR = 3,
    FRAGPOOL_SAMPLING_BILINEAR_LEGACY = 4
};

typedef int32_t fragpool_weighting;
enum {
    FRAGPOOL_WEIGHTING_NONE = 0,
    FRAGPOOL_WEIGHTING_MASK = 1,
    FRAGPOOL_WEIGHTING_WEIGHTS = 2,
    FRAGPOOL_WEIGHTING_ALPHA = 3
};

typedef int32_t fragpool_plateau;
enum { FRAGPOOL_PLATEAU_ALL = 0, FRAGPOOL_PLATEAU_FIRST = 1 };

typedef int32_t fragpool_fit;
enum {
    FRAGPOOL_FIT_STRETCH = 0,
    FRAGPOOL_FIT_CONTAIN = 1,
    FRAGPOOL_FIT_COVER = 2,
    FRAGPOOL_FIT_LETTERBOX = 3
};

typedef int32_t fragpool_antialias;
enum { FRAGPOOL_ANTIALIAS_NONE = 0, FRAGPOOL_ANTIALIAS_LINEAR = 1, FRAGPOOL_ANTIALIAS_CUBIC = 2 };

typedef int32_t fragpool_weigh;
enum { FRAGPOOL_WEIGH_FLAT = 0, FRAGPOOL_WEIGH_VALUE = 1 };

typedef int32_t fragpool_yuv_format;
enum {
    FRAGPOOL_YUV_NV12 = 0,
    FRAGPOOL_YUV_NV21 = 1,
    FRAGPOOL_YUV_I420 = 2,
    FRAGPOOL_YUV_YV12 = 3,
    FRAGPOOL_YUV_YUYV = 4,
    FRAGPOOL_YUV_UYVY = 5
};

typedef int32_t fragpool_yuv_matrix;
enum {
    FRAGPOOL_YUV_MATRIX_BT601 = 0,
    FRAGPOOL_YUV_MATRIX_BT709 = 1,
    FRAGPOOL_YUV_MATRIX_BT2020 = 2
};

typedef int32_t fragpool_yuv_range;
enum {
    FRAGPOOL_YUV_RANGE_AUTOMATIC = 0,
    FRAGPOOL_YUV_RANGE_LIMITED = 1,
    FRAGPOOL_YUV_RANGE_FULL = 2
};

typedef int32_t fragpool_uniform_type;
enum {
    FRAGPOOL_UNIFORM_INT1 = 0,
    FRAGPOOL_UNIFORM_INT2 = 1,
    FRAGPOOL_UNIFORM_INT3 = 2,
    FRAGPOOL_UNIFORM_INT4 = 3,
    FRAGPOOL_UNIFORM_FLOAT1 = 4,
    FRAGPOOL_UNIFORM_FLOAT2 = 5,
    FRAGPOOL_UNIFORM_FLOAT3 = 6,
    FRAGPOOL_UNIFORM_FLOAT4 = 7,
    FRAGPOOL_UNIFORM_MAT3 = 8,
    FRAGPOOL_UNIFORM_MAT4 = 9
};

typedef int32_t fragpool_dispatch;
enum {
    FRAGPOOL_DISPATCH_AUTOMATIC = 0,
    FRAGPOOL_DISPATCH_FRAGMENT = 1,
    FRAGPOOL_DISPATCH_COMPUTE = 2
};

typedef int32_t fragpool_device_class;
enum { FRAGPOOL_DEVICE_SOFTWARE = 0, FRAGPOOL_DEVICE_DESKTOP = 1, FRAGPOOL_DEVICE_MOBILE = 2 };

/* These structs are plain values, which never gain a field. */

typedef struct fragpool_sizes {
    int32_t count;
    int64_t values[5];
} fragpool_sizes;

typedef struct fragpool_reals {
    int32_t count;
    float values[4];
} fragpool_reals;

typedef struct fragpool_weights {
    const float* values;
    size_t count;
} fragpool_weights;

typedef struct fragpool_shape {
    fragpool_sizes sizes;
    fragpool_layout layout;
} fragpool_shape;

typedef struct fragpool_range {
    int64_t begin;
    int64_t end;
} fragpool_range;

typedef struct fragpool_padding {
    fragpool_pad_mode mode;
    fragpool_sizes before;
    fragpool_sizes after;
} fragpool_padding;

typedef struct fragpool_texture {
    uint32_t name;
    uint32_t format;
    int32_t width;
    int32_t height;
    int32_t layers;
    uint32_t target; /* 0 is GL_TEXTURE_2D. */
} fragpool_texture;

typedef struct fragpool_external_texture {
    uint32_t name;
    int32_t width;
    int32_t height;
    int32_t channels;    /* 0 is 4. */
    float transform[16]; /* All zeros give the rows as they are stored. */
} fragpool_external_texture;

typedef struct fragpool_buffer {
    uint32_t name;
    size_t offset;
} fragpool_buffer;

typedef struct fragpool_dma_buf_plane {
    int32_t fd;
    size_t offset;
    size_t stride;
} fragpool_dma_buf_plane;

typedef struct fragpool_bytes {
    const void* data;
    size_t size;
} fragpool_bytes;

typedef struct fragpool_yuv_image {
    int32_t width;
    int32_t height;
    fragpool_bytes y;
    fragpool_bytes u;
    fragpool_bytes v;
    size_t y_row_stride;
    size_t uv_row_stride;
    int32_t uv_pixel_stride; /* 0 is 1. */
} fragpool_yuv_image;

typedef struct fragpool_rect {
    float centre_x;
    float centre_y;
    float width;
    float height;
    float angle;
} fragpool_rect;

typedef struct fragpool_warp_matrices {
    float matrix[6];
    float inverse[6];
    float back[6];
} fragpool_warp_matrices;

typedef struct fragpool_forced_quirk {
    const char* name;
    int32_t in_force;
} fragpool_forced_quirk;

typedef struct fragpool_quirk {
    const char* name;
    int32_t in_force;
    const char* drivers;
    const char* workaround;
    const char* source;
} fragpool_quirk;

typedef struct fragpool_check {
    const char* name;
    int32_t passed;
} fragpool_check;

typedef struct fragpool_program_output {
    const char* name;
    fragpool_dtype dtype;
} fragpool_program_output;

typedef struct fragpool_program_uniform {
    const char* name;
    fragpool_uniform_type type;
    const void* value; /* int32_t or float numbers, or NULL to set it later. */
    size_t value_bytes;
} fragpool_program_uniform;

typedef struct fragpool_named_tensor {
    const char* name;
    const fragpool_tensor* tensor;
} fragpool_named_tensor;

typedef struct fragpool_carry {
    const fragpool_tensor* result;
    const fragpool_tensor* into;
} fragpool_carry;

typedef struct fragpool_named_value {
    const char* name;
    const fragpool_tensor* of;
    const char* option;
} fragpool_named_value;

/* These structs may gain fields at their ends. Zero one, and set its `struct_size`: that gives the
 * defaults of its C++ twin. A field that has a `has_` flag counts only if the flag is set. */

typedef struct fragpool_backend_options {
    size_t struct_size;
    fragpool_dispatch dispatch;
    int32_t has_pool_budget;
    size_t pool_budget;
    size_t memory_limit;      /* 0 is none. */
    int32_t max_texture_size; /* 0 is the driver's. */
    int32_t skip_restore_state;
    const fragpool_forced_quirk* quirks;
    size_t quirk_count;
    /* Each callback gets it first. It need only outlive the backend. */
    void* user;
    /* Returns a stored blob, which need only last until the next callback, or else NULL. */
    const void* (*load)(void* user, const char* key, size_t* bytes);
    void (*store)(void* user, const char* key, const void* blob, size_t bytes);
    void* (*loader)(void* user, const char* name);
    int32_t (*is_current)(void* user);
    int32_t compile_in_background;
} fragpool_backend_options;

typedef struct fragpool_pool_options {
    size_t struct_size;
    fragpool_sizes window;
    fragpool_sizes stride;
    fragpool_sizes dilation;
    fragpool_padding pad;
    fragpool_rounding round;
    int32_t count_pad;
    int32_t global;
    fragpool_sizes size;
    fragpool_sizes axes;
    float p; /* 0 is the default. */
    int32_t has_clamp;
    float clamp[2];
    fragpool_dtype out_dtype;
    fragpool_index_kind indices;
    fragpool_ties ties;
    fragpool_border border;
    int32_t disk;
    int32_t has_boxes;
    int64_t boxes;
    fragpool_reals box_scale;
    fragpool_sampling sampling;
    int32_t samples;
    fragpool_reals scale;
    fragpool_reals offset;
    fragpool_weighting weighting;
    int32_t has_percent; /* Needed only for a percent of 0. */
    double percent;
    const char* glsl;
    int32_t has_skip;
    int32_t has_empty;
    double skip;
    double empty;
    const fragpool_program_uniform* uniforms;
    size_t uniform_count;
    fragpool_reals fill;
    const fragpool_weights* taps;
    size_t taps_count;
    fragpool_reals sigma;
} fragpool_pool_options;

typedef struct fragpool_warp_options {
    size_t struct_size;
    fragpool_sizes size;
    const fragpool_tensor* rects;
    const fragpool_tensor* boxes;
    const fragpool_tensor* matrices;
    fragpool_fit fit;
    int32_t nearest;
    int32_t samples; /* 0 is 1. */
    fragpool_border border;
    fragpool_reals fill;
    int32_t alpha;
    fragpool_reals scale;
    fragpool_reals offset;
    int32_t has_clamp;
    float clamp[2];
    fragpool_dtype out_dtype;
    fragpool_antialias antialias;
} fragpool_warp_options;

typedef struct fragpool_convert_options {
    size_t struct_size;
    fragpool_reals scale;
    fragpool_reals offset;
    int32_t has_clamp;
    float clamp[2];
    fragpool_dtype out_dtype;
} fragpool_convert_options;

typedef struct fragpool_gather_options {
    size_t struct_size;
    double fill;
} fragpool_gather_options;

typedef struct fragpool_concat_options {
    size_t struct_size;
    int32_t has_axis;
    int32_t axis;
} fragpool_concat_options;

typedef struct fragpool_summary_options {
    size_t struct_size;
    const fragpool_reduction* of;
    size_t of_count;
    fragpool_sizes window;
    fragpool_sizes stride;
    fragpool_sizes dilation;
    fragpool_padding pad;
    fragpool_rounding round;
    fragpool_border border;
    fragpool_reals fill;
    int32_t global;
    fragpool_sizes size;
    const fragpool_tensor* boxes;
    fragpool_reals box_scale;
    fragpool_sampling sampling;
    const fragpool_tensor* mask;
    int32_t has_skip;
    int32_t has_empty;
    double skip;
    double empty;
} fragpool_summary_options;

typedef struct fragpool_histogram_options {
    size_t struct_size;
    int32_t bins; /* 0 is 256. */
    fragpool_reals range;
    int32_t global;
    fragpool_sizes size;
    const fragpool_tensor* boxes;
    fragpool_reals box_scale;
    fragpool_sampling sampling;
    const fragpool_tensor* mask;
    int32_t has_skip;
    double skip;
} fragpool_histogram_options;

typedef struct fragpool_locate_options {
    size_t struct_size;
    int32_t has_threshold;
    float threshold;
    fragpool_weigh weigh;
    float softmax;  /* 0 is none. */
    int32_t labels; /* 0 is none. */
} fragpool_locate_options;

typedef struct fragpool_detect_options {
    size_t struct_size;
    int32_t top; /* 0 is 100. */
    int32_t has_threshold;
    float threshold;
    int32_t has_iou;
    float iou;
    int32_t candidates; /* 0 cuts none. */
    int32_t centred;
    int32_t agnostic;
    const fragpool_tensor* extras;
    int32_t blend;
    int32_t every_class;
} fragpool_detect_options;

typedef struct fragpool_yuv_options {
    size_t struct_size;
    fragpool_yuv_matrix matrix;
    fragpool_yuv_range range;
} fragpool_yuv_options;

typedef struct fragpool_dma_buf {
    size_t struct_size;
    uint32_t fourcc;
    int32_t width;
    int32_t height;
    fragpool_dma_buf_plane planes[3];
    uint64_t modifier;
    fragpool_yuv_matrix yuv_matrix;
    fragpool_yuv_range yuv_range;
} fragpool_dma_buf;

typedef struct fragpool_unpool_options {
    size_t struct_size;
    fragpool_sizes window;
    fragpool_sizes stride;
    fragpool_sizes dilation;
    fragpool_padding pad;
    fragpool_rounding round;
    fragpool_index_kind indices;
    fragpool_sizes size;
} fragpool_unpool_options;

typedef struct fragpool_peak_options {
    size_t struct_size;
    fragpool_sizes window;
    int32_t top; /* 0 is 1. */
    int32_t has_threshold;
    float threshold;
    int32_t per_channel;
    fragpool_plateau plateau;
    int32_t points;
} fragpool_peak_options;

typedef struct fragpool_program_options {
    size_t struct_size;
    const char* const* inputs;
    size_t input_count;
    const fragpool_program_output* outputs;
    size_t output_count;
    const fragpool_program_uniform* uniforms;
    size_t uniform_count;
    const char* body;
} fragpool_program_options;

typedef struct fragpool_map_options {
    size_t struct_size;
    const fragpool_program_uniform* uniforms;
    size_t uniform_count;
    fragpool_dtype out_dtype;
    int32_t channels;
} fragpool_map_options;

typedef struct fragpool_pipeline_options {
    size_t struct_size;
    const fragpool_named_tensor* inputs;
    size_t input_count;
    const fragpool_named_tensor* outputs;
    size_t output_count;
    const fragpool_carry* carry;
    size_t carry_count;
    const fragpool_named_value* values;
    size_t value_count;
} fragpool_pipeline_options;

typedef struct fragpool_bindings {
    size_t struct_size;
    const fragpool_tensor* input;
    const fragpool_tensor* output;
    const fragpool_tensor* indices;
    const fragpool_tensor* output_gradient;
    const fragpool_tensor* points;
    const fragpool_tensor* boxes;
    const fragpool_tensor* mask;
    const fragpool_named_tensor* named;
    size_t named_count;
} fragpool_bindings;

typedef struct fragpool_capabilities {
    size_t struct_size;
    const char* vendor;
    const char* renderer;
    const char* version;
    fragpool_device_class device_class;
    int32_t max_texture_size;
    int32_t max_layers;
    int32_t f32_targets;
    int32_t f16_targets;
    int32_t compute;
    int32_t external_textures;
    int32_t program_binaries;
    int32_t dma_buf;
} fragpool_capabilities;

typedef struct fragpool_counters {
    size_t struct_size;
    uint64_t passes;
    uint64_t programs_compiled;
    uint64_t programs_loaded;
    uint64_t textures_allocated;
    uint64_t bytes_in_use;
    uint64_t bytes_pooled;
} fragpool_counters;

/** Gives the version of the library that is running, such as "0.4.0". */
const char* fragpool_version(void);

/** Sets a window that slides by one, with the padding that keeps the input's size. */
fragpool_status fragpool_filter(fragpool_pool_options* options, int64_t window);

/** Describes this thread's latest failure. The text lasts until its next one. */
const char* fragpool_error_message(void);

/** Gives the bytes of one element, or 0 for a value out of range. */
size_t fragpool_dtype_size(fragpool_dtype dtype);
/** Gives the dtype's name, or "" for a value out of range. */
const char* fragpool_dtype_name(fragpool_dtype dtype);
/** Gives the layout's name, or "" for a value out of range. */
const char* fragpool_layout_name(fragpool_layout layout);
/** Gives the reduction's name, or "" for a value out of range. */
const char* fragpool_reduction_name(fragpool_reduction reduction);

/* Each of these releases a handle, and does nothing with NULL. */

void fragpool_backend_release(fragpool_backend* backend);
void fragpool_tensor_release(fragpool_tensor* tensor);
void fragpool_operator_release(fragpool_operator* op);
void fragpool_readback_release(fragpool_readback* readback);
void fragpool_recorder_release(fragpool_recorder* recorder);
void fragpool_scope_release(fragpool_scope* scope);

/* Backends. Strings and arrays last until the same call on that backend is
 * made again, or the backend is released. */

/** Makes a backend with an EGL context of its own. `options` may be NULL. */
fragpool_status fragpool_headless(const fragpool_backend_options* options,
                                  fragpool_backend** backend);
/** Makes a backend in the current context, which must be current for every later call. `options`
 * may be NULL. */
fragpool_status fragpool_attach(const fragpool_backend_options* options,
                                fragpool_backend** backend);
/** Saves the app's GL state once for many calls. Releasing the scope restores it. */
fragpool_status fragpool_begin_scope(fragpool_backend* backend, fragpool_scope** scope);
/** Waits until the GPU has done everything that is queued. */
fragpool_status fragpool_finish(fragpool_backend* backend);
/** Flushes, and gives a sync file for the caller to close. Without sync files, it waits and
 * gives -1. */
fragpool_status fragpool_fence(fragpool_backend* backend, int32_t* sync_file);
/** Makes later work wait until that sync file has signalled. */
fragpool_status fragpool_wait_for(fragpool_backend* backend, int32_t sync_file);
/** Deletes every texture and program that nothing uses. */
fragpool_status fragpool_trim(fragpool_backend* backend);
/** Checks the driver against known answers. It compiles and waits. */
fragpool_status fragpool_self_test(fragpool_backend* backend, const fragpool_check** checks,
                                   size_t* count);
/** Lists every driver fault that the library can work around. */
fragpool_status fragpool_quirks(fragpool_backend* backend, const fragpool_quirk** quirks,
                                size_t* count);
/** Describes the driver. */
fragpool_status fragpool_info(const fragpool_backend* backend, fragpool_capabilities* capabilities);
/** Says what the backend has done so far, and how much memory it holds. */
fragpool_status fragpool_get_counters(const fragpool_backend* backend, fragpool_counters* counters);

/* Tensors in and out. */

/** Makes a tensor that is filled with zeros. */
fragpool_status fragpool_allocate(fragpool_backend* backend, const fragpool_shape* shape,
                                  fragpool_dtype dtype, fragpool_tensor** tensor);
/** Makes a tensor from host memory. A `row_stride` of 0 is for rows with no padding. */
fragpool_status fragpool_upload(fragpool_backend* backend, const fragpool_shape* shape,
                                fragpool_dtype dtype, const void* data, size_t bytes,
                                size_t row_stride, fragpool_tensor** tensor);
/** Makes a tensor from a buffer object, by a copy on the GPU. */
fragpool_status fragpool_upload_buffer(fragpool_backend* backend, const fragpool_shape* shape,
                                       fragpool_dtype dtype, const fragpool_buffer* buffer,
                                       size_t row_stride, fragpool_tensor** tensor);
/** Overwrites a tensor from host memory, so that operators need no new setup. */
fragpool_status fragpool_refill(fragpool_backend* backend, const fragpool_tensor* tensor,
                                fragpool_dtype dtype, const void* data, size_t bytes,
                                size_t row_stride);
/** Overwrites a tensor from a buffer object, by a copy on the GPU. */
fragpool_status fragpool_refill_buffer(fragpool_backend* backend, const fragpool_tensor* tensor,
                                       const fragpool_buffer* buffer, size_t row_stride);
/** Uploads a camera's planes, and shows them as RGB. `options` may be NULL. */
fragpool_status fragpool_upload_yuv(fragpool_backend* backend, const fragpool_yuv_image* image,
                                    const fragpool_yuv_options* options, fragpool_tensor** tensor);
/** Overwrites a tensor from `fragpool_upload_yuv` with the next image. */
fragpool_status fragpool_refill_yuv(fragpool_backend* backend, const fragpool_tensor* tensor,
                                    const fragpool_yuv_image* image);
/** Wraps the app's texture, with no copy. With NULL for `shape`, it is a picture. */
fragpool_status fragpool_borrow(fragpool_backend* backend, const fragpool_texture* texture,
                                const fragpool_shape* shape, fragpool_tensor** tensor);
/** Wraps a runtime's texture, whose texels are in the order that `packing` names. */
fragpool_status fragpool_borrow_packed(fragpool_backend* backend, const fragpool_texture* texture,
                                       const fragpool_shape* shape, const char* packing,
                                       fragpool_tensor** tensor);
/** Wraps a tensor in a buffer object. With NULL for `packing`, it is dense. */
fragpool_status fragpool_borrow_buffer(fragpool_backend* backend, const fragpool_buffer* buffer,
                                       const fragpool_shape* shape, fragpool_dtype dtype,
                                       const char* packing, fragpool_tensor** tensor);
/** Wraps one mip level of an immutable texture. */
fragpool_status fragpool_borrow_level(fragpool_backend* backend, const fragpool_texture* texture,
                                      int32_t level, fragpool_tensor** tensor);
/** Wraps a camera's or a decoder's external texture, which can only be read. */
fragpool_status fragpool_borrow_external(fragpool_backend* backend,
                                         const fragpool_external_texture* texture,
                                         fragpool_tensor** tensor);
/** Imports a picture in a dma-buf, with no copy. The caller may close the descriptors. */
fragpool_status fragpool_borrow_dma_buf(fragpool_backend* backend, const fragpool_dma_buf* buffer,
                                        fragpool_tensor** tensor);
/** Imports a dma-buf that holds elements in the order of the shape's axes. */
fragpool_status fragpool_borrow_dma_buf_elements(fragpool_backend* backend,
                                                 const fragpool_dma_buf_plane* plane,
                                                 const fragpool_shape* shape, fragpool_dtype dtype,
                                                 fragpool_tensor** tensor);
/** Waits for the GPU, and copies a tensor to host memory. */
fragpool_status fragpool_download(fragpool_backend* backend, const fragpool_tensor* tensor,
                                  void* data, size_t bytes);
/** Copies a tensor into a buffer object, on the GPU, and does not wait. */
fragpool_status fragpool_download_buffer(fragpool_backend* backend, const fragpool_tensor* tensor,
                                         const fragpool_buffer* buffer);
/** Queues a copy of a tensor to host memory, and does not wait. */
fragpool_status fragpool_download_async(fragpool_backend* backend, const fragpool_tensor* tensor,
                                        fragpool_readback** readback);
/** Says whether a read would return without waiting. */
fragpool_status fragpool_readback_ready(const fragpool_readback* readback, int32_t* ready);
/** Copies the first tensor's elements out, and waits if they have not arrived. */
fragpool_status fragpool_readback_read(const fragpool_readback* readback, void* data, size_t bytes);
/** Queues copies of several tensors behind one fence. */
fragpool_status fragpool_download_all_async(fragpool_backend* backend,
                                            const fragpool_tensor* const* tensors, size_t count,
                                            fragpool_readback** readback);
/** Copies out the tensor at that place in the list, and waits if it must. */
fragpool_status fragpool_readback_read_at(const fragpool_readback* readback, size_t index,
                                          void* data, size_t bytes);

fragpool_status fragpool_tensor_shape(const fragpool_tensor* tensor, fragpool_shape* shape);
fragpool_status fragpool_tensor_dtype(const fragpool_tensor* tensor, fragpool_dtype* dtype);
fragpool_status fragpool_tensor_bytes(const fragpool_tensor* tensor, size_t* bytes);
/** Gives the tensor's texture, for the app to sample while the tensor lives. */
fragpool_status fragpool_tensor_texture(const fragpool_tensor* tensor, fragpool_texture* texture);
/** Gives the texture even if it holds floats as their bits. */
fragpool_status fragpool_tensor_stored_texture(const fragpool_tensor* tensor,
                                               fragpool_texture* texture);
/** Gives a view of one range on each spatial axis. */
fragpool_status fragpool_tensor_crop(const fragpool_tensor* tensor, const fragpool_range* ranges,
                                     size_t count, fragpool_tensor** crop);
/** Gives a view that is turned clockwise by 0, 90, 180 or 270 degrees. */
fragpool_status fragpool_tensor_turn(const fragpool_tensor* tensor, int32_t degrees,
                                     fragpool_tensor** view);
/** Gives a view with left and right swapped. */
fragpool_status fragpool_tensor_mirror(const fragpool_tensor* tensor, fragpool_tensor** view);
/** Gives a view with top and bottom swapped. */
fragpool_status fragpool_tensor_flip(const fragpool_tensor* tensor, fragpool_tensor** view);
/** Gives a view of one to four channels, in any order and with repeats. */
fragpool_status fragpool_tensor_channels(const fragpool_tensor* tensor, const fragpool_sizes* list,
                                         fragpool_tensor** view);
/** Gives a view of a range of channels. */
fragpool_status fragpool_tensor_channel_range(const fragpool_tensor* tensor,
                                              const fragpool_range* range, fragpool_tensor** view);
/** Gives a view with the same axes in another order. */
fragpool_status fragpool_tensor_in_layout(const fragpool_tensor* tensor, fragpool_layout layout,
                                          fragpool_tensor** view);
/** Gives a view that shows planes of YUV as RGB. `options` may be NULL. */
fragpool_status fragpool_tensor_yuv(fragpool_yuv_format format,
                                    const fragpool_tensor* const* planes, size_t count,
                                    const fragpool_yuv_options* options, fragpool_tensor** view);
/** Gives another handle to the same tensor, which is released by itself. */
fragpool_status fragpool_tensor_share(const fragpool_tensor* tensor, fragpool_tensor** shared);

/* One-shot operators. `indices` and `points` may be NULL, and get NULL if there are none. */

/** Reduces each window, bin or axis of a tensor to one number. */
fragpool_status fragpool_pool(fragpool_backend* backend, fragpool_reduction reduction,
                              const fragpool_tensor* x, const fragpool_pool_options* options,
                              fragpool_tensor** values);
/** Pools with boxes, a mask, indices or an output of the app's. */
fragpool_status fragpool_pool_with(fragpool_backend* backend, fragpool_reduction reduction,
                                   const fragpool_bindings* bindings,
                                   const fragpool_pool_options* options, fragpool_tensor** values,
                                   fragpool_tensor** indices);
/** Gives the gradient of a pool with respect to its input. */
fragpool_status fragpool_gradient(fragpool_backend* backend, fragpool_reduction reduction,
                                  const fragpool_tensor* x, const fragpool_tensor* dy,
                                  const fragpool_pool_options* options, fragpool_tensor** dx);
/** Undoes a max pool: each value goes to its index, among zeros. */
fragpool_status fragpool_unpool(fragpool_backend* backend, const fragpool_tensor* values,
                                const fragpool_tensor* indices,
                                const fragpool_unpool_options* options, fragpool_tensor** result);
/** Finds the highest local maxima of each image. */
fragpool_status fragpool_peaks(fragpool_backend* backend, const fragpool_tensor* x,
                               const fragpool_peak_options* options, fragpool_tensor** values,
                               fragpool_tensor** indices, fragpool_tensor** points);
/** Resizes or letterboxes a 2D tensor, or cuts rects out of it. */
fragpool_status fragpool_warp(fragpool_backend* backend, const fragpool_tensor* x,
                              const fragpool_warp_options* options, fragpool_tensor** result);
/** Works out the matrices of a warp, on the CPU. With NULL for `rect`, it is of the whole input. */
fragpool_status fragpool_get_warp_matrices(const fragpool_shape* input, const fragpool_sizes* size,
                                           fragpool_fit fit, const fragpool_rect* rect,
                                           fragpool_warp_matrices* matrices);
/** Scales, offsets and clamps each element, and changes its dtype. `options` may be NULL. */
fragpool_status fragpool_convert(fragpool_backend* backend, const fragpool_tensor* x,
                                 const fragpool_convert_options* options, fragpool_tensor** result);
/** Replaces each index by that position of the table. `options` may be NULL. */
fragpool_status fragpool_gather(fragpool_backend* backend, const fragpool_tensor* table,
                                const fragpool_tensor* indices,
                                const fragpool_gather_options* options, fragpool_tensor** result);
/** Joins two to eight tensors along an axis. `options` may be NULL. */
fragpool_status fragpool_concat(fragpool_backend* backend, const fragpool_tensor* const* tensors,
                                size_t count, const fragpool_concat_options* options,
                                fragpool_tensor** result);
/** Gives several statistics from one read of a tensor. */
fragpool_status fragpool_summary(fragpool_backend* backend, const fragpool_tensor* x,
                                 const fragpool_summary_options* options, fragpool_tensor** result);
/** Counts a tensor's elements by value. */
fragpool_status fragpool_histogram(fragpool_backend* backend, const fragpool_tensor* x,
                                   const fragpool_histogram_options* options,
                                   fragpool_tensor** result);
/** Finds the size, the centre and the bounding box of each channel or label. */
fragpool_status fragpool_locate(fragpool_backend* backend, const fragpool_tensor* x,
                                const fragpool_locate_options* options, fragpool_tensor** result);
/** Keeps the best boxes by non-maximum suppression. */
fragpool_status fragpool_detect(fragpool_backend* backend, const fragpool_tensor* boxes,
                                const fragpool_tensor* scores,
                                const fragpool_detect_options* options,
                                fragpool_tensor** detections, fragpool_tensor** anchors);
/** Runs the app's own GLSL once. `count` is the program's count of outputs. */
fragpool_status fragpool_run_program(fragpool_backend* backend,
                                     const fragpool_program_options* options,
                                     const fragpool_shape* shape, const fragpool_bindings* bindings,
                                     fragpool_tensor** outputs, size_t count);
/** Evaluates a GLSL expression for each texel. `options` may be NULL. */
fragpool_status fragpool_map(fragpool_backend* backend, const fragpool_named_tensor* inputs,
                             size_t count, const char* expression,
                             const fragpool_map_options* options, fragpool_tensor** result);
/** Gives a tensor's elements another shape, and keeps their order. */
fragpool_status fragpool_reshape(fragpool_backend* backend, const fragpool_tensor* x,
                                 const fragpool_shape* shape, fragpool_tensor** result);

/* Prepared operators. Where one lacks a tensor, or lacks it so far, it gives NULL. */

/** Starts to record the calls that follow as a pipeline. */
fragpool_status fragpool_record(fragpool_backend* backend, fragpool_recorder** recorder);
/** Joins the recorded calls into an operator. The recorder must still be released. */
fragpool_status fragpool_recorder_finish(fragpool_recorder* recorder,
                                         const fragpool_pipeline_options* options,
                                         fragpool_operator** op);

fragpool_status fragpool_create_pool(fragpool_backend* backend, fragpool_reduction reduction,
                                     const fragpool_pool_options* options, fragpool_operator** op);
fragpool_status fragpool_create_gradient(fragpool_backend* backend, fragpool_reduction reduction,
                                         const fragpool_pool_options* options,
                                         fragpool_operator** op);
fragpool_status fragpool_create_unpool(fragpool_backend* backend,
                                       const fragpool_unpool_options* options,
                                       fragpool_operator** op);
fragpool_status fragpool_create_peaks(fragpool_backend* backend,
                                      const fragpool_peak_options* options, fragpool_operator** op);
fragpool_status fragpool_create_program(fragpool_backend* backend,
                                        const fragpool_program_options* options,
                                        fragpool_operator** op);

/** Fixes the input's shape and dtype, which plans and compiles. A setup must follow. */
fragpool_status fragpool_operator_reshape(fragpool_operator* op, const fragpool_shape* shape,
                                          fragpool_dtype dtype);
/** Binds the tensors that the operator reads and writes. */
fragpool_status fragpool_operator_setup(fragpool_operator* op, const fragpool_bindings* bindings);
/** Changes a uniform or a real-valued option for all later runs. */
fragpool_status fragpool_operator_set(fragpool_operator* op, const char* uniform,
                                      fragpool_uniform_type type, const void* value, size_t bytes);
/** Changes an option that has any count of numbers, such as `taps`. */
fragpool_status fragpool_operator_set_list(fragpool_operator* op, const char* name,
                                           const float* numbers, size_t count);
/** Times a few plans on this device, and keeps the fastest. */
fragpool_status fragpool_operator_tune(fragpool_operator* op, int32_t milliseconds);
/** Says whether a run could start without waiting for the compiler. */
fragpool_status fragpool_operator_ready(fragpool_operator* op, int32_t* ready);
/** Queues the draws, and does not wait. */
fragpool_status fragpool_operator_run(fragpool_operator* op);
/** Binds these tensors by name, and then runs. */
fragpool_status fragpool_operator_run_on(fragpool_operator* op,
                                         const fragpool_named_tensor* tensors, size_t count);
fragpool_status fragpool_operator_output_shape(const fragpool_operator* op, fragpool_shape* shape);
fragpool_status fragpool_operator_output_dtype(const fragpool_operator* op, fragpool_dtype* dtype);
fragpool_status fragpool_operator_output(const fragpool_operator* op, fragpool_tensor** tensor);
fragpool_status fragpool_operator_indices(const fragpool_operator* op, fragpool_tensor** tensor);
fragpool_status fragpool_operator_points(const fragpool_operator* op, fragpool_tensor** tensor);
/** Gives a tensor by its name. A name that the operator lacks is an error. */
fragpool_status fragpool_operator_named(const fragpool_operator* op, const char* name,
                                        fragpool_tensor** tensor);
/** Describes the passes. The text lasts until this or the next function is called again, or the
 * operator is released. */
fragpool_status fragpool_operator_explain(fragpool_operator* op, const char** text);
/** Describes the passes, and gives the GLSL of each. */
fragpool_status fragpool_operator_explain_glsl(fragpool_operator* op, const char** text);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
