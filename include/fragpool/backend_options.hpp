#pragma once

#include <fragpool/whole.hpp>

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace fragpool {

/// Whether passes run as fragment shaders or as compute shaders.
enum class Dispatch {
    /// The library chooses for each pass. It takes compute on NVIDIA's desktop GPUs, for borrowed
    /// buffers and layers, and where `Operator::tune` has found it faster. Without `restore_state`
    /// it always takes fragment.
    automatic,
    /// Every pass is a fragment shader, which any ES 3.0 driver can run.
    fragment,
    /// Every pass is a compute shader, unless it cannot store to its output. This needs ES 3.1.
    compute,
};

/// Keeps compiled programs and tunings between launches. Either callback may be empty.
///
/// The callbacks run on the calling thread, inside a call of the backend. They must not call GL or
/// the backend, and must not throw. The backend keeps copies of them, so what they capture must
/// outlive it.
struct ProgramStore {
    /// Returns what `store` was given for `key`, or nothing. A stale or damaged blob is harmless.
    std::function<std::vector<std::byte>(std::string_view key)> load{};
    /// Saves a blob under `key`, which is hexadecimal, and so can be a file's name.
    std::function<void(std::string_view key, std::span<const std::byte> blob)> store{};
};

/// The settings of a backend. The defaults suit most apps.
struct BackendOptions {
    /// Whether passes run as fragment shaders or as compute shaders.
    Dispatch dispatch = Dispatch::automatic;

    /// How many bytes of unused textures are kept for reuse. Past that, or past 256 textures, the
    /// least recently used ones are deleted.
    std::size_t pool_budget = std::size_t{128} << 20U;

    /// The most bytes of textures that the backend may own, used or not. An operator that would
    /// pass it runs in strips, and a call that cannot stay within it gives `out_of_memory`.
    OptionalWhole<std::size_t> memory_limit{};

    /// Lowers the driver's limit on a texture's side, to no less than 64. It also lowers the limit
    /// on layers to 256.
    OptionalWhole<int> max_texture_size{};

    /// Where compiled programs and tunings are kept between launches.
    ProgramStore programs{};

    /// Finds GL functions and EGL extensions by name. It is called only while the backend is made.
    /// The default is `eglGetProcAddress`, which is also asked where this gives null for EGL.
    std::function<void*(const char* name)> loader{};

    /// Says whether the context is current on this thread. Give it to `attach`, with `loader`, for
    /// a context that EGL did not make. The backend keeps a copy, and asks it at every call and
    /// when it is destroyed.
    std::function<bool()> is_current{};

    /// Forces driver workarounds on or off, by the names that `Backend::quirks` gives. One that is
    /// forced off on a driver that needs it may give wrong results or a crash.
    std::map<std::string, bool> quirks{};

    /// Set this to false in an engine that tracks GL state itself. A run then queries nothing and
    /// restores nothing. docs/embedding.md lists what it may change.
    bool restore_state = true;
    /// If the driver can compile on threads of its own, preparing an operator then does not wait
    /// for the compiler. `Operator::ready` says when it is done, and gives any `compile_failed`.
    bool compile_in_background = false;
};

} // namespace fragpool
