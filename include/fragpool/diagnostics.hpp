#pragma once

#include <fragpool/export.hpp>
#include <fragpool/version.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace fragpool {

/// Of the library that is running, as "0.3.0". The macros give that of the headers.
FRAGPOOL_API std::string_view version();

/// Selects the planner's cost model. A GPU that is not recognised counts as `mobile`.
enum class DeviceClass { software, desktop, mobile };

/// What the driver offers, filled once when the backend is made.
struct Capabilities {
    std::string vendor;
    std::string renderer;
    std::string version;
    DeviceClass device_class = DeviceClass::mobile;
    int max_texture_size = 0; ///< After `BackendOptions::max_texture_size`.
    int max_layers = 0;
    bool f32_targets = false; ///< Without them, `f32` is kept as bits in integer textures.
    bool f16_targets = false;
    bool compute = false;
    bool external_textures = false;
    bool program_binaries = false;
    bool dma_buf = false; ///< Whether `Backend::borrow_dma_buf` can work.
};

struct Counters {
    std::uint64_t passes = 0; ///< Passes drawn or dispatched, those of transfers included.
    std::uint64_t programs_compiled = 0;
    std::uint64_t programs_loaded = 0; ///< From the `ProgramStore`.
    std::uint64_t textures_allocated = 0;
    std::size_t bytes_in_use = 0; ///< Held by tensors, operators and readbacks.
    std::size_t bytes_pooled = 0; ///< Unused, kept for reuse.
};

/// A fault of some drivers, which the library can work around.
struct Quirk {
    std::string name;
    bool in_force = false;
    // For people: the wording may change.
    std::string drivers;
    std::string workaround;
    std::string source;
};

/// One item of `Backend::self_test`.
struct Check {
    std::string name;
    bool passed = false;
};

} // namespace fragpool
