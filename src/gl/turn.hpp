#pragma once

#include <mutex>

// A workaround. Whenever a context touches a texture, Mesa 22's llvmpipe walks the queued work of
// all the others without a lock, and crashes if one is drawing. So backends on a software driver
// take turns. That costs little, since they share the processor anyway.

namespace fragpool::gl {

using Turn = std::unique_lock<std::recursive_mutex>;

inline Turn wait_for_turn() {
    static std::recursive_mutex mutex;
    return Turn(mutex);
}

} // namespace fragpool::gl
