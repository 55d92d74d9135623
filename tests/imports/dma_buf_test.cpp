// Real imports, of memory that the test can see. `./run imports` has a driver for them.

#include "reference/views.hpp"
#include "support/forcing.hpp"
#include "support/host.hpp"
#include "support/rows.hpp"
#include "support/shared_memory.hpp"
#include "support/spy.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>

using namespace fragpool;
using namespace test;

namespace {

constexpr std::uint32_t fourcc_of(std::string_view letters) {
    return std::bit_cast<std::uint32_t>(std::array{letters[0], letters[1], letters[2], letters[3]});
}

/// As `drm_fourcc.h` has it.
struct Format {
    std::string_view letters;
    DType dtype;
    std::int64_t stored;                ///< The channels of the first plane.
    std::vector<std::int64_t> channels; ///< Which of those are R, G, B and A.
    std::optional<YuvFormat> yuv{};
};

const std::vector<Format> formats{
    {"R8  ", DType::u8, 1, {0}},
    {"GR88", DType::u8, 2, {0, 1}},
    {"R16 ", DType::u16, 1, {0}},
    {"AB24", DType::u8, 4, {0, 1, 2, 3}},
    {"AR24", DType::u8, 4, {2, 1, 0, 3}},
    {"XB24", DType::u8, 4, {0, 1, 2}},
    {"XR24", DType::u8, 4, {2, 1, 0}},
    {"BG24", DType::u8, 3, {0, 1, 2}},
    {"RG24", DType::u8, 3, {2, 1, 0}},
    {"AB4H", DType::f16, 4, {0, 1, 2, 3}},
    {"NV12", DType::u8, 1, {}, YuvFormat::nv12},
    {"NV21", DType::u8, 1, {}, YuvFormat::nv21},
    {"YU12", DType::u8, 1, {}, YuvFormat::i420},
    {"YV12", DType::u8, 1, {}, YuvFormat::yv12},
    {"YUYV", DType::u8, 2, {}, YuvFormat::yuyv},
    {"UYVY", DType::u8, 2, {}, YuvFormat::uyvy},
};

const Format& nv12 = formats[10];

/// Random planes in one buffer, at offsets and strides that are multiples of `unit`.
struct Picture {
    Picture(Random& random, const Format& format, int width, int height, std::size_t unit)
        : buffer{fourcc_of(format.letters), width, height} {
        planes.push_back(random.values({height, width, format.stored}, format.dtype));
        if (format.yuv && *format.yuv < YuvFormat::yuyv) {
            const int channels = *format.yuv <= YuvFormat::nv21 ? 2 : 1;
            for (int left = 2; left > 0; left -= channels) {
                planes.push_back(
                    random.values({(height + 1) / 2, (width + 1) / 2, channels}, DType::u8));
            }
        }
        const auto padded = [&](std::size_t bytes) {
            return (bytes / unit + static_cast<std::size_t>(random.between(1, 3))) * unit;
        };
        std::size_t end = 0;
        for (const auto& plane : planes) {
            const auto length = row_length(plane.shape, plane.dtype);
            const auto& [offset, stride, _] = rows.emplace_back(
                Rows{padded(end), padded(unit < 16 ? length : length + 24), length});
            buffer.planes.at(rows.size() - 1) = {memory.fd, offset, stride};
            end = offset + stride * static_cast<std::size_t>(plane.shape[0]);
        }
        fill(planes, memory.bytes);
    }

    void fill(const std::vector<Values>& with, std::span<std::byte> bytes) const {
        for (std::size_t i = 0; i < with.size(); ++i) {
            rows[i].put(with[i].bytes(), bytes);
        }
    }

    SharedMemory memory{1 << 16};
    DmaBuf buffer;
    std::vector<Values> planes;
    std::vector<Rows> rows;
};

std::vector<Tensor> uploaded(Backend& backend, const std::vector<Values>& planes) {
    std::vector<Tensor> tensors;
    tensors.reserve(planes.size());
    for (const auto& plane : planes) {
        tensors.push_back(upload(backend, plane));
    }
    return tensors;
}

Values seen_in(Backend& backend, const Format& format, const Picture& picture) {
    return format.yuv
               ? download(backend, Tensor::yuv(*format.yuv, uploaded(backend, picture.planes),
                                               picture.buffer.yuv))
               : reference::with_channels(picture.planes[0], format.channels);
}

std::ptrdiff_t open_files() {
    const std::filesystem::directory_iterator files("/proc/self/fd");
    return std::distance(begin(files), end(files));
}

struct Importing {
    Backend backend = headless();
    Random random = seeded(410);
};

} // namespace

#define SKIP_UNLESS_IT_IMPORTS                                                                     \
    SKIP_UNLESS(imports_shared_memory(backend.info().dma_buf, backend.info().renderer),            \
                "dma-buf imports")

TEST_CASE_METHOD(Importing,
                 "every format reads as its upload does, and sees the CPU's next frame") {
    SKIP_UNLESS_IT_IMPORTS
    for (const auto& format : formats) {
        for (const std::size_t unit : {16U, 8U, 1U}) {
            CAPTURE(format.letters, unit);
            const bool has_pairs = format.yuv >= YuvFormat::yuyv;
            const auto pixel =
                format.stored == 3 ? 1
                : format.yuv       ? (has_pairs ? 4 : 2)
                             : static_cast<std::size_t>(format.stored) * size_of(format.dtype);
            Picture picture(random, format, unit == 16 || has_pairs ? 36 : 37, 21,
                            std::max<std::size_t>(unit, pixel));
            picture.buffer.yuv = {YuvMatrix::bt709, YuvRange::full};
            auto lent = picture.buffer;
            lent.planes[0].fd = dup(picture.memory.fd);
            const auto tensor = must(backend.borrow_dma_buf(lent));
            close(lent.planes[0].fd);
            check_equal(download(backend, tensor), seen_in(backend, format, picture));

            for (auto& plane : picture.planes) {
                plane = random.values(plane.shape, plane.dtype);
            }
            picture.fill(picture.planes, picture.memory.bytes);
            check_equal(download(backend, tensor), seen_in(backend, format, picture));
        }
    }
}

TEST_CASE_METHOD(Importing, "every format is written as a download is, and its padding stays") {
    SKIP_UNLESS_IT_IMPORTS
    for (const auto& format : formats) {
        for (const auto& [width, height] : {std::pair{36, 20}, {38, 22}, {37, 21}}) {
            CAPTURE(format.letters, width, height);
            const bool has_pairs = format.yuv >= YuvFormat::yuyv;
            Picture picture(random, format, has_pairs ? 36 : width, height, 16);
            const auto tensor = must(backend.borrow_dma_buf(picture.buffer));
            const auto values = random.values(tensor.shape(), tensor.dtype());
            auto expected = picture.memory.copy();
            if (has_pairs) {
                refused(write_into(backend, upload(backend, values), tensor),
                        ErrorCode::unsupported, "can only be read");
                continue;
            }
            must(write_into(backend, upload(backend, values), tensor));
            must(backend.finish());

            auto planes = picture.planes;
            if (format.yuv) {
                const auto own = uploaded(backend, planes);
                must(write_into(backend, upload(backend, values), Tensor::yuv(*format.yuv, own)));
                std::transform(own.begin(), own.end(), planes.begin(),
                               [&](const Tensor& plane) { return download(backend, plane); });
            }
            for (std::size_t i = 0; i < values.data.size() && !format.yuv; ++i) {
                const auto count = format.channels.size();
                planes[0].data[i / count * static_cast<std::size_t>(format.stored) +
                               static_cast<std::size_t>(format.channels[i % count])] =
                    values.data[i];
            }
            picture.fill(planes, expected);
            CHECK((picture.memory.copy() == expected));
        }
    }
}

TEST_CASE_METHOD(Importing, "elements of any dtype and layout go in and out, in rows or one run") {
    SKIP_UNLESS_IT_IMPORTS
    for (int trial = 0; trial < 56; ++trial) {
        const auto dtype = static_cast<DType>(trial % 7);
        const auto shape = trial < 7    ? Shape{Layout::nwc, {1, 211, 85}}
                           : trial < 21 ? Shape{9, 11, trial % 4 + 1}
                           : trial < 28 ? Shape{Layout::nchw, {1, 3, 12, 12}}
                                        : random.shape(static_cast<std::size_t>(trial % 3 + 1), 5);
        const auto length = row_length(shape, dtype);
        const auto stride = trial >= 7 && trial % 2 == 0 ? (length + 15) / 16 * 16 + 32 : 0;
        CAPTURE(trial, stride);
        const Rows rows{48, stride > 0 ? stride : length, length};
        const SharedMemory memory(1 << 19);
        const auto before = random.values(shape, dtype);
        rows.put(before.bytes(), memory.bytes);
        const auto tensor =
            must(backend.borrow_dma_buf({memory.fd, rows.offset, stride}, shape, dtype));
        check_equal(download(backend, tensor), before);

        const auto after = random.values(shape, dtype);
        auto expected = memory.copy();
        rows.put(after.bytes(), expected);
        must(write_into(backend, upload(backend, after), tensor));
        must(backend.finish());
        CHECK((memory.copy() == expected));
    }
}

TEST_CASE_METHOD(Importing, "a bad description is our error, and loses nothing") {
    SKIP_UNLESS_IT_IMPORTS
    const Picture picture(random, nv12, 36, 20, 16);
    const auto before = picture.memory.copy();
    const auto changed = [&](const std::function<void(DmaBuf&)>& change) {
        auto buffer = picture.buffer;
        change(buffer);
        return backend.borrow_dma_buf(buffer);
    };
    const auto written = [&](const Tensor& tensor) {
        return write_into(backend, backend.allocate(tensor.shape(), tensor.dtype()), tensor);
    };
    using enum ErrorCode;
    const int closed = dup(0);
    close(closed);
    refused(changed([&](DmaBuf& it) { it.planes[1].fd = closed; }), invalid_argument,
            "plane 1 of the dma-buf: its fd");
    refused(changed([](DmaBuf& it) { it.planes[0].fd = -1; }), invalid_argument, "its fd -1");
    refused(changed([](DmaBuf& it) { it.planes[0].stride = 35; }), invalid_argument,
            "its stride is 35, but a row has 36");
    refused(changed([](DmaBuf& it) {
                it.planes[1] = {it.planes[1].fd, 65000, 64};
            }),
            invalid_argument, "has 65536 bytes, but its last row ends at 65612");
    refused(changed([](DmaBuf& it) { it.planes[1].offset += 1; }), invalid_argument,
            "not a multiple of 2");
    refused(changed([](DmaBuf& it) { it.planes[0].offset = SIZE_MAX; }), too_large, "its offset");
    refused(changed([](DmaBuf& it) { it.width = -4; }), invalid_argument, "-4");
    refused(changed([](DmaBuf& it) { it.height = 1 << 20; }), too_large, "1048576");
    refused(changed([](DmaBuf& it) { it.fourcc = fourcc_of("P010"); }), unsupported, "'P010'");
    refused(changed([](DmaBuf& it) { it.modifier = 0x0700000000000006; }), unsupported,
            "0x700000000000006");
    refused(backend.borrow_dma_buf({picture.memory.fd}, {300, 300}, DType::u8), invalid_argument,
            "has 65536 bytes");
    refused(backend.borrow_dma_buf({picture.memory.fd, 2}, {4}, DType::f32), invalid_argument,
            "offset of 2");

    refused(written(must(changed([](DmaBuf& it) { it.planes[1].offset += 2; }))), unsupported,
            "plane 1 of the dma-buf: its offset");
    refused(written(must(changed([](DmaBuf& it) { it.planes[0].stride = 36; }))), unsupported,
            "stride of 36");
    refused(written(must(changed([](DmaBuf& it) {
                it.planes[1] = {it.planes[1].fd, 64896, 64};
            }))),
            unsupported, "needs 65664 to draw");
    refused(written(must(changed([](DmaBuf& it) { it.planes[1].offset = it.planes[0].offset; }))),
            invalid_argument, "planes that overlap");
    refused(write_into(backend, backend.borrow_dma_buf(picture.buffer),
                       backend.borrow_dma_buf(picture.buffer)),
            invalid_argument, "overlap in one buffer");
    must(backend.finish());
    CHECK((picture.memory.copy() == before));
}

TEST_CASE_METHOD(Importing,
                 "tensors may lie side by side, and one that the driver cannot map is refused") {
    SKIP_UNLESS_IT_IMPORTS
    const SharedMemory memory(1 << 16);
    const auto at = [&](int fd, std::size_t offset) {
        return backend.borrow_dma_buf({fd, offset}, {5, 16}, DType::i8);
    };
    must(write_into(backend, at(memory.fd, 80), at(memory.fd, 0)));
    must(backend.finish());
    CHECK(std::equal(&memory.bytes[0], &memory.bytes[80], &memory.bytes[80]));
    refused(write_into(backend, at(memory.fd, 64), at(memory.fd, 0)), ErrorCode::invalid_argument,
            "overlap");

    const int read_only = open(("/proc/self/fd/" + std::to_string(memory.fd)).c_str(), O_RDONLY);
    refused(at(read_only, 0), ErrorCode::unsupported, "not open for reading and writing");
    close(read_only);
}

TEST_CASE("a ring's next buffer makes no GL object, and 1,000 borrows leave nothing behind") {
    const Host host;
    const Spy spy;
    auto backend = must(Backend::attach(Spy::options()));
    SKIP_UNLESS_IT_IMPORTS
    auto random = seeded(411);
    const std::array cameras{Picture(random, nv12, 36, 20, 16), Picture(random, nv12, 36, 20, 16)};
    const std::array coders{Picture(random, nv12, 36, 20, 16), Picture(random, nv12, 36, 20, 16)};
    const SharedMemory npu(1 << 16);
    const auto ring = [&](std::size_t i) {
        return std::vector<NamedTensor>{
            {"frame", backend.borrow_dma_buf(cameras.at(i).buffer)},
            {"coded", backend.borrow_dma_buf(coders.at(i).buffer)},
            {"input", backend.borrow_dma_buf({npu.fd, i << 15}, {8, 8, 3}, DType::i8)}};
    };
    const auto first = ring(0);
    const auto second = ring(1);
    const auto small = [&](const Tensor& frame) {
        return backend.warp(frame, {.size = 8, .offset = -128, .out_dtype = DType::i8});
    };
    auto recorder = must(backend.record());
    auto pipeline =
        must(recorder.finish({.inputs = {first[0]},
                              .outputs = {{"coded", backend.convert(first[0].tensor.mirror())},
                                          {"input", small(first[0].tensor)}}}));
    must(pipeline.run_on(first));
    const auto objects = spy.allocated_objects;
    const auto programs = backend.counters().programs_compiled;
    must(pipeline.run_on(second));
    CHECK(spy.allocated_objects == objects);
    CHECK(backend.counters().programs_compiled == programs);
    check_equal(download(backend, second[2].tensor), download(backend, small(second[0].tensor)));

    must(backend.finish());
    const auto files = open_files();
    const auto live = spy.live_objects;
    for (int turn = 0; turn < 1000; ++turn) {
        must(backend.borrow_dma_buf(cameras[0].buffer));
    }
    must(backend.finish());
    CHECK(open_files() == files);
    CHECK(spy.live_objects == live);
    CHECK(host.debug_errors().empty());
}
