#include "support/catch.hpp"
#include "support/own_heap.hpp"
#include "support/shared_memory.hpp"

#include <fragpool/backend_options.hpp>
#include <fragpool/fragpool.h>

#include <array>
#include <cstring>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

namespace {

/// Releases its handle, and stands in for it or for its place.
template <class Handle, void (*Release)(Handle*)>
struct Owned {
    Owned() = default;
    Owned(const Owned&) = delete;
    Owned& operator=(const Owned&) = delete;
    ~Owned() { Release(handle); }
    operator Handle*() const { return handle; }
    Handle** place() {
        Release(std::exchange(handle, nullptr));
        return &handle;
    }

    Handle* handle = nullptr;
};

using CBackend = Owned<fragpool_backend, fragpool_backend_release>;
using CTensor = Owned<fragpool_tensor, fragpool_tensor_release>;
using COperator = Owned<fragpool_operator, fragpool_operator_release>;
using Floats = std::vector<float>;

template <class Struct>
Struct sized() {
    Struct zeros{};
    zeros.struct_size = sizeof zeros;
    return zeros;
}

void ok(fragpool_status status) {
    if (status != FRAGPOOL_OK) {
        FAIL(fragpool_error_message());
    }
}

void says(fragpool_status status, const char* words,
          fragpool_status code = FRAGPOOL_ERROR_INVALID_ARGUMENT) {
    const std::string message = fragpool_error_message();
    CAPTURE(words, message);
    CHECK(status == code);
    CHECK(message.find(words) != std::string::npos);
}

constexpr fragpool_shape row_shape{{2, {1, 4}}, FRAGPOOL_LAYOUT_BY_RANK};
constexpr std::array<float, 4> row{1, 5, 8, 2};

struct Fixture {
    Fixture() {
        ok(fragpool_headless(nullptr, gpu.place()));
        ok(fragpool_upload(gpu, &row_shape, FRAGPOOL_DTYPE_F32, row.data(), sizeof row, 0,
                           x.place()));
        pairs.window = {2, {1, 2}};
    }

    Floats floats_in(const fragpool_tensor* tensor) const {
        std::size_t bytes = 0;
        ok(fragpool_tensor_bytes(tensor, &bytes));
        Floats floats(bytes / sizeof(float));
        ok(fragpool_download(gpu, tensor, floats.data(), bytes));
        return floats;
    }

    CBackend gpu;
    CTensor x;
    fragpool_pool_options pairs = sized<fragpool_pool_options>();
};

/// Calls `function` with each of those arguments null in turn, and the others as given.
template <std::size_t... Nulled, class... Parameters, class... Arguments>
void refuses_nulls(fragpool_status (*function)(Parameters...), Arguments&&... arguments) {
    const std::tuple<Parameters...> all{arguments...};
    const auto without = [&](auto index) {
        auto given = all;
        std::get<decltype(index)::value>(given) = nullptr;
        says(std::apply(function, given), "is NULL");
    };
    (without(std::integral_constant<std::size_t, Nulled>()), ...);
}

} // namespace

TEST_CASE_METHOD(Fixture, "every kind of operator runs from C") {
    CTensor values;
    CTensor indices;
    CTensor result;
    auto bindings = sized<fragpool_bindings>();
    bindings.input = x;
    auto indexed = pairs;
    indexed.indices = FRAGPOOL_INDEX_PLANE;
    ok(fragpool_pool_with(gpu, FRAGPOOL_REDUCTION_MAX, &bindings, &indexed, values.place(),
                          indices.place()));
    CHECK(floats_in(values) == Floats{5, 8});

    auto undo = sized<fragpool_unpool_options>();
    undo.window = pairs.window;
    undo.size = row_shape.sizes;
    ok(fragpool_unpool(gpu, values, indices, &undo, result.place()));
    CHECK(floats_in(result) == Floats{0, 5, 8, 0});
    ok(fragpool_gradient(gpu, FRAGPOOL_REDUCTION_MIN, x, values, &pairs, result.place()));
    CHECK(floats_in(result) == Floats{5, 0, 0, 8});

    auto peaks = sized<fragpool_peak_options>();
    peaks.window = {1, {3}};
    ok(fragpool_peaks(gpu, x, &peaks, result.place(), nullptr, indices.place()));
    CHECK(floats_in(result) == Floats{8});
    CHECK(indices.handle == nullptr);

    const std::array<fragpool_range, 2> ranges{{{0, 1}, {1, 3}}};
    ok(fragpool_tensor_crop(x, ranges.data(), 2, values.place()));
    auto own = pairs;
    own.scale = {1, {0.5F}};
    own.glsl =
        "vec4 neutral() { return vec4(1); } vec4 load(vec4 x) { return x; }"
        "vec4 combine(vec4 a, vec4 b) { return a * b; } vec4 finish(vec4 p, vec4 n) { return p; }";
    ok(fragpool_pool(gpu, FRAGPOOL_REDUCTION_CUSTOM, values, &own, result.place()));
    CHECK(floats_in(result) == Floats{20});

    const fragpool_program_output output{"y", FRAGPOOL_DTYPE_DEFAULT};
    const fragpool_program_uniform uniform{"four", FRAGPOOL_UNIFORM_FLOAT4, row.data(), sizeof row};
    const fragpool_program_options program{sizeof program,
                                           nullptr,
                                           0,
                                           &output,
                                           1,
                                           &uniform,
                                           1,
                                           "void kernel() { y_write(vec4(four[3 - out_at.x])); }"};
    bindings.input = nullptr;
    ok(fragpool_run_program(gpu, &program, &row_shape, &bindings, result.place(), 1));
    CHECK(floats_in(result) == Floats{2, 8, 5, 1});
    std::array<fragpool_tensor*, 2> two{};
    says(fragpool_run_program(gpu, &program, &row_shape, &bindings, two.data(), 2), "count is 2");
}

TEST_CASE_METHOD(Fixture, "a percent is real in C") {
    auto options = sized<fragpool_pool_options>();
    options.global = 1;
    const auto percentile = [&](double percent) {
        CTensor y;
        options.percent = percent;
        ok(fragpool_pool(gpu, FRAGPOOL_REDUCTION_PERCENTILE, x, &options, y.place()));
        return floats_in(y);
    };
    CHECK(percentile(66.7) == Floats{5});
    CHECK(percentile(66) == Floats{2});
    options.has_percent = 1;
    CHECK(percentile(0) == Floats{1});
}

TEST_CASE_METHOD(Fixture, "zeros are the defaults of C++") {
    CHECK(fragpool::BackendOptions{}.dispatch == fragpool::Dispatch{});
    constexpr std::array<std::uint8_t, 2> shadow{10, 128};
    fragpool_yuv_image image{};
    image.width = image.height = 1;
    image.y = {shadow.data(), 1};
    image.u = image.v = {&shadow[1], 1};
    const auto options = sized<fragpool_yuv_options>();
    CTensor frame;
    ok(fragpool_upload_yuv(gpu, &image, &options, frame.place()));
    std::array<std::uint8_t, 3> rgb{};
    ok(fragpool_download(gpu, frame, rgb.data(), rgb.size()));
    CHECK(rgb == std::array<std::uint8_t, 3>{10, 10, 10});
}

TEST_CASE_METHOD(Fixture, "what outlives its backend gives errors in C") {
    CTensor flipped;
    COperator op;
    Owned<fragpool_readback, fragpool_readback_release> readback;
    Owned<fragpool_recorder, fragpool_recorder_release> recorder;
    Owned<fragpool_scope, fragpool_scope_release> scope;
    ok(fragpool_create_pool(gpu, FRAGPOOL_REDUCTION_MAX, &pairs, op.place()));
    ok(fragpool_download_async(gpu, x, readback.place()));
    ok(fragpool_begin_scope(gpu, scope.place()));
    ok(fragpool_record(gpu, recorder.place()));
    gpu.place();

    const auto is_gone = [](fragpool_status status) {
        says(status, "backend", FRAGPOOL_ERROR_INVALID_STATE);
    };
    const auto pipeline = sized<fragpool_pipeline_options>();
    const auto bindings = sized<fragpool_bindings>();
    std::array<float, 4> numbers{};
    fragpool_texture texture{};
    std::int32_t is_ready = 0;
    is_gone(fragpool_operator_reshape(op, &row_shape, FRAGPOOL_DTYPE_F32));
    is_gone(fragpool_operator_setup(op, &bindings));
    is_gone(fragpool_operator_set_list(op, "scale", numbers.data(), 1));
    is_gone(fragpool_operator_tune(op, 1));
    is_gone(fragpool_operator_ready(op, &is_ready));
    is_gone(fragpool_operator_run(op));
    is_gone(fragpool_readback_read(readback, numbers.data(), sizeof numbers));
    is_gone(fragpool_tensor_texture(x, &texture));
    is_gone(fragpool_recorder_finish(recorder, &pipeline, op.place()));
    ok(fragpool_tensor_flip(x, flipped.place()));
}

TEST_CASE_METHOD(Fixture, "a filter is made, and its options and uniforms are set, from C") {
    auto options = sized<fragpool_pool_options>();
    ok(fragpool_filter(&options, 3));
    const float three = 3;
    const fragpool_program_uniform level{"level", FRAGPOOL_UNIFORM_FLOAT1, &three, sizeof three};
    options.uniforms = &level;
    options.uniform_count = 1;
    options.glsl =
        "vec4 neutral() { return vec4(0); } vec4 load(vec4 x) { return step(level, x); }"
        "vec4 combine(vec4 a, vec4 b) { return a + b; } vec4 finish(vec4 s, vec4 n) { return s; }";
    options.scale = {1, {2}};
    COperator op;
    ok(fragpool_create_pool(gpu, FRAGPOOL_REDUCTION_CUSTOM, &options, op.place()));
    auto bindings = sized<fragpool_bindings>();
    bindings.input = x;
    ok(fragpool_operator_reshape(op, &row_shape, FRAGPOOL_DTYPE_F32));
    ok(fragpool_operator_setup(op, &bindings));
    ok(fragpool_operator_set(op, "scale", FRAGPOOL_UNIFORM_FLOAT1, &three, sizeof three));
    std::int32_t is_ready = 0;
    ok(fragpool_operator_ready(op, &is_ready));
    CHECK(is_ready == 1);
    says(fragpool_operator_tune(op, -1), "-1 ms");
    ok(fragpool_operator_tune(op, 1000));
    ok(fragpool_operator_run(op));
    CTensor y;
    ok(fragpool_operator_output(op, y.place()));
    CHECK(floats_in(y) == Floats{3, 6, 6, 3});
    options.border = FRAGPOOL_BORDER_WRAP;
    options.round = FRAGPOOL_ROUNDING_CEIL;
    options.pad = {};
    says(fragpool_create_pool(gpu, FRAGPOOL_REDUCTION_CUSTOM, &options, op.place()),
         ".border FRAGPOOL_BORDER_WRAP");
    CHECK(
        std::string(fragpool_version()).starts_with(std::to_string(FRAGPOOL_VERSION_MAJOR) + "."));
}

TEST_CASE_METHOD(Fixture, "a pipeline is recorded, set, run and read from C") {
    const fragpool_shape two{{2, {1, 2}}, FRAGPOOL_LAYOUT_BY_RANK};
    CTensor total;
    CTensor band;
    CTensor sum;
    ok(fragpool_allocate(gpu, &two, FRAGPOOL_DTYPE_F32, total.place()));
    Owned<fragpool_recorder, fragpool_recorder_release> recorder;
    ok(fragpool_record(gpu, recorder.place()));
    const std::array<fragpool_range, 2> ranges{{{0, 1}, {0, 2}}};
    ok(fragpool_tensor_crop(x, ranges.data(), 2, band.place()));
    const std::array<fragpool_named_tensor, 2> terms{{{"a", band}, {"b", total}}};
    auto wide = sized<fragpool_map_options>();
    wide.channels = 9;
    says(fragpool_map(gpu, terms.data(), 2, "a + b", &wide, sum.place()), ".channels 9");
    refuses_nulls<0, 1, 3, 5>(fragpool_map, gpu, terms.data(), 2U, "a + b", nullptr, sum.place());
    ok(fragpool_map(gpu, terms.data(), 2, "a + b", nullptr, sum.place()));

    const fragpool_named_tensor input{"x", x};
    const fragpool_named_tensor output{"sum", sum};
    const fragpool_carry carry{sum, total};
    const fragpool_named_value from{"from", band, "origin"};
    const fragpool_pipeline_options options{sizeof options, &input, 1,     &output, 1,
                                            &carry,         1,      &from, 1};
    COperator op;
    ok(fragpool_recorder_finish(recorder, &options, op.place()));
    ok(fragpool_operator_run(op));
    const std::array<std::int32_t, 2> origin{0, 2};
    ok(fragpool_operator_set(op, "from", FRAGPOOL_UNIFORM_INT2, origin.data(), sizeof origin));
    ok(fragpool_operator_run(op));

    const std::array<const fragpool_tensor*, 2> wanted{x, sum};
    Owned<fragpool_readback, fragpool_readback_release> readback;
    ok(fragpool_download_all_async(gpu, wanted.data(), 2, readback.place()));
    Floats sums(2);
    ok(fragpool_readback_read_at(readback, 1, sums.data(), 2 * sizeof(float)));
    CHECK(sums == Floats{9, 7});
}

TEST_CASE_METHOD(Fixture, "a backend describes itself in C") {
    auto capabilities = sized<fragpool_capabilities>();
    auto counters = sized<fragpool_counters>();
    const fragpool_quirk* quirks = nullptr;
    std::size_t count = 0;
    ok(fragpool_info(gpu, &capabilities));
    ok(fragpool_get_counters(gpu, &counters));
    ok(fragpool_quirks(gpu, &quirks, &count));
    CHECK(std::string(capabilities.version).starts_with("OpenGL ES"));
    CHECK(counters.bytes_in_use == sizeof row);
    REQUIRE(count > 0);
    CHECK(std::string(quirks[0].name) == "aligned-imports");
    CHECK(std::string(fragpool_dtype_name(FRAGPOOL_DTYPE_I16)) == "i16");
    CHECK(std::string(fragpool_layout_name(INT32_MIN)).empty());
}

TEST_CASE("a program store in C gets its user pointer, and spares a compile") {
    using Blobs = std::map<std::string, std::string>;
    Blobs blobs;
    auto options = sized<fragpool_backend_options>();
    options.user = &blobs;
    options.store = [](void* user, const char* key, const void* blob, std::size_t bytes) {
        (*static_cast<Blobs*>(user))[key].assign(static_cast<const char*>(blob), bytes);
    };
    options.load = [](void* user, const char* key, std::size_t* bytes) -> const void* {
        const auto& blob = (*static_cast<Blobs*>(user))[key];
        *bytes = blob.size();
        return blob.data();
    };
    for (const bool is_second : {false, true}) {
        CBackend gpu;
        CTensor x;
        std::array<float, 4> back{};
        auto capabilities = sized<fragpool_capabilities>();
        auto counters = sized<fragpool_counters>();
        ok(fragpool_headless(&options, gpu.place()));
        ok(fragpool_upload(gpu, &row_shape, FRAGPOOL_DTYPE_F32, row.data(), sizeof row, 0,
                           x.place()));
        ok(fragpool_download(gpu, x, back.data(), sizeof back));
        ok(fragpool_info(gpu, &capabilities));
        ok(fragpool_get_counters(gpu, &counters));
        CHECK(back == row);
        CHECK((counters.programs_loaded > 0) == (is_second && capabilities.program_binaries != 0));
    }
}

TEST_CASE_METHOD(Fixture, "a frame goes from its planes through views to a letterbox and back") {
    const std::array<std::uint8_t, 4> luma{10, 20, 30, 40};
    const std::uint8_t grey = 128;
    const fragpool_yuv_image image{2, 2, {luma.data(), 4}, {&grey, 1}, {&grey, 1}, 0, 0, 0};
    auto colours = sized<fragpool_yuv_options>();
    colours.range = FRAGPOOL_YUV_RANGE_FULL;
    std::array<CTensor, 6> steps;
    const fragpool_sizes swapped{2, {2, 0}};
    const fragpool_range second{1, 2};
    ok(fragpool_upload_yuv(gpu, &image, &colours, steps[0].place()));
    ok(fragpool_refill_yuv(gpu, steps[0], &image));
    ok(fragpool_tensor_turn(steps[0], 90, steps[1].place()));
    ok(fragpool_tensor_mirror(steps[1], steps[2].place()));
    ok(fragpool_tensor_channels(steps[2], &swapped, steps[3].place()));
    ok(fragpool_tensor_channel_range(steps[3], &second, steps[4].place()));
    ok(fragpool_tensor_in_layout(steps[4], FRAGPOOL_LAYOUT_CHW, steps[5].place()));

    auto options = sized<fragpool_warp_options>();
    options.size = {2, {2, 4}};
    options.fit = FRAGPOOL_FIT_CONTAIN;
    options.fill = {1, {7}};
    CTensor y;
    ok(fragpool_warp(gpu, steps[5], &options, y.place()));
    std::array<std::uint8_t, 8> codes{};
    ok(fragpool_download(gpu, y, codes.data(), codes.size()));
    CHECK(codes == std::array<std::uint8_t, 8>{7, 10, 30, 7, 7, 20, 40, 7});

    const fragpool_shape frame{{2, {2, 2}}, FRAGPOOL_LAYOUT_HW};
    fragpool_warp_matrices matrices{};
    ok(fragpool_get_warp_matrices(&frame, &options.size, options.fit, nullptr, &matrices));
    CHECK(std::to_array(matrices.matrix) == std::array<float, 6>{4, 0, -1, 0, 2, 0});
    const fragpool_tensor* plane = steps[4];
    says(fragpool_tensor_yuv(FRAGPOOL_YUV_NV12, &plane, 1, nullptr, y.place()), "2 planes");
    const fragpool_buffer none{};
    says(fragpool_download_buffer(gpu, plane, &none), "not a buffer");
}

TEST_CASE_METHOD(Fixture, "taps are lists of any length, which can be set") {
    const std::array<float, 2> even{1, 1};
    const fragpool_weights taps{even.data(), even.size()};
    auto options = pairs;
    options.taps = &taps;
    options.taps_count = 1;
    COperator op;
    ok(fragpool_create_pool(gpu, FRAGPOOL_REDUCTION_AVG, &options, op.place()));
    ok(fragpool_operator_set_list(op, "taps", even.data(), 2));
    says(fragpool_operator_set_list(op, "taps", even.data(), 1), "1 real number");
}

TEST_CASE_METHOD(Fixture, "a summary, a histogram, a position and a detection") {
    const std::array<float, 4> numbers{0, 0, 2, 3};
    const fragpool_shape square{{2, {2, 2}}, FRAGPOOL_LAYOUT_HW};
    const fragpool_shape list{{3, {1, 1, 4}}, FRAGPOOL_LAYOUT_NWC};
    CTensor image;
    CTensor boxes;
    ok(fragpool_upload(gpu, &square, FRAGPOOL_DTYPE_F32, numbers.data(), sizeof numbers, 0,
                       image.place()));
    ok(fragpool_reshape(gpu, image, &list, boxes.place()));
    std::array<CTensor, 4> results;
    const auto holds = [&](const CTensor& y, const auto& expected) {
        auto got = expected;
        ok(fragpool_download(gpu, y, got.data(), sizeof got));
        return got == expected;
    };

    const std::array<fragpool_reduction, 2> of{FRAGPOOL_REDUCTION_MAX, FRAGPOOL_REDUCTION_COUNT};
    auto summary = sized<fragpool_summary_options>();
    summary.of = of.data();
    summary.of_count = of.size();
    summary.global = 1;
    summary.mask = image;
    ok(fragpool_summary(gpu, image, &summary, results[0].place()));
    CHECK(holds(results[0], std::array<float, 2>{3, 2}));

    auto histogram = sized<fragpool_histogram_options>();
    histogram.bins = 3;
    histogram.range = {2, {0, 3}};
    histogram.global = 1;
    ok(fragpool_histogram(gpu, image, &histogram, results[1].place()));
    CHECK(holds(results[1], std::array{2, 0, 2}));

    const auto locate = sized<fragpool_locate_options>();
    ok(fragpool_locate(gpu, image, &locate, results[2].place()));
    CHECK(holds(results[2], std::array<float, 7>{2, 0.5F, 1, 0, 1, 2, 2}));

    auto detect = sized<fragpool_detect_options>();
    detect.top = 1;
    ok(fragpool_detect(gpu, boxes, boxes, &detect, results[3].place(), nullptr));
    CHECK(holds(results[3], std::array<float, 6>{0, 0, 2, 3, 3, 3}));
}

TEST_CASE_METHOD(Fixture, "a conversion, a gather, a concat and an antialiased warp") {
    std::array<CTensor, 6> y;
    auto convert = sized<fragpool_convert_options>();
    convert.offset = {1, {-1}};
    convert.out_dtype = FRAGPOOL_DTYPE_U8;
    ok(fragpool_convert(gpu, x, &convert, y[0].place()));

    constexpr fragpool_shape list{{1, {4}}, FRAGPOOL_LAYOUT_BY_RANK};
    ok(fragpool_reshape(gpu, x, &list, y[1].place()));
    auto gather = sized<fragpool_gather_options>();
    gather.fill = -3;
    ok(fragpool_gather(gpu, y[1], y[0], &gather, y[2].place()));
    CHECK(floats_in(y[2]) == Floats{1, -3, -3, 5});

    const std::array<const fragpool_tensor*, 2> both{x, y[2]};
    ok(fragpool_concat(gpu, both.data(), both.size(), nullptr, y[3].place()));
    CHECK(floats_in(y[3]) == Floats{1, 1, 5, -3, 8, -3, 2, 5});
    auto concat = sized<fragpool_concat_options>();
    concat.has_axis = 1;
    ok(fragpool_concat(gpu, both.data(), both.size(), &concat, y[4].place()));
    CHECK(floats_in(y[4]) == Floats{1, 5, 8, 2, 1, -3, -3, 5});

    auto warp = sized<fragpool_warp_options>();
    warp.size = {1, {1}};
    warp.antialias = FRAGPOOL_ANTIALIAS_LINEAR;
    ok(fragpool_warp(gpu, x, &warp, y[5].place()));
    CHECK(std::abs(floats_in(y[5])[0] - (5 * 3 + 7 * 13) / 24.0F) < 1e-5F);
}

TEST_CASE_METHOD(Fixture,
                 "an operator runs on named tensors, knows its names, and shows its GLSL") {
    COperator op;
    CTensor y;
    ok(fragpool_create_pool(gpu, FRAGPOOL_REDUCTION_MAX, &pairs, op.place()));
    ok(fragpool_operator_reshape(op, &row_shape, FRAGPOOL_DTYPE_F32));
    const fragpool_named_tensor input{"input", x};
    ok(fragpool_operator_run_on(op, &input, 1));
    says(fragpool_operator_named(op, "y", y.place()), "the names are 'input', 'output'");
    ok(fragpool_operator_named(op, "output", y.place()));
    CHECK(floats_in(y) == Floats{5, 8});

    const char* text = nullptr;
    ok(fragpool_operator_explain(op, &text));
    CHECK(std::string(text).find("#version") == std::string::npos);
    ok(fragpool_operator_explain_glsl(op, &text));
    CHECK(std::string(text).find("#version") != std::string::npos);
}

TEST_CASE_METHOD(Fixture, "a texture's layers, its target and a packing arrive") {
    CTensor y;
    CTensor codes;
    ok(fragpool_allocate(gpu, &row_shape, FRAGPOOL_DTYPE_U8, codes.place()));
    fragpool_texture texture{};
    ok(fragpool_tensor_texture(codes, &texture));
    ok(fragpool_borrow_packed(gpu, &texture, &row_shape, "h,w", y.place()));
    says(fragpool_borrow_packed(gpu, &texture, &row_shape, "w,h", y.place()), "packs into 1x4");
    texture.layers = 3;
    says(fragpool_borrow_packed(gpu, &texture, &row_shape, "h,w", y.place()), "layers");
    texture.target = 0x806F;
    says(fragpool_borrow_packed(gpu, &texture, &row_shape, "h,w", y.place()),
         "GL_TEXTURE_3D has 3");
    const fragpool_buffer buffer{};
    says(fragpool_borrow_buffer(gpu, &buffer, &row_shape, FRAGPOOL_DTYPE_U8, "h", y.place()),
         "leaves out w");
    says(fragpool_borrow_buffer(gpu, &buffer, &row_shape, FRAGPOOL_DTYPE_U8, nullptr, y.place()),
         "not a buffer");
}

TEST_CASE_METHOD(Fixture, "a null pointer is an error") {
    CTensor y;
    COperator op;
    std::array<float, 4> room{};
    const auto bindings = sized<fragpool_bindings>();
    const fragpool_texture texture{};
    const fragpool_buffer buffer{};
    const fragpool_range range{};
    fragpool_shape shape{};
    fragpool_readback* readback = nullptr;
    const char* text = nullptr;
    ok(fragpool_create_pool(gpu, 0, &pairs, op.place()));
    refuses_nulls<1>(fragpool_headless, nullptr, nullptr);
    refuses_nulls<0>(fragpool_finish, gpu);
    refuses_nulls<0, 1>(fragpool_info, gpu, nullptr);
    refuses_nulls<1, 2>(fragpool_self_test, gpu, nullptr, nullptr);
    refuses_nulls<0, 1, 3>(fragpool_allocate, gpu, &row_shape, 1, y.place());
    refuses_nulls<0, 1, 3, 6>(fragpool_upload, gpu, &row_shape, 1, row.data(), sizeof row, 0U,
                              y.place());
    refuses_nulls<0, 1, 2>(fragpool_refill_buffer, gpu, x, &buffer, 0U);
    refuses_nulls<0, 1, 3>(fragpool_borrow, gpu, &texture, nullptr, y.place());
    refuses_nulls<0, 1, 2, 3, 4>(fragpool_borrow_packed, gpu, &texture, &row_shape, "h,w",
                                 y.place());
    refuses_nulls<0, 1, 2, 5>(fragpool_borrow_buffer, gpu, &buffer, &row_shape, 1, nullptr,
                              y.place());
    refuses_nulls<0, 1, 2>(fragpool_download, gpu, x, room.data(), sizeof room);
    refuses_nulls<0, 1, 2>(fragpool_download_async, gpu, x, &readback);
    refuses_nulls<0>(fragpool_readback_read, readback, room.data(), sizeof room);
    refuses_nulls<0, 1>(fragpool_tensor_shape, x, &shape);
    refuses_nulls<0, 1, 3>(fragpool_tensor_crop, x, &range, 1U, y.place());
    refuses_nulls<0, 2, 3, 4>(fragpool_pool, gpu, 0, x, &pairs, y.place());
    refuses_nulls<0, 2, 3, 4>(fragpool_pool_with, gpu, 0, &bindings, &pairs, y.place(), nullptr);
    refuses_nulls<0, 1>(fragpool_operator_setup, op, &bindings);
    refuses_nulls<0, 1, 3>(fragpool_operator_set, op, "u", FRAGPOOL_UNIFORM_FLOAT1, room.data(),
                           4U);
    refuses_nulls<0, 1, 2>(fragpool_operator_named, op, "y", y.place());
    refuses_nulls<0, 1>(fragpool_operator_explain, op, &text);
    CHECK(y.handle == nullptr);
}

TEST_CASE_METHOD(Fixture, "an enum out of range, a bad count or a bad struct size is an error") {
    COperator op;
    CTensor y;
    using Options = fragpool_pool_options;
    for (const std::int32_t wrong : {-1, 99, INT32_MIN}) {
        for (const auto field :
             {&Options::round, &Options::out_dtype, &Options::indices, &Options::ties,
              &Options::border, &Options::sampling, &Options::weighting}) {
            auto options = pairs;
            options.*field = wrong;
            says(fragpool_create_pool(gpu, FRAGPOOL_REDUCTION_MAX, &options, op.place()),
                 "is unknown");
        }
        says(fragpool_create_pool(gpu, wrong, &pairs, op.place()), "is unknown");
        says(fragpool_allocate(gpu, &row_shape, wrong, y.place()), "is unknown");
        const fragpool_shape bad_layout{row_shape.sizes, wrong};
        const fragpool_shape bad_count{{wrong, {}}, 0};
        says(fragpool_allocate(gpu, &bad_layout, FRAGPOOL_DTYPE_F32, y.place()), "layout");
        says(fragpool_allocate(gpu, &bad_count, FRAGPOOL_DTYPE_F32, y.place()), "count of");
    }
    float one = 0;
    says(fragpool_download(gpu, x, &one, sizeof one), "out has 4 bytes");

    struct {
        Options known;
        std::int64_t added;
    } later{pairs, 0};
    later.known.struct_size = sizeof later;
    ok(fragpool_create_pool(gpu, 0, &later.known, op.place()));
    later.added = 1;
    says(fragpool_create_pool(gpu, 0, &later.known, op.place()), "later release",
         FRAGPOOL_ERROR_UNSUPPORTED);
    later.known.struct_size = offsetof(Options, sigma);
    says(fragpool_create_pool(gpu, 0, &later.known, op.place()), "struct_size");
    CHECK(op.handle == nullptr);
}

TEST_CASE_METHOD(Fixture,
                 "wherever the heap ends, a call gives an error and the backend stays usable") {
    const auto pool_and_download = [&](std::array<float, 2>& means) {
        CTensor y;
        const auto status = fragpool_pool(gpu, FRAGPOOL_REDUCTION_AVG, x, &pairs, y.place());
        return status != FRAGPOOL_OK ? status
                                     : fragpool_download(gpu, y, means.data(), sizeof means);
    };
    std::array<float, 2> means{};
    long failures = 0;
    for (long room = 0;; room += 1 + room / 200) {
        test::heap_ends_at = test::allocations + room;
        const auto status = pool_and_download(means);
        test::heap_ends_at = -1;
        if (status == FRAGPOOL_OK) {
            break;
        }
        ++failures;
        REQUIRE(status == FRAGPOOL_ERROR_OUT_OF_MEMORY);
    }
    CHECK(failures > 50);
    CHECK(means == std::array<float, 2>{3, 5});
}

TEST_CASE_METHOD(Fixture, "a dma-buf and a fence in C") {
    std::int32_t file = 0;
    ok(fragpool_fence(gpu, &file));
    ok(fragpool_wait_for(gpu, file));
    says(fragpool_wait_for(gpu, 1 << 20), "not an open descriptor");

    auto capabilities = sized<fragpool_capabilities>();
    ok(fragpool_info(gpu, &capabilities));
    SKIP_UNLESS(test::imports_shared_memory(capabilities.dma_buf != 0, capabilities.renderer),
                "dma-buf imports")
    const test::SharedMemory memory(4096);
    const std::array elements{1.0F, 2.0F, 3.0F, 4.0F};
    std::memcpy(&memory.bytes[64], elements.data(), sizeof elements);
    auto buffer = sized<fragpool_dma_buf>();
    buffer.fourcc = 0x20203852; // R8
    buffer.width = buffer.height = 1;
    buffer.planes[0] = {memory.fd, 64, 0};
    CTensor picture;
    CTensor run;
    ok(fragpool_borrow_dma_buf_elements(gpu, &buffer.planes[0], &row_shape, FRAGPOOL_DTYPE_F32,
                                        run.place()));
    CHECK(floats_in(run) == Floats{1, 2, 3, 4});
    buffer.planes[0] = {memory.fd, 67, 16};
    ok(fragpool_borrow_dma_buf(gpu, &buffer, picture.place()));
    std::uint8_t code = 0;
    ok(fragpool_download(gpu, picture, &code, 1));
    CHECK(code == 0x3f);
}
