#pragma once

#include "core/error.hpp"

#include <fragpool/fragpool.h>
#include <fragpool/fragpool.hpp>

// Where C calls in. Inside `guarded`, a failure is thrown, and none gets out.

struct fragpool_backend {
    static constexpr const char* name = "backend";
    fragpool::Backend held;
    // What the latest calls pointed into.
    std::vector<fragpool::Check> checks{};
    std::vector<fragpool_check> c_checks{};
    std::vector<fragpool::Quirk> quirks{};
    std::vector<fragpool_quirk> c_quirks{};
};

struct fragpool_operator {
    static constexpr const char* name = "op";
    fragpool::Operator held;
    std::string explanation{};
};

struct fragpool_tensor {
    static constexpr const char* name = "tensor";
    fragpool::Tensor held;
};

struct fragpool_readback {
    static constexpr const char* name = "readback";
    fragpool::Readback held;
};

struct fragpool_recorder {
    static constexpr const char* name = "recorder";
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

/// So that a call may give a `Result`, or else what cannot fail.
template <class T>
T must(T value) {
    return value;
}

fragpool_status run_guarded(void (*call)(const void*), const void* closure) noexcept;

template <class Body>
fragpool_status guarded(const Body& body) noexcept {
    const auto call = [](const void* closure) {
        if constexpr (std::is_void_v<std::invoke_result_t<Body>>) {
            (*static_cast<const Body*>(closure))();
        } else {
            must((*static_cast<const Body*>(closure))());
        }
    };
    return run_guarded(call, &body);
}

void check_pointer(const void* pointer, const char* name);

template <class T>
T& at(T* pointer, const char* name) {
    check_pointer(pointer, name);
    return *pointer;
}

/// What a handle stands for. `name` is its parameter's, which is mostly that of its type.
template <class Handle>
auto& held(Handle* handle, const char* name = Handle::name) {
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
        auto made = must(make());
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
        give(places, must(make()));
    });
}

} // namespace fragpool::c
