#include "gl/guards.hpp"

#include "core/error.hpp"

#include <bit>
#include <map>

namespace fragpool::gl {
namespace {

/// The mark of the one backend on this thread whose changes to GL's state may not have been undone
/// yet, or 0. Another undoes them before it makes its own, so scopes may end in any order.
thread_local GLint state_holder = 0;

/// By mark, since another thread may have destroyed the holder. It takes a turn to use. Never
/// destroyed, since a static backend may outlive any other static.
std::map<GLint, Guards*>& living() {
    static auto* const books = new std::map<GLint, Guards*>;
    return *books;
}

/// A mark is kept as an attribute's stride. Every driver allows 1,024 to 2,047, and few apps use
/// them.
constexpr GLint stride_count = 1024;

GLint stride_of(GLint mark) {
    return stride_count + mark % stride_count;
}

/// One that no other backend has, even of another copy of the library. Its stride is free too.
GLint new_mark() {
    static std::atomic<std::uintptr_t> next = std::bit_cast<std::uintptr_t>(&next);
    constexpr GLint high_bit = 1 << 30;
    for (;;) {
        const auto mark = static_cast<GLint>(next++ % high_bit) + high_bit;
        const auto shares_stride = [&](const auto& other) {
            return stride_of(other.first) == stride_of(mark);
        };
        if (std::ssize(living()) >= stride_count || none_of(living(), shares_stride)) {
            return mark;
        }
    }
}

} // namespace

Guard::~Guard() {
    if (books_ != nullptr) {
        if (!turn_) {
            turn_ = books_->turn();
        }
        books_->leave(is_long_);
    }
}

Guards::Guards(Context& context) : context_(context), mark_(new_mark()) {
    living()[mark_] = this;
}

void Guards::end_all() {
    living().erase(mark_);
    drop_abandoned_scopes();
    while (!scopes_.empty()) {
        scopes_.pop_back();
    }
    give_back_state();
}

/// A new context can have the handle of a destroyed one. Contexts never share a vertex array, so
/// ours tells them apart, by an attribute that is not enabled. Android's emulator would not give
/// its divisor back.
void Guards::leave_mark() const {
    const auto buffer = get_name(context_.gl, GL_ARRAY_BUFFER_BINDING);
    context_.gl.BindBuffer(GL_ARRAY_BUFFER, 0);
    context_.gl.VertexAttribPointer(0, 1, GL_UNSIGNED_BYTE, GL_FALSE, stride_of(mark_), nullptr);
    context_.gl.BindBuffer(GL_ARRAY_BUFFER, buffer);
}

bool Guards::bears_our_mark() const {
    const auto name = context_.vertex_array.name();
    if (name == 0 || !context_.platform.can_be_mistaken()) {
        return true;
    }
    if (context_.gl.IsVertexArray(name) == GL_FALSE) {
        return false;
    }
    const auto bound = get_name(context_.gl, GL_VERTEX_ARRAY_BINDING);
    GLint stride = 0;
    context_.gl.BindVertexArray(name);
    context_.gl.GetVertexAttribiv(0, GL_VERTEX_ATTRIB_ARRAY_STRIDE, &stride);
    context_.gl.BindVertexArray(bound);
    return stride == stride_of(mark_);
}

void Guards::give_back_state() {
    if (state_holder == 0) {
        return;
    }
    const auto turn = wait_for_turn();
    const auto holder = living().find(std::exchange(state_holder, 0));
    if (holder != living().end() && holder->second->context_.platform.is_current()) {
        holder->second->drop_abandoned_scopes();
        holder->second->context_.state.restore();
    }
}

Result<std::shared_ptr<ScopeTicket>> Guards::begin_scope() {
    auto guard = TRY(enter());
    guard.turn_ = {}; // Other backends need not wait until it ends.
    guard.is_long_ = true;
    return scopes_.emplace_back(std::make_shared<ScopeTicket>(), std::move(guard)).first;
}

void Guards::end_scope(const ScopeTicket& ticket) {
    scopes_.remove_if(
        [&](const auto& scope) { return scope.first.get() == &ticket || scope.first->abandoned; });
}

/// The app cannot tell when they were given up, so it will have gone on with state of its own.
void Guards::drop_abandoned_scopes() {
    const auto is_abandoned = [](const auto& scope) { return scope.first->abandoned.load(); };
    const bool is_between_calls = open_ == scopes_.size();
    if (is_between_calls && !scopes_.empty() && all_of(scopes_, is_abandoned)) {
        context_.state.forget();
        scopes_.clear();
    }
}

Result<Guard> Guards::visit() {
    auto taken = turn();
    drop_abandoned_scopes();
    if (state_holder != mark_) {
        give_back_state();
    }
    auto activation = TRY(Activation::of(context_.platform));
    if (open_ == 0 && context_.state.saves() && !bears_our_mark()) {
        return context_.is_lost() ? lost_context() : foreign_context();
    }
    state_holder = mark_;
    ++open_;
    return Guard(*this, std::move(taken), std::move(activation));
}

Result<Guard> Guards::enter() {
    auto guard = TRY(visit());
    if (open_ == 1 && context_.state.saves()) {
        if (context_.is_lost()) {
            return lost_context();
        }
        TRY(check_host_state(context_.gl));
    }
    context_.delete_released();
    return guard;
}

void Guards::leave(bool is_long) {
    if (--open_ > 0) {
        return;
    }
    state_holder = state_holder == mark_ ? 0 : state_holder;
    // A scope can end under another context, which is not ours to write to.
    if (is_long &&
        !(context_.platform.is_current() && (!context_.state.saves() || bears_our_mark()))) {
        context_.state.forget();
        return;
    }
    context_.state.restore();
    context_.delete_released();
}

} // namespace fragpool::gl
