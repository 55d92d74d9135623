// Whose turn it is with a context and its state. Calls nest, and scopes may end in any order, on
// any thread, or under another context.

#pragma once

#include "gl/context/context.hpp"

#include <atomic>
#include <list>

namespace fragpool::gl {

class Guards;

/// While one lives, the backend's context is current and the GL state is the backend's.
/// Guards nest, and the last to end gives the state back.
class Guard {
public:
    Guard(Guard&& other) noexcept
        : books_(std::exchange(other.books_, nullptr)), turn_(std::move(other.turn_)),
          activation_(std::move(other.activation_)), is_long_(other.is_long_) {}
    Guard& operator=(Guard&&) = delete;
    ~Guard();

private:
    friend class Guards;
    Guard(Guards& books, Turn turn, Activation activation)
        : books_(&books), turn_(std::move(turn)), activation_(std::move(activation)) {}

    Guards* books_;
    Turn turn_; ///< Ends after the activation, since switching contexts flushes.
    Activation activation_;
    bool is_long_ = false; ///< It outlasts its call, so another context may be current at its end.
};

/// The app's end of a guard that outlasts its call. The books hold the guard itself, so that it
/// ends with the backend at the latest.
struct ScopeTicket {
    std::thread::id thread = std::this_thread::get_id();
    /// It was given up on another thread, which can do nothing but say so.
    std::atomic<bool> abandoned = false;
};

/// The books of one context's guards. Making them, and `end_all`, take a turn.
class Guards {
public:
    explicit Guards(Context& context);
    Guards(const Guards&) = delete;
    Guards& operator=(const Guards&) = delete;

    /// Enough for looking at the backend's own objects.
    Result<Guard> visit();
    /// Also refuses a context that cannot draw now.
    Result<Guard> enter();

    Result<std::shared_ptr<ScopeTicket>> begin_scope();
    /// On the ticket's own thread.
    void end_scope(const ScopeTicket& ticket);
    void end_all();

    /// On the context's vertex array, which is bound.
    void leave_mark() const;
    /// Whether the context that is current is still the one with that mark.
    bool bears_our_mark() const;

    /// Undoes what any backend has changed on this thread.
    static void give_back_state();

private:
    friend class Guard;
    Turn turn() const { return context_.quirks.racing_contexts ? wait_for_turn() : Turn(); }
    void drop_abandoned_scopes();
    void leave(bool is_long);

    Context& context_;
    GLint mark_;
    std::size_t open_ = 0;
    std::list<std::pair<std::shared_ptr<ScopeTicket>, Guard>> scopes_;
};

} // namespace fragpool::gl
