#pragma once

#include <string>
#include <utility>
#include <variant>

namespace fragpool {

/// Later releases may add codes.
enum class ErrorCode {
    invalid_argument, ///< The message names the argument and its value.
    invalid_state,    ///< A call out of order, or on an object whose backend is gone.
    too_large,        ///< Past the element limit, or more than this driver's textures can hold.
    unsupported,      ///< This driver, or this kind of texture, cannot do it.
    no_driver,        ///< No OpenGL ES 3.0 context could be made.
    wrong_context,    ///< The backend's context is not current on this thread.
    wrong_backend,    ///< The tensor belongs to another backend.
    host_state,       ///< The app has transform feedback or an occlusion query active.
    out_of_memory,    ///< The driver or `BackendOptions::memory_limit` refused an allocation.
    context_lost,     ///< The GPU was reset. Make a new context and a new backend.
    compile_failed,   ///< The message holds the driver's log and the numbered source.
};

struct Error {
    ErrorCode code{};
    std::string message;
};

/// A value or an `Error`, spelled like `std::expected`.
///
/// Test it before use. Asking for the side it does not hold throws `std::bad_variant_access`
/// from the calling code, or aborts there under `-fno-exceptions`.
template <class T>
class [[nodiscard]] Result {
public:
    Result(T value) : state_(std::in_place_index<0>, std::move(value)) {}
    Result(Error error) : state_(std::in_place_index<1>, std::move(error)) {}

    bool has_value() const { return state_.index() == 0; }
    explicit operator bool() const { return has_value(); }

    T& value() & { return std::get<0>(state_); }
    const T& value() const& { return std::get<0>(state_); }
    /// By value, so that `for (auto v : *backend.download<float>(t))` does not dangle.
    T value() && { return std::get<0>(std::move(state_)); }

    T& operator*() & { return value(); }
    const T& operator*() const& { return value(); }
    T operator*() && { return std::move(*this).value(); }
    T* operator->() { return &value(); }
    const T* operator->() const { return &value(); }

    T value_or(T fallback) const& { return has_value() ? value() : std::move(fallback); }
    const Error& error() const { return std::get<1>(state_); }

private:
    std::variant<T, Error> state_;
};

template <>
class [[nodiscard]] Result<void> {
public:
    Result() = default;
    Result(Error error) : state_(std::move(error)) {}

    bool has_value() const { return state_.index() == 0; }
    explicit operator bool() const { return has_value(); }

    void value() const { static_cast<void>(std::get<0>(state_)); }
    const Error& error() const { return std::get<1>(state_); }

private:
    std::variant<std::monostate, Error> state_;
};

} // namespace fragpool
