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

enum class Dispatch {
    /// Either of the others, for each pass. It is compute only on NVIDIA's desktop GPUs, where that
    /// was measured to win, or where `Operator::tune` has found it faster; and never without
    /// `restore_state`.
    automatic,
    fragment, ///< Does everything, on any ES 3.0 driver.
    compute,  ///< Needs ES 3.1. A pass whose output is no image format stays a fragment pass.
};

/// Keeps compiled programs and tunings between launches. Either callback may be empty. They run on
/// the calling thread inside a backend call, and must not call GL or the backend, or throw. The
/// backend keeps copies of them, so what they capture must outlive it.
struct ProgramStore {
    /// Returns what `store` was given for `key`, or nothing. A stale or damaged blob is harmless.
    std::function<std::vector<std::byte>(std::string_view key)> load{};
    /// `key` is hexadecimal, so it can be a file name.
    std::function<void(std::string_view key, std::span<const std::byte> blob)> store{};
};

struct BackendOptions {
    Dispatch dispatch = Dispatch::automatic;

    /// Bytes of unused textures kept for reuse. The least recently used go first, as they do
    /// past 256 textures.
    std::size_t pool_budget = std::size_t{128} << 20U;

    /// A cap on all texture memory that the backend owns, used and unused. An operator that would
    /// pass it runs in strips, and a call that cannot stay within it gives `out_of_memory`.
    OptionalWhole<std::size_t> memory_limit{};

    /// Lowers the driver's limit on a texture's side (64 at least), and its layer limit to 256.
    OptionalWhole<int> max_texture_size{};

    ProgramStore programs{};

    /// Finds GL functions and EGL extensions by name, during creation only. Defaults to
    /// `eglGetProcAddress`, which also stands in where it gives null for an EGL name.
    std::function<void*(const char* name)> loader{};

    /// For `attach`, in a context that EGL did not make: whether it is current on this thread. It
    /// needs `loader`. The backend keeps a copy, and asks at every call and when it is destroyed.
    std::function<bool()> is_current{};

    /// Forces driver workarounds on or off, by the names that `Backend::quirks` gives. One that is
    /// forced off on a driver that needs it may give wrong results or a crash.
    std::map<std::string, bool> quirks{};

    /// False is for an engine that tracks GL state itself: a run then queries and restores nothing.
    /// docs/embedding.md lists what it may change, and what the engine must see to.
    bool restore_state = true;
    /// Where the driver can compile on threads of its own, preparing an operator does not wait for
    /// that. `Operator::ready` then tells when it is done, and gives any `compile_failed`.
    bool compile_in_background = false;
};

} // namespace fragpool
