#include "gl/context/platform.hpp"

#include "core/error.hpp"

namespace fragpool::gl {
namespace {

class Callbacks final : public Platform {
public:
    explicit Callbacks(std::function<bool()> is_current) : is_current_(std::move(is_current)) {}

    void* find_function(const char* /*name*/) const override { return nullptr; }
    bool is_current() const override { return is_current_(); }

private:
    std::function<bool()> is_current_;
};

} // namespace

Error lost_context() {
    return fail(ErrorCode::context_lost, "the GL context was lost: make a new context and backend");
}

Error foreign_context() {
    return fail(ErrorCode::wrong_context,
                "the context that the backend was attached to is not current on this thread");
}

Result<Platform::Previous> Platform::switch_in() const {
    return foreign_context();
}

Result<Activation> Activation::of(const Platform& platform) {
    if (platform.is_current()) {
        return Activation(nullptr, {});
    }
    const auto previous = TRY(platform.switch_in());
    return Activation(&platform, previous);
}

Activation::~Activation() {
    if (switched_ != nullptr) {
        switched_->switch_back(previous_);
    }
}

Result<PlatformPtr> callback_platform(const BackendOptions& options) {
    if (!options.loader) {
        return invalid("{} needs a {}, since EGL is then not asked for anything",
                       spell("is_current"), spell("loader"));
    }
    return PlatformPtr(std::make_unique<Callbacks>(options.is_current));
}

} // namespace fragpool::gl
