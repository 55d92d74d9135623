#pragma once

#include "core/error.hpp"

#include <fragpool/fragpool.h>
#include <fragpool/fragpool.hpp>

#include <cstring>

// Where C calls in. Inside `guarded`, a failure is thrown, and none gets out.

struct fragpool_backend {
    fragpool::Backend held;
    // What the latest calls pointed into.
    std::vector<fragpool::Check> checks{};
    std::vector<fragpool_check> c_checks{};
    std::vector<fragpool::Quirk> quirks{};
    std::vector<fragpool_quirk> c_quirks{};
};

struct fragpool_operator {
    fragpool::Operator held;
    std::string explanation{};
};

struct fragpool_tensor {
    fragpool::Tensor held;
};

struct fragpool_readback {
    fragpool::Readback held;
};

struct fragpool_recorder {
    fragpool::Recorder held;
};

struct fragpool_scope {
    fragpool::Scope held;
};

namespace fragpool::c {

/// C's, or in the JavaScript module, which calls through C, that of JavaScript.
extern const Spelling binding_spelling;

[[noreturn]] void refuse(const Error& error);

template <class T>
T must(Result<T> result) {
    if (!result) {
        refuse(result.error());
    }
    return std::move(result).value();
}

fragpool_status run_guarded(void (*call)(const void*), const void* closure) noexcept;

template <class Body>
fragpool_status guarded(const Body& body) noexcept {
    return run_guarded([](const void* closure) { (*static_cast<const Body*>(closure))(); }, &body);
}

void check_pointer(const void* pointer, const char* name);

template <class T>
T& at(T* pointer, const char* name) {
    check_pointer(pointer, name);
    return *pointer;
}

/// What a handle stands for.
template <class Handle>
auto& held(Handle* handle, const char* name) {
    return at(handle, name).held;
}

template <class T>
std::span<T> array(T* first, std::size_t count, const char* name) {
    return {count > 0 ? &at(first, name) : first, count};
}

/// For a call that gives one handle. `make` returns what the handle holds.
template <class Handle, class Make>
fragpool_status giving(Handle** result, const Make& make) noexcept {
    return guarded([&] {
        at(result, "the place for the result") = nullptr;
        auto made = make();
        if constexpr (std::is_same_v<Handle, fragpool_tensor>) {
            if (!made) {
                return;
            }
        }
        *result = std::make_unique<Handle>(Handle{std::move(made)}).release();
    });
}

using Places = std::span<fragpool_tensor** const>;
void clear(Places places);
void give(Places places, const std::vector<Tensor>& tensors);

/// For a call that gives several tensors, all or none. Any place but the first may be null.
template <class Make>
fragpool_status giving_all(Places places, const Make& make) noexcept {
    return guarded([&] {
        clear(places);
        give(places, make());
    });
}

} // namespace fragpool::c
