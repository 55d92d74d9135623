#pragma once

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>

namespace fragpool {

/// The kinds of failure. Later releases may add more.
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
    /// The driver refused a shader. The message holds its log and the source, and for the app's own
    /// GLSL it starts with the line.
    compile_failed,
};

struct Error {
    ErrorCode code{};
    std::string message; ///< For people: the wording may change.
};

template <class T>
class Result;

namespace detail {

/// A handle that can stand for a failure specialises this, with `with(error)` and
/// `error_in(handle)`.
template <class Handle>
struct Failed {};

template <class Handle>
concept can_fail = requires(const Handle& handle) {
    Failed<Handle>::error_in(handle);
};

/// Inline, so that the calling code's own choice of exceptions decides.
inline void expect_no(const Error* error) {
    if (error != nullptr) {
#ifdef __cpp_exceptions
        throw std::runtime_error(error->message);
#else
        std::fprintf(stderr, "fragpool: %s\n", error->message.c_str());
        std::abort();
#endif
    }
}

/// Calls `next` with the result's value, if it has a type.
template <class Given, class Next>
decltype(auto) apply(Given&& result, Next&& next) {
    if constexpr (std::is_void_v<decltype(result.value())>) {
        return std::invoke(std::forward<Next>(next));
    } else {
        return std::invoke(std::forward<Next>(next), std::forward<Given>(result).value());
    }
}

template <class Given, class Next>
auto and_then(Given&& result, Next&& next) {
    using Returned = std::remove_cvref_t<decltype(detail::apply(std::forward<Given>(result),
                                                                std::forward<Next>(next)))>;
    return result ? Returned(detail::apply(std::forward<Given>(result), std::forward<Next>(next)))
                  : Returned(result.error());
}

/// Makes a function of values give a `Result`.
template <class Next>
auto lifted(Next& next) {
    return [&](auto&&... value) {
        using Returned = std::remove_cvref_t<std::invoke_result_t<Next&, decltype(value)...>>;
        if constexpr (std::is_void_v<Returned>) {
            std::invoke(next, std::forward<decltype(value)>(value)...);
            return Result<Returned>();
        } else {
            return Result<Returned>(std::invoke(next, std::forward<decltype(value)>(value)...));
        }
    };
}

} // namespace detail

/// A value or an `Error`, spelled like `std::expected`.
///
/// Test it before use. On an error, `value`, `*` and `->` throw a `std::runtime_error` with its
/// message, or under `-fno-exceptions` print it and abort. `error` must only be called on an error.
template <class T>
class [[nodiscard]] Result {
public:
    /// A `Tensor` that keeps an error gives a result with that error.
    Result(T value) : state_(std::in_place_index<0>, std::move(value)) {
        if constexpr (detail::can_fail<T>) {
            if (const Error* kept = detail::Failed<T>::error_in(std::get<0>(state_))) {
                state_ = Error(*kept);
            }
        }
    }
    Result(Error error) : state_(std::in_place_index<1>, std::move(error)) {}

    bool has_value() const { return state_.index() == 0; }
    explicit operator bool() const { return has_value(); }

    /// A `Tensor`, `Indexed` or `Keypoints` needs no test. On an error, its tensors keep that
    /// error.
    operator T() const requires detail::can_fail<T> {
        return has_value() ? value() : detail::Failed<T>::with(error());
    }

    T& value() & { return checked(state_); }
    const T& value() const& { return checked(state_); }
    /// By value, so that `for (auto v : *backend.download<float>(t))` does not dangle.
    T value() && { return std::move(checked(state_)); }

    T& operator*() & { return value(); }
    const T& operator*() const& { return value(); }
    T operator*() && { return std::move(*this).value(); }
    T* operator->() { return &value(); }
    const T* operator->() const { return &value(); }

    T value_or(T fallback) const& { return has_value() ? value() : std::move(fallback); }
    const Error& error() const { return std::get<1>(state_); }

    /// The `Result` that `next` gives for the value, or else the error.
    auto and_then(auto&& next) & { return detail::and_then(*this, next); }
    auto and_then(auto&& next) const& { return detail::and_then(*this, next); }
    auto and_then(auto&& next) && { return detail::and_then(std::move(*this), next); }

    /// The same for a `next` that cannot fail.
    auto transform(auto&& next) & { return and_then(detail::lifted(next)); }
    auto transform(auto&& next) const& { return and_then(detail::lifted(next)); }
    auto transform(auto&& next) && { return std::move(*this).and_then(detail::lifted(next)); }

private:
    static auto& checked(auto& state) {
        detail::expect_no(std::get_if<1>(&state));
        return std::get<0>(state);
    }

    std::variant<T, Error> state_;
};

template <>
class [[nodiscard]] Result<void> {
public:
    Result() = default;
    Result(Error error) : state_(std::move(error)) {}

    bool has_value() const { return state_.index() == 0; }
    explicit operator bool() const { return has_value(); }

    void value() const { detail::expect_no(std::get_if<1>(&state_)); }
    const Error& error() const { return std::get<1>(state_); }

    auto and_then(auto&& next) const { return detail::and_then(*this, next); }
    auto transform(auto&& next) const { return and_then(detail::lifted(next)); }

private:
    std::variant<std::monostate, Error> state_;
};

} // namespace fragpool
