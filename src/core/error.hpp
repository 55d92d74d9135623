#pragma once

#include "core/text.hpp"

#include <fragpool/result.hpp>

/// The value of a `Result`, or an early return of its error.
#define TRY(...)                                                                                   \
    __extension__({                                                                                \
        auto tried = (__VA_ARGS__);                                                                \
        if (!tried) {                                                                              \
            return tried.error();                                                                  \
        }                                                                                          \
        std::move(tried).value();                                                                  \
    })

// A message spells an option as a designated initialiser does, `.count_pad`, and an enumerator with
// its type. The executable relies on that to spell them as flags.

namespace fragpool {

template <class... Pieces>
Error fail(ErrorCode code, const Pieces&... pieces) {
    return {code, cat(pieces...)};
}

template <class... Pieces>
Error invalid(const Pieces&... pieces) {
    return fail(ErrorCode::invalid_argument, pieces...);
}

} // namespace fragpool
