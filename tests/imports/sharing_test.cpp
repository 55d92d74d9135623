// What no driver at hand has, played through the loader as the EGL specifications describe it.

#include "support/gpu.hpp"
#include "support/host.hpp"
#include "support/shared_memory.hpp"
#include "support/spy.hpp"

#include <EGL/eglext.h>
#include <GLES2/gl2ext.h>
#include <fcntl.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <thread>

using namespace fragpool;
using namespace test;

namespace {

using Attributes = std::map<EGLint, EGLint>;

constexpr std::uint32_t semi_planar = 0x3231564e;
constexpr EGLint r8 = 0x20203852;
constexpr EGLint gr88 = 0x38385247;
constexpr std::uint64_t tiled = 0x0700000000000006;
constexpr std::uint64_t implicit = 0x00ffffffffffffff;

bool is_open(int fd) {
    return fcntl(fd, F_GETFD) >= 0;
}

/// A board's EGL. An image gets an ordinary texture's storage.
struct Board {
    std::string extensions = "EGL_EXT_image_dma_buf_import EGL_EXT_image_dma_buf_import_modifiers "
                             "EGL_ANDROID_native_fence_sync EGL_KHR_wait_sync";
    std::map<std::uint64_t, bool> is_external_only{{0, false}, {tiled, false}};
    bool refuses_chroma = false;
    bool refuses_syncs = false;

    std::vector<Attributes> images;
    int live_images = 0;
    std::string calls;  ///< Those that concern a fence, in order.
    int sync_file = -1; ///< Which EGL owns.
};

Board board;

Attributes attributes_in(const EGLint* list) {
    Attributes attributes;
    for (; *list != EGL_NONE; list += 2) {
        attributes[list[0]] = list[1];
    }
    return attributes;
}

EGLImageKHR create_image(EGLDisplay /*display*/, EGLContext context, EGLenum target,
                         EGLClientBuffer buffer, const EGLint* list) {
    CHECK((context == EGL_NO_CONTEXT && target == EGL_LINUX_DMA_BUF_EXT && buffer == nullptr));
    const auto& image = board.images.emplace_back(attributes_in(list));
    if (board.refuses_chroma && image.at(EGL_LINUX_DRM_FOURCC_EXT) == gr88) {
        return EGL_NO_IMAGE_KHR;
    }
    ++board.live_images;
    return &board;
}

void target_texture(GLenum target, GLeglImageOES /*image*/) {
    const auto& image = board.images.back();
    glTexStorage2D(target, 1, image.at(EGL_LINUX_DRM_FOURCC_EXT) == r8 ? GL_R8 : GL_RG8,
                   image.at(EGL_WIDTH), image.at(EGL_HEIGHT));
}

EGLBoolean query_modifiers(EGLDisplay /*display*/, EGLint /*fourcc*/, EGLint room,
                           EGLuint64KHR* modifiers, EGLBoolean* are_external, EGLint* count) {
    *count = static_cast<EGLint>(board.is_external_only.size());
    for (const auto& [modifier, is_external] : board.is_external_only) {
        if (room-- > 0) {
            *modifiers++ = modifier;
            *are_external++ = is_external ? EGL_TRUE : EGL_FALSE;
        }
    }
    return EGL_TRUE;
}

EGLSyncKHR create_sync(EGLDisplay /*display*/, EGLenum type, const EGLint* list) {
    CHECK(type == EGL_SYNC_NATIVE_FENCE_ANDROID);
    const auto file = attributes_in(list).at(EGL_SYNC_NATIVE_FENCE_FD_ANDROID);
    board.sync_file = file;
    board.calls += "create ";
    return board.refuses_syncs ? EGL_NO_SYNC_KHR : &board;
}

EGLBoolean destroy_sync(EGLDisplay /*display*/, EGLSyncKHR /*sync*/) {
    close(board.sync_file);
    board.calls += "destroy ";
    return EGL_TRUE;
}

Backend backend_on_board(Spy& spy) {
    const auto as = [](auto* function) { return reinterpret_cast<void*>(function); };
    spy.stand_ins = {
        {"eglQueryString", as(+[](EGLDisplay, EGLint) { return board.extensions.c_str(); })},
        {"eglCreateImageKHR", as(create_image)},
        {"eglDestroyImageKHR",
         as(+[](EGLDisplay, EGLImageKHR) -> EGLBoolean { return --board.live_images >= 0; })},
        {"glEGLImageTargetTexture2DOES", as(target_texture)},
        {"eglQueryDmaBufModifiersEXT", as(query_modifiers)},
        {"eglCreateSyncKHR", as(create_sync)},
        {"eglDestroySyncKHR", as(destroy_sync)},
        {"glFlush", as(+[] { board.calls += "flush "; })},
        {"eglDupNativeFenceFDANDROID", as(+[](EGLDisplay, EGLSyncKHR) {
             board.calls += "export ";
             return eventfd(1, 0);
         })},
        {"eglWaitSyncKHR", as(+[](EGLDisplay, EGLSyncKHR, EGLint) -> EGLint {
             board.calls += "wait ";
             return EGL_TRUE;
         })}};
    return headless(Spy::options());
}

struct OnBoard {
    OnBoard() { board = {}; }

    DmaBuf frame(std::uint64_t modifier) const {
        return {semi_planar, 30, 18, {{{memory.fd, 128, 64}, {memory.fd, 2048, 128}}}, modifier};
    }

    Spy spy;
    SharedMemory memory{4096};
};

} // namespace

TEST_CASE_METHOD(OnBoard, "each plane is imported by itself, preserved, and with its modifier") {
    auto backend = backend_on_board(spy);
    SKIP_UNLESS(backend.info().dma_buf, "GL_OES_EGL_image")
    CHECK(must(backend.borrow_dma_buf(frame(tiled))).shape() == Shape{18, 30, 3});
    REQUIRE(board.images.size() == 2);
    CHECK(board.images[0].at(EGL_LINUX_DRM_FOURCC_EXT) == r8);
    CHECK(board.images[1] == Attributes{{EGL_IMAGE_PRESERVED_KHR, EGL_TRUE},
                                        {EGL_WIDTH, 15},
                                        {EGL_HEIGHT, 9},
                                        {EGL_LINUX_DRM_FOURCC_EXT, gr88},
                                        {EGL_DMA_BUF_PLANE0_FD_EXT, memory.fd},
                                        {EGL_DMA_BUF_PLANE0_OFFSET_EXT, 2048},
                                        {EGL_DMA_BUF_PLANE0_PITCH_EXT, 128},
                                        {EGL_DMA_BUF_PLANE0_MODIFIER_LO_EXT, 6},
                                        {EGL_DMA_BUF_PLANE0_MODIFIER_HI_EXT, 0x07000000}});
    must(backend.borrow_dma_buf(frame(0)));
    CHECK(board.images.back().at(EGL_DMA_BUF_PLANE0_MODIFIER_HI_EXT) == 0);
    must(backend.borrow_dma_buf(frame(implicit)));
    CHECK_FALSE(board.images.back().contains(EGL_DMA_BUF_PLANE0_MODIFIER_HI_EXT));
    CHECK(board.live_images == 0);
    CHECK(is_open(memory.fd));
}

TEST_CASE_METHOD(OnBoard, "what a driver cannot take as planes names the other route") {
    auto backend = backend_on_board(spy);
    SKIP_UNLESS(backend.info().dma_buf, "GL_OES_EGL_image")
    const auto live = spy.live_objects;
    refused(backend.borrow_dma_buf(frame(tiled + 1)), ErrorCode::unsupported, "does not list");
    board.is_external_only[0] = true;
    refused(backend.borrow_dma_buf(frame(0)), ErrorCode::unsupported,
            "only as an external texture; import the whole image");
    CHECK(board.images.empty());
    board.refuses_chroma = true;
    const auto refusal = backend.borrow_dma_buf(frame(tiled));
    refused(refusal, ErrorCode::unsupported, "plane 1 of the dma-buf: the driver refuses it");
    refused(refusal, ErrorCode::unsupported, "borrow_external");
    must(backend.finish());
    CHECK(spy.live_objects == live);
    CHECK(board.live_images == 0);
}

TEST_CASE_METHOD(OnBoard,
                 "a driver with no modifiers is given none, and one with no import nothing") {
    board.extensions = "EGL_EXT_image_dma_buf_import";
    auto backend = backend_on_board(spy);
    SKIP_UNLESS(backend.info().dma_buf, "GL_OES_EGL_image")
    refused(backend.borrow_dma_buf(frame(tiled)), ErrorCode::unsupported, "does not list");
    must(backend.borrow_dma_buf(frame(0)));
    CHECK_FALSE(board.images.back().contains(EGL_DMA_BUF_PLANE0_MODIFIER_LO_EXT));

    board.extensions = "EGL_EXT_image_dma_buf_import_modifiers";
    auto without = backend_on_board(spy);
    CHECK_FALSE(without.info().dma_buf);
    refused(without.borrow_dma_buf(frame(0)), ErrorCode::unsupported, "cannot import");
}

TEST_CASE_METHOD(OnBoard, "sync files go in and out with no wait on the CPU") {
    auto backend = backend_on_board(spy);
    board.calls.clear();
    const auto waits = spy.waits;
    const int file = must(backend.fence());
    CHECK(board.calls == "create flush export destroy ");

    board.calls.clear();
    must(backend.wait_for(file));
    must(backend.wait_for(-1));
    CHECK(board.calls == "create wait destroy ");
    CHECK(board.sync_file != file);
    CHECK(spy.waits == waits);
    CHECK(close(file) == 0);
    refused(backend.wait_for(file), ErrorCode::invalid_argument, "not an open descriptor");
}

TEST_CASE_METHOD(OnBoard, "without sync files the CPU waits") {
    if (GENERATE(false, true)) {
        board.extensions.clear();
    }
    board.refuses_syncs = true;
    auto backend = backend_on_board(spy);
    const auto waits = spy.waits;
    CHECK(must(backend.fence()) == -1);
    CHECK(spy.waits > waits);

    const int file = eventfd(0, 0);
    std::atomic<bool> has_signalled = false;
    std::thread producer([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        has_signalled = true;
        eventfd_write(file, 1);
    });
    CHECK(backend.wait_for(file).has_value());
    CHECK(has_signalled);
    producer.join();
    CHECK_FALSE(is_open(board.sync_file));
    CHECK(close(file) == 0);
}

TEST_CASE("compute writes an app's RGB8 texture, and its own immutable import") {
    const Host host;
    auto options = default_options();
    options.dispatch = is_at_least(3, 1) ? Dispatch::compute : Dispatch::fragment;
    auto backend = must(Backend::attach(options));
    const auto check_write = [&](const Texture& texture) {
        const auto tensor = must(backend.borrow(texture));
        Values values{tensor.shape(), DType::u8, {}};
        for (std::int64_t i = 0; i < tensor.shape().elements(); ++i) {
            values.data.push_back(static_cast<double>(i));
        }
        must(write_into(backend, upload(backend, values), tensor));
        check_equal(download(backend, tensor), values);
        return values.bytes();
    };
    check_write(Host::texture(GL_RGB8, 4, 4));

    SKIP_UNLESS(imports_shared_memory(backend.info().dma_buf, backend.info().renderer),
                "dma-buf imports")
    const SharedMemory memory(4096);
    // clang-format off
    const std::array attributes{EGL_WIDTH, 4, EGL_HEIGHT, 4, EGL_LINUX_DRM_FOURCC_EXT, 0x34324241,
        EGL_DMA_BUF_PLANE0_FD_EXT, memory.fd, EGL_DMA_BUF_PLANE0_OFFSET_EXT, 0,
        EGL_DMA_BUF_PLANE0_PITCH_EXT, 16, EGL_NONE};
    // clang-format on
    auto* const image =
        reinterpret_cast<PFNEGLCREATEIMAGEKHRPROC>(eglGetProcAddress("eglCreateImageKHR"))(
            eglGetCurrentDisplay(), nullptr, EGL_LINUX_DMA_BUF_EXT, nullptr, attributes.data());
    Texture texture{0, GL_RGBA8, 4, 4};
    glGenTextures(1, &texture.name);
    glBindTexture(GL_TEXTURE_2D, texture.name);
    reinterpret_cast<PFNGLEGLIMAGETARGETTEXSTORAGEEXTPROC>(
        eglGetProcAddress("glEGLImageTargetTexStorageEXT"))(GL_TEXTURE_2D, image, nullptr);
    reinterpret_cast<PFNEGLDESTROYIMAGEKHRPROC>(eglGetProcAddress("eglDestroyImageKHR"))(
        eglGetCurrentDisplay(), image);
    const auto written = check_write(texture);
    CHECK(std::equal(written.begin(), written.end(), memory.bytes.begin()));
}
