// A camera exposure meter: an external texture in, the luma of twelve zones out, and no frame
// waits.

#include "app_context.hpp"
#include "app_textures.hpp"

#include <fragpool/fragpool.hpp>

#include <cstdio>
#include <optional>

int main() {
    using namespace fragpool;
    const AppContext context;
    const Camera camera(1920, 1080);

    // An app would test each Result. Here value() ends the program on an error.
    auto backend = Backend::attach().value();
    auto meter =
        backend.create_pool(Reduction::avg, {.size = {3, 4}, .out_dtype = DType::f32}).value();
    meter.reshape({1080, 1920, 3}, DType::u8).value();

    std::optional<Readback> pending;
    std::vector<float> zones;
    while (zones.empty()) { // The app's frame loop.
        const auto scope = backend.scope().value();
        if (!pending) {
            // On Android, set .transform from SurfaceTexture.getTransformMatrix() here.
            const ExternalTexture frame{
                .name = camera.texture(), .width = 1920, .height = 1080, .channels = 3};
            meter.run_on({{"input", backend.borrow_external(frame)}}).value();
            pending = backend.download_async(meter.output()).value();
        } else if (pending->ready()) {
            zones = pending->read<float>().value();
            pending.reset();
        }
    }

    // Luma is linear in R, G and B, so that of a zone's mean is the mean of its lumas (BT.709).
    for (std::size_t zone = 0; zone < zones.size() / 3; ++zone) {
        const float* rgb = &zones[3 * zone];
        const double luma = 0.2126 * rgb[0] + 0.7152 * rgb[1] + 0.0722 * rgb[2];
        std::printf("%.0f%c", luma, zone % 4 == 3 ? '\n' : ' ');
    }
}
