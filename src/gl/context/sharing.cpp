#include "gl/context/sharing.hpp"

#include "gl/context/egl.hpp"

#include <EGL/eglext.h>
#include <fcntl.h>
#include <unistd.h>

namespace fragpool::gl {
namespace {

class EglSharing final : public Sharing {
public:
    explicit EglSharing(const Loader& loader) {
        const auto find = [&]<class Function>(Function& function, const char* name) {
            void* found = loader(name);
            function = found != nullptr ? reinterpret_cast<Function>(found)
                                        : reinterpret_cast<Function>(eglGetProcAddress(name));
        };
        const auto query = reinterpret_cast<decltype(&eglQueryString)>(loader("eglQueryString"));
        const char* extensions =
            (query != nullptr ? query : eglQueryString)(display_, EGL_EXTENSIONS);
        if (lists(extensions, "EGL_EXT_image_dma_buf_import")) {
            find(create_image_, "eglCreateImageKHR");
            find(destroy_image_, "eglDestroyImageKHR");
        }
        if (lists(extensions, "EGL_EXT_image_dma_buf_import_modifiers")) {
            find(query_modifiers_, "eglQueryDmaBufModifiersEXT");
        }
        if (lists(extensions, "EGL_ANDROID_native_fence_sync")) {
            find(create_sync_, "eglCreateSyncKHR");
            find(destroy_sync_, "eglDestroySyncKHR");
            find(export_sync_, "eglDupNativeFenceFDANDROID");
        }
        if (lists(extensions, "EGL_KHR_wait_sync")) {
            find(wait_for_sync_, "eglWaitSyncKHR");
        }
    }

    bool can_import() const override { return create_image_ != nullptr; }

    Result<void> import_image(const Api& gl, const PlaneImage& image) const override {
        TRY(check_modifier(image));
        const auto& [plane, fourcc, modifier, width, height] = image;
        // Without the first, EGL leaves the contents undefined, and without a modifier the layout.
        // clang-format off
        std::vector<EGLint> attributes{
            EGL_IMAGE_PRESERVED_KHR, EGL_TRUE,
            EGL_WIDTH, width,
            EGL_HEIGHT, height,
            EGL_LINUX_DRM_FOURCC_EXT, static_cast<EGLint>(fourcc),
            EGL_DMA_BUF_PLANE0_FD_EXT, plane.fd,
            EGL_DMA_BUF_PLANE0_OFFSET_EXT, static_cast<EGLint>(plane.offset),
            EGL_DMA_BUF_PLANE0_PITCH_EXT, static_cast<EGLint>(plane.stride)};
        // clang-format on
        if (query_modifiers_ != nullptr && modifier != implicit_modifier) {
            attributes.insert(attributes.end(),
                              {EGL_DMA_BUF_PLANE0_MODIFIER_LO_EXT, static_cast<EGLint>(modifier),
                               EGL_DMA_BUF_PLANE0_MODIFIER_HI_EXT,
                               static_cast<EGLint>(modifier >> 32)});
        }
        attributes.push_back(EGL_NONE);
        auto* const made = create_image_(display_, EGL_NO_CONTEXT, EGL_LINUX_DMA_BUF_EXT, nullptr,
                                         attributes.data());
        if (made == EGL_NO_IMAGE_KHR) {
            const auto error = static_cast<unsigned>(eglGetError());
            return fail(error == EGL_BAD_ALLOC ? ErrorCode::out_of_memory : ErrorCode::unsupported,
                        "the driver refuses it as a {}x{} image of {} (EGL error 0x{:x})", width,
                        height, name_of_fourcc(fourcc), error);
        }
        gl.EGLImageTargetTexture2DOES(GL_TEXTURE_2D, made);
        destroy_image_(display_, made); // The texture keeps the memory.
        return {};
    }

    std::optional<int> fence(const Api& gl) const override {
        auto* const sync = native_sync(EGL_NO_NATIVE_FENCE_FD_ANDROID);
        if (sync == EGL_NO_SYNC_KHR) {
            return std::nullopt;
        }
        gl.Flush(); // Until then the fence has no file.
        const int file = export_sync_(display_, sync);
        destroy_sync_(display_, sync);
        return file >= 0 ? std::optional(file) : std::nullopt;
    }

    bool wait_on_gpu(int sync_file) const override {
        const int copy = wait_for_sync_ != nullptr ? fcntl(sync_file, F_DUPFD_CLOEXEC, 0) : -1;
        if (copy < 0) {
            return false;
        }
        auto* const sync = native_sync(copy);
        if (sync == EGL_NO_SYNC_KHR) {
            close(copy); // EGL takes it over only if it succeeds.
            return false;
        }
        const bool waits = wait_for_sync_(display_, sync, 0) == EGL_TRUE;
        destroy_sync_(display_, sync);
        return waits;
    }

private:
    Result<void> check_modifier(const PlaneImage& image) const {
        const auto fourcc = static_cast<EGLint>(image.fourcc);
        EGLint count = 0;
        if (query_modifiers_ != nullptr) {
            query_modifiers_(display_, fourcc, 0, nullptr, nullptr, &count);
        }
        std::vector<EGLuint64KHR> modifiers(static_cast<std::size_t>(count));
        std::vector<EGLBoolean> are_external(modifiers.size());
        if (count > 0) {
            query_modifiers_(display_, fourcc, count, modifiers.data(), are_external.data(),
                             &count);
        }
        const auto found = std::find(modifiers.begin(), modifiers.end(), image.modifier);
        if (found != modifiers.end() &&
            are_external.begin()[found - modifiers.begin()] != EGL_FALSE) {
            return fail(ErrorCode::unsupported,
                        "the driver takes {} with the modifier 0x{:x} only as an external texture",
                        name_of_fourcc(image.fourcc), image.modifier);
        }
        // A driver that lists none still takes rows as they are.
        if (found == modifiers.end() && image.modifier != implicit_modifier &&
            (count > 0 || image.modifier != linear_modifier)) {
            return fail(ErrorCode::unsupported,
                        "the driver does not list the modifier 0x{:x} for {}", image.modifier,
                        name_of_fourcc(image.fourcc));
        }
        return {};
    }

    /// Of that file, or without one, of the commands so far.
    EGLSyncKHR native_sync(int file) const {
        const std::array<EGLint, 3> attributes{EGL_SYNC_NATIVE_FENCE_FD_ANDROID, file, EGL_NONE};
        return create_sync_ != nullptr
                   ? create_sync_(display_, EGL_SYNC_NATIVE_FENCE_ANDROID, attributes.data())
                   : EGL_NO_SYNC_KHR;
    }

    EGLDisplay display_ = eglGetCurrentDisplay();
    PFNEGLCREATEIMAGEKHRPROC create_image_ = nullptr;
    PFNEGLDESTROYIMAGEKHRPROC destroy_image_ = nullptr;
    PFNEGLQUERYDMABUFMODIFIERSEXTPROC query_modifiers_ = nullptr;
    PFNEGLCREATESYNCKHRPROC create_sync_ = nullptr;
    PFNEGLDESTROYSYNCKHRPROC destroy_sync_ = nullptr;
    PFNEGLDUPNATIVEFENCEFDANDROIDPROC export_sync_ = nullptr;
    PFNEGLWAITSYNCKHRPROC wait_for_sync_ = nullptr;
};

} // namespace

std::unique_ptr<Sharing> EglPlatform::sharing(const Loader& loader) const {
    return std::make_unique<EglSharing>(loader);
}

} // namespace fragpool::gl
