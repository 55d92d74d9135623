// Sync files, by which other devices and the GPU wait for each other.

#include "core/error.hpp"
#include "ops/backend/backend.hpp"

#include <fcntl.h>
#include <poll.h>

#include <cerrno>

namespace fragpool {

Result<int> Backend::fence() {
    TRY(ops::check_not_recording(state_, "a fence"));
    const auto guard = TRY(ops::enter(state_));
    const auto* sharing = state_->device->sharing();
    if (const auto file =
            sharing != nullptr ? sharing->fence(state_->device->gl()) : std::nullopt) {
        return *file;
    }
    TRY(finish());
    return -1;
}

Result<void> Backend::wait_for(int sync_file) {
    TRY(ops::check_not_recording(state_, "a wait for a fence"));
    if (sync_file == -1) {
        return {};
    }
    if (fcntl(sync_file, F_GETFD) < 0) {
        return invalid("the sync file {} is not an open descriptor", sync_file);
    }
    const auto guard = TRY(ops::enter(state_));
    if (const auto* sharing = state_->device->sharing();
        sharing != nullptr && sharing->wait_on_gpu(sync_file)) {
        return {};
    }
    pollfd signal{sync_file, POLLIN, 0};
    while (poll(&signal, 1, -1) < 0 && errno == EINTR) {
    }
    return (signal.revents & POLLIN) != 0
               ? Result<void>()
               : invalid("the sync file {} ended with no signal", sync_file);
}

} // namespace fragpool
