#pragma once

#include <mutex>

// Under the quirk `racing-contexts`, backends take turns. That costs little on a software driver,
// where they share the processor anyway.

namespace fragpool::gl {

using Turn = std::unique_lock<std::recursive_mutex>;

inline Turn wait_for_turn() {
    static std::recursive_mutex mutex;
    return Turn(mutex);
}

} // namespace fragpool::gl
