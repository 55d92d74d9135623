// A camera exposure meter: an external texture in, twelve zone averages out, and no frame waits.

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
    auto meter = backend.create_pool(Reduction::avg, {.size = {3, 4}}).value();
    meter.reshape({1080, 1920, 1}, DType::u8).value();

    std::optional<Readback> pending;
    std::vector<std::uint8_t> zones;
    while (zones.empty()) { // The app's frame loop.
        const auto scope = backend.scope().value();
        if (!pending) {
            // On Android, set .transform from SurfaceTexture.getTransformMatrix() here.
            const ExternalTexture frame{
                .name = camera.texture(), .width = 1920, .height = 1080, .channels = 1};
            meter.setup({.input = backend.borrow_external(frame).value()}).value();
            meter.run().value();
            pending = backend.download_async(meter.output()).value();
        } else if (pending->ready()) {
            zones = pending->read<std::uint8_t>().value();
            pending.reset();
        }
    }

    for (std::size_t i = 0; i < zones.size(); ++i) {
        std::printf("%d%c", zones[i], i % 4 == 3 ? '\n' : ' ');
    }
}
