#include "reference/views.hpp"
#include "reference/warp.hpp"
#include "support/embedded.hpp"
#include "support/forcing.hpp"
#include "support/host.hpp"

using namespace fragpool;
using namespace test;

namespace {

/// The nearest code, or either one within rounding of a half.
constexpr Tolerance nearest_code{0, 0.5002};

std::vector<Values> any_planes(Random& random, YuvFormat format, std::int64_t height,
                               std::int64_t width) {
    if (format >= YuvFormat::yuyv) {
        const auto channels = random.among({2, 4});
        return {random.values({height, (width + 1) / 2 * 4 / channels, channels}, DType::u8)};
    }
    std::vector planes{random.values({height, width, 1}, DType::u8)};
    const auto channels = format <= YuvFormat::nv21 ? 2 : 1;
    for (int left = 2; left > 0; left -= channels) {
        planes.push_back(random.values({(height + 1) / 2, (width + 1) / 2, channels}, DType::u8));
    }
    return planes;
}

/// Laid out as Android does, with no padding behind the last sample.
struct AndroidFrame {
    AndroidFrame(const std::vector<Values>& planes, int pixel_stride)
        : image{.width = static_cast<int>(planes[0].shape[1]),
                .height = static_cast<int>(planes[0].shape[0]),
                .y_row_stride = 32,
                .uv_row_stride = 24,
                .uv_pixel_stride = pixel_stride} {
        image.y = lay(planes[0], 0, image.y_row_stride, 1);
        image.v = lay(planes[2], 1000, image.uv_row_stride, pixel_stride);
        image.u =
            lay(planes[1], pixel_stride == 2 ? 1001 : 1500, image.uv_row_stride, pixel_stride);
    }

    std::span<const std::byte> lay(const Values& plane, std::size_t first, std::size_t row_stride,
                                   int step) {
        const auto width = static_cast<std::size_t>(plane.shape[1]);
        std::size_t last = 0;
        for (std::size_t i = 0; i < plane.data.size(); ++i) {
            last = i / width * row_stride + i % width * static_cast<std::size_t>(step);
            memory.at(first + last) = static_cast<std::byte>(plane.data[i]);
        }
        return std::span(memory).subspan(first, last + 1);
    }

    std::vector<std::byte> memory = std::vector<std::byte>(2000);
    YuvImage image;
};

} // namespace

TEST_CASE("every YUV format, matrix and range is RGB to the nearest code, however it is stored") {
    auto both = backends();
    auto random = seeded(124);
    for (int trial = 0; trial < 18; ++trial) {
        CAPTURE(trial);
        auto& backend = both.at(trial % 5 == 0 ? 1 : 0);
        const auto format = static_cast<YuvFormat>(trial % 6);
        const YuvOptions options{static_cast<YuvMatrix>(trial / 6),
                                 random.among({YuvRange::limited, YuvRange::full})};
        const auto planes =
            any_planes(random, format, random.between(3, 70), random.between(3, 70));
        std::vector<Tensor> tensors;
        tensors.reserve(planes.size());
        for (const auto& plane : planes) {
            tensors.push_back(upload_in_views(backend, random, plane));
        }
        const auto frame = must(Tensor::yuv(format, tensors, options));
        const auto rgb = download(backend, frame);
        check_equal(rgb, reference::rgb_of(format, planes, options), nearest_code);

        const std::vector<Range> part{{1, 3}, {1, 3}};
        const auto view = must(must(must(frame.turn(90)).crop(part)).channels({2, 1}));
        const PoolOptions sum{.global = true};
        check_pool(backend, must(backend.pool(Reduction::sum, view, sum)), Reduction::sum,
                   reference::with_channels(cropped(reference::turned(rgb, 90), part), {2, 1}),
                   sum);
    }
}

TEST_CASE("Android's planes are uploaded and refilled as they come") {
    const int pixel_stride = GENERATE(1, 2);
    auto options = default_options();
    options.quirks["ignored-row-length"] = GENERATE(false, true);
    auto backend = headless(options);
    auto random = seeded(125);
    const YuvOptions jpeg{.range = YuvRange::full};
    Tensor frame;
    for (int turn = 0; turn < 2; ++turn) {
        const auto planes = any_planes(random, YuvFormat::i420, 11, 21);
        const AndroidFrame camera(planes, pixel_stride);
        if (frame) {
            must(backend.refill(frame, camera.image));
        } else {
            frame = must(backend.upload(camera.image, jpeg));
        }
        check_equal(download(backend, frame), reference::rgb_of(YuvFormat::i420, planes, jpeg),
                    nearest_code);
    }

    const auto before = download(backend, frame);
    AndroidFrame broken(any_planes(random, YuvFormat::i420, 11, 21), pixel_stride);
    broken.image.v = broken.image.v.subspan(1);
    refused(backend.refill(frame, broken.image), ErrorCode::invalid_argument,
            pixel_stride == 2 ? "need 141" : "need 131");
    const AndroidFrame smaller(any_planes(random, YuvFormat::i420, 10, 21), pixel_stride);
    refused(backend.refill(frame, smaller.image), ErrorCode::invalid_argument, "21x10");
    check_equal(download(backend, frame), before);
}

TEST_CASE("rebinding a frame, or its planes, compiles and allocates nothing") {
    const Host host;
    auto backend = must(Backend::attach(default_options()));
    auto random = seeded(126);
    std::vector<Values> planes;
    const auto next_planes = [&] {
        planes = any_planes(random, YuvFormat::nv12, 6, 8);
        return std::vector{must(backend.borrow(Host::texture(GL_R8, planes[0]))),
                           must(backend.borrow(Host::texture(GL_RG8, planes[1])))};
    };
    const bool names_planes = GENERATE(false, true);
    const auto named = [&](const std::vector<Tensor>& tensors) {
        return names_planes ? std::vector<NamedTensor>{{"y", tensors[0]}, {"uv", tensors[1]}}
                            : std::vector<NamedTensor>{
                                  {"frame", must(Tensor::yuv(YuvFormat::nv12, tensors))}};
    };
    const auto inputs = named(next_planes());
    const auto frame =
        names_planes ? must(Tensor::yuv(YuvFormat::nv12, {inputs[0].tensor, inputs[1].tensor}))
                     : inputs[0].tensor;
    auto recorder = must(backend.record());
    const auto rgb = must(backend.max_pool(must(frame.mirror()), {.window = 1}));
    auto pipeline = must(recorder.finish({.inputs = inputs, .outputs = {{"rgb", rgb}}}));

    Bindings bindings;
    for (const auto& [name, tensor] : named(next_planes())) {
        bindings.named[name] = tensor;
    }
    const auto before = backend.counters();
    must(pipeline.setup(bindings));
    must(pipeline.run());
    CHECK(backend.counters().programs_compiled == before.programs_compiled);
    CHECK(backend.counters().textures_allocated == before.textures_allocated);
    check_equal(download(backend, rgb),
                reference::mirrored(reference::rgb_of(YuvFormat::nv12, planes, {})), nearest_code);
}

TEST_CASE("recorded results may be the planes of a frame") {
    auto backend = headless();
    auto random = seeded(127);
    const auto planes = any_planes(random, YuvFormat::i420, 8, 10);
    const std::vector tensors{upload(backend, planes[0]), upload(backend, planes[1]),
                              upload(backend, planes[2])};
    const auto cleaned = [&] {
        const auto clean = [&](const Tensor& plane) {
            return must(backend.max_pool(plane, PoolOptions::filter(3)));
        };
        const auto frame =
            must(Tensor::yuv(YuvFormat::i420, {tensors[0], clean(tensors[1]), clean(tensors[2])}));
        return must(backend.map({{"x", frame}}, "255.0 - x"));
    };
    const auto expected = download(backend, cleaned());
    auto recorder = must(backend.record());
    auto pipeline = must(recorder.finish({.outputs = {{"y", cleaned()}}}));
    must(pipeline.run());
    check_equal(download(backend, pipeline.output()), expected);
}

TEST_CASE("planes that are no frame are refused, with the sizes that would be one") {
    auto backend = headless();
    const auto plane = [&](const Shape& shape) { return must(backend.allocate(shape, DType::u8)); };
    const auto y = plane({6, 8});
    const auto uv = plane({3, 4, 2});
    constexpr auto invalid = ErrorCode::invalid_argument;
    refused(Tensor::yuv(YuvFormat::nv12, {y}), invalid, "2 planes");
    refused(Tensor::yuv(YuvFormat::nv12, {y, plane({3, 8})}), invalid, "3,4,2");
    refused(Tensor::yuv(YuvFormat::nv12, {uv, y}), invalid, "one channel");
    refused(Tensor::yuv(YuvFormat::yuyv, {plane({6, 7, 2})}), invalid, "W even");
    refused(Tensor::yuv(YuvFormat::nv12, {must(backend.allocate({6, 8}, DType::u16)), uv}), invalid,
            "u8");
    refused(Tensor::yuv(YuvFormat::nv12, {y, must(headless().allocate({3, 4, 2}, DType::u8))}),
            ErrorCode::wrong_backend, "chroma");
    const auto frame = must(Tensor::yuv(YuvFormat::nv12, {y, uv}));
    refused(backend.pool_with(Reduction::max, {must(frame.channels({0, 1})), uv}, {.window = 2}),
            invalid, "same texture");
}

TEST_CASE("some channels of a frame are right when the rest are not read") {
    auto backend = headless();
    auto random = seeded(125);
    const auto format = static_cast<YuvFormat>(GENERATE(0, 2, 4, 5));
    std::vector<Tensor> planes;
    for (const auto& plane : any_planes(random, format, 4, 6)) {
        planes.push_back(upload(backend, plane));
    }
    const auto frame = must(Tensor::yuv(format, planes, {YuvMatrix::bt709, YuvRange::full}));
    const auto rgb = download(backend, frame);
    for (const auto& channels : std::vector<Sizes>{0, 1, 2, {2, 0}, {1, 2}}) {
        CAPTURE(format, channels[0], channels.size());
        check_pool(
            backend, must(backend.max_pool(must(frame.channels(channels)), {.window = {1, 2}})),
            Reduction::max, reference::with_channels(rgb, {channels.begin(), channels.end()}),
            {.window = {1, 2}});
        const WarpOptions enlarge{.size = {7, 9}, .out_dtype = DType::f32};
        check_equal(download(backend, backend.warp(frame.channels(channels), enlarge)),
                    reference::warp(
                        reference::with_channels(rgb, {channels.begin(), channels.end()}), enlarge),
                    {0, 1e-3});
    }
}

TEST_CASE(
    "a camera's image is in the full range and may have long planes, and tensors are limited") {
    auto backend = headless();
    std::vector luma(16, std::byte{235});
    luma[0] = std::byte{10};
    const std::vector grey(16, std::byte{128});
    const YuvImage image{.width = 2, .height = 1, .y = luma, .u = grey, .v = grey};
    const auto frame = must(backend.upload(image));
    must(backend.refill(frame, image));
    CHECK(download(backend, frame).data == std::vector<double>{10, 10, 10, 235, 235, 235});
    const auto packed =
        must(backend.upload({1, 1, 4}, std::vector<std::uint8_t>{10, 128, 235, 128}));
    CHECK(download(backend, must(Tensor::yuv(YuvFormat::yuyv, {packed}))).data ==
          std::vector<double>{0, 0, 0, 255, 255, 255});
}

TEST_CASE("every 4:2:0 format, matrix and range is written to the nearest code, into any planes") {
    auto both = backends();
    auto random = seeded(128);
    for (int trial = 0; trial < 24; ++trial) {
        CAPTURE(trial);
        auto& backend = both.at(trial % 5 == 0 ? 1 : 0);
        const auto format = static_cast<YuvFormat>(trial % 4);
        const YuvOptions options{static_cast<YuvMatrix>(trial % 3),
                                 trial < 12 ? YuvRange::limited : YuvRange::full};
        const auto rgb =
            random.values({random.between(1, 70), random.between(1, 70), 3}, DType::u8);
        const auto expected = reference::planes_of(format, rgb, options);
        std::vector<Embedded> places;
        std::vector<Tensor> planes;
        for (const auto& plane : expected) {
            places.emplace_back(backend, random, random.values(plane.shape, DType::u8),
                                Embedded::Use::write);
            planes.push_back(places.back().tensor);
        }
        must(write_into(backend, upload_in_views(backend, random, rgb),
                        Tensor::yuv(format, planes, options)));
        for (std::size_t i = 0; i < places.size(); ++i) {
            places[i].check(backend, expected[i], nearest_code);
        }
    }
}

TEST_CASE("any operator writes a frame, and a pipeline's other calls see its exact RGB") {
    auto backend = headless();
    auto random = seeded(129);
    const auto x = upload(backend, random.values({12, 18, 3}, DType::u8));
    const auto y = must(backend.allocate({12, 18, 1}, DType::u8));
    const auto uv = must(backend.allocate({6, 9, 2}, DType::u8));
    const auto frame = must(Tensor::yuv(YuvFormat::nv12, {y, uv}));
    const auto check_frame = [&](const Tensor& rgb) {
        const auto expected = reference::planes_of(YuvFormat::nv12, download(backend, rgb), {});
        check_equal(download(backend, y), expected[0], nearest_code);
        check_equal(download(backend, uv), expected[1], nearest_code);
    };
    auto blur = must(backend.create_pool(Reduction::avg, PoolOptions::filter(5)));
    run(blur, {.input = x, .output = frame});
    check_frame(backend.avg_pool(x, PoolOptions::filter(5)));

    const auto inverted = [&] { return backend.map({{"x", x}}, "255.0 - x"); };
    auto recorder = must(backend.record());
    const Tensor rgb = inverted();
    auto pipeline = must(recorder.finish(
        {.outputs = {{"frame", rgb}, {"most", backend.max_pool(rgb, {.window = 2})}}}));
    must(pipeline.run_on({{"frame", frame}}));
    check_frame(inverted());
    check_equal(download(backend, pipeline.named("most")),
                download(backend, backend.max_pool(inverted(), {.window = 2})));

    refused(write_into(backend, x, frame.mirror()), ErrorCode::unsupported, "can only be read");
    refused(write_into(backend, x,
                       Tensor::yuv(YuvFormat::yuyv, {backend.allocate({12, 18, 2}, DType::u8)})),
            ErrorCode::unsupported, "can only be read");
    refused(write_into(backend, frame, frame), ErrorCode::invalid_argument, "same texture");
}
