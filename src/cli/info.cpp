#include "cli/commands.hpp"
#include "cli/files/failure.hpp"
#include "cli/files/print.hpp"

#include <fragpool/backend.hpp>

#include <array>
#include <sstream>

namespace cli {

void show_info(const Arguments& arguments) {
    auto backend = expect(fragpool::Backend::headless(arguments.backend));
    const auto& info = backend.info();
    constexpr std::array classes{"software", "desktop", "mobile"};
    const auto yes_no = [](bool answer) { return answer ? "yes" : "no"; };
    std::ostringstream out;
    out << "renderer: " << info.renderer << "\nvendor: " << info.vendor
        << "\nversion: " << info.version
        << "\ndevice class: " << classes[static_cast<std::size_t>(info.device_class)]
        << "\nmax texture size: " << info.max_texture_size << "\nmax layers: " << info.max_layers
        << "\nf32 render targets: " << yes_no(info.f32_targets)
        << "\nf16 render targets: " << yes_no(info.f16_targets)
        << "\ncompute: " << yes_no(info.compute)
        << "\nexternal textures: " << yes_no(info.external_textures)
        << "\ndma-buf imports: " << yes_no(info.dma_buf)
        << "\nprogram binaries: " << yes_no(info.program_binaries) << '\n';

    for (const auto& quirk : backend.quirks()) {
        if (quirk.in_force) {
            out << "quirk " << quirk.name << ": " << quirk.workaround << '\n';
        }
    }

    print(out.str());

    bool all_passed = true;
    for (const auto& [name, passed] : expect(backend.self_test())) {
        print("self-test, " + name + (passed ? ": passed\n" : ": FAILED\n"));
        all_passed = all_passed && passed;
    }
    if (!all_passed) {
        throw std::runtime_error("this driver failed the self-test");
    }
}

} // namespace cli
