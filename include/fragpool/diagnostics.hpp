#pragma once

#include <fragpool/export.hpp>
#include <fragpool/version.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace fragpool {

/// Gives the version of the library that is running, such as "0.4.0". The macros of `version.h`
/// give that of the headers.
FRAGPOOL_API std::string_view version();

/// The kind of GPU that plans are made for. One that is not recognised counts as `mobile`.
enum class DeviceClass { software, desktop, mobile };

/// What the driver offers. It is found once, when the backend is made.
struct Capabilities {
    std::string vendor;
    std::string renderer;
    std::string version;
    DeviceClass device_class = DeviceClass::mobile;
    int max_texture_size = 0; ///< It may be lowered by `BackendOptions::max_texture_size`.
    int max_layers = 0;
    /// Whether the driver can render to `f32`. If not, it is kept as bits in integer textures.
    bool f32_targets = false;
    /// Whether the driver can render to `f16`. If not, it is kept as bits in integer textures.
    bool f16_targets = false;
    bool compute = false;           ///< Whether `Dispatch::compute` can work.
    bool external_textures = false; ///< Whether `Backend::borrow_external` can work.
    bool program_binaries = false;  ///< Whether a `ProgramStore` can keep programs.
    bool dma_buf = false;           ///< Whether `Backend::borrow_dma_buf` can work.
};

/// What a backend has done since it was made, and how much memory it holds now.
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
